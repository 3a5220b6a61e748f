// Checks that replicas never diverge, by what each of them shows over a whole run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "tests/simulation/group/machine.hpp"

namespace quoin::simulation {

class Agreement {
public:
    /// It is quick, so call it after every step.
    void check_log(const Machine& machine);

    /// Stores whose logs end with the same entry must hold the same.
    void check_content(const Machine& machine);

    [[nodiscard]] std::uint64_t comparisons() const { return comparisons_; }

private:
    using Entry = std::pair<std::uint64_t, std::uint64_t>;

    /// What has been checked of a machine's present life.
    struct Seen {
        std::uint64_t life = 0;
        std::uint64_t agreed_index = 0;
        Entry content;
    };

    Seen& seen_of(const Machine& machine);

    std::map<const Machine*, Seen> seen_;
    std::map<std::uint64_t, std::uint64_t> agreed_terms_;
    std::map<std::uint64_t, std::string> leaders_;
    std::map<Entry, std::size_t> digests_;
    std::uint64_t comparisons_ = 0;
};

}  // namespace quoin::simulation
