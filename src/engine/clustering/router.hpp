// Chooses where each message for a cluster goes. To look a name up here is to ask the repositories
// about it, if that has not been done before.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "engine/clustering/group_places.hpp"
#include "engine/clustering/passage.hpp"
#include "engine/clustering/prospects.hpp"

namespace quoin::engine {

class UnitOfWork;

class Router {
public:
    explicit Router(Core& core);

    void load() { groups_.load(); }

    /// Whether a cluster has what is sought, or has yet to say.
    bool may_have(const Destination& sought);
    /// Whether this queue manager's own queue is one of a cluster's.
    bool shares(const Queue& local);
    /// Whether an application's open should wait for the repositories.
    bool should_wait(const Destination& sought);

    /// A queue with the attributes that the cluster gives it.
    QueueReference stand_in_for(const Destination& sought);

    /// For an application's open. Refuses if there is nowhere to go, and binds it if it asks for
    /// that.
    Outcome<void> prepare(Course& course);

    /// For a put, which follows those of `earlier` unless that is null. It notes the choice in the
    /// course.
    Outcome<Passage> passage_for(Course& course, const message::Descriptor& descriptor,
                                 const UnitOfWork* earlier);

    // For a waiting message that is not bound: a way that is healthier than any that it has.
    bool has_better_than(std::optional<cluster::Health> health, const Destination& sought);
    std::optional<Passage> passage_better_than(std::optional<cluster::Health> health,
                                               const Destination& sought);

    /// The candidates as a put would now leave them, and any refusal. It takes nobody's turn.
    std::pair<std::vector<cluster::Candidate>, Outcome<void>> rehearse(const Destination& sought);

    void forget(std::string_view name);
    void forget_all() { known_.clear(); }

private:
    /// The name, and whether it is a queue manager's.
    using Key = std::pair<cluster::Name, bool>;

    Prospects& prospects_of(const Destination& sought);
    bool is_settled(const Destination& sought, Prospects& prospects) const;
    const cluster::Candidate* choose(const Course& course, Prospects& prospects) const;
    Outcome<const cluster::Candidate*> choose_or_refuse(const Course& course,
                                                        Prospects& prospects) const;
    [[nodiscard]] Refusal why_none(const Destination& sought, Prospects& prospects) const;
    Outcome<const cluster::Candidate*> return_to(const Placement& place, const Course& course,
                                                 Prospects& prospects) const;
    Outcome<const cluster::Candidate*> take_turn(const Course& course, Prospects& prospects);
    Outcome<const cluster::Candidate*> follow_group(const Course& course,
                                                    const message::Descriptor& descriptor,
                                                    Prospects& prospects);
    Outcome<Passage> passage_to(const cluster::Candidate& candidate, const Prospects& prospects,
                                const Destination& sought, bool is_bound) const;
    Outcome<Passage> hold_back(const Destination& sought) const;

    Core& core_;
    std::map<Key, Prospects> known_;
    /// Stands for any name that no cluster has, so that those take no memory.
    Prospects none_;
    cluster::Usage own_usage_;
    std::uint64_t choice_count_ = 0;
    GroupPlaces groups_;
    /// Shared with each unit of work that has had a message held back.
    std::shared_ptr<const void> held_token_ = std::make_shared<bool>();
};

}  // namespace quoin::engine
