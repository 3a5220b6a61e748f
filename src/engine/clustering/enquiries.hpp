// Questions to the full repositories, and the calls that wait for their answers.
#pragma once

#include <chrono>
#include <list>
#include <string>
#include <vector>

#include "base/runtime.hpp"
#include "cluster/repository.hpp"

namespace quoin::engine {

struct Core;

class Enquiries {
public:
    /// As long as IBM MQ waits.
    static constexpr std::chrono::seconds patience{10};

    /// For a second repository to contradict one that knows nothing of a name.
    static constexpr std::chrono::seconds time_for_second_opinion{3};

    explicit Enquiries(Core& core) : core_(core) {}

    /// In each cluster that has not been asked before.
    void ask(const cluster::Name& name);

    /// Whether each cluster has told all that it has under the name, or has no repository to ask.
    [[nodiscard]] bool is_settled(const cluster::Name& name) const;

    /// Whether an answer may yet come. With `is_needed` false, only for as long as the first call
    /// to ask would have waited.
    [[nodiscard]] bool is_worth_waiting(const cluster::Name& name, bool is_needed) const;

    /// Why it is not settled, for a refusal.
    [[nodiscard]] std::string explain(const cluster::Name& name) const;

    /// Runs `job` later, when none of them is worth waiting for, or patience has run out.
    void wait(std::vector<cluster::Name> names, Job job);
    void release();

    /// Stops waiting for the second opinions that are not going to come.
    void review_answers();

private:
    struct Waiting {
        std::vector<cluster::Name> names;
        Job job;
        TimerId timer;
    };

    [[nodiscard]] bool lacks(const cluster::Repository& repository,
                             const cluster::Name& name) const;
    [[nodiscard]] bool may_be_answered(const cluster::Repository& repository) const;
    [[nodiscard]] std::string state_of_sources(const cluster::Repository& repository) const;

    Core& core_;
    std::list<Waiting> waiting_;
    bool is_review_arranged_ = false;
};

}  // namespace quoin::engine
