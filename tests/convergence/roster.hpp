// What the administrators of a cluster have defined, and so what each repository must come to hold.
// It knows nothing of letters.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "tests/support/network/node.hpp"

namespace quoin::simulation {

struct Resident {
    Node& node;
    bool is_full = false;
    bool is_joined = false;
    bool is_suspended = false;

    // Each definition has a DESCR of its own, and these hold the latest.
    std::string receiver = {};
    std::map<std::string, std::string> queues = {};
    std::map<std::string, std::string> topics = {};

    /// The names for which an open has had the repositories' answer.
    std::set<std::string> used = {};
    /// Those, and the ones that it may have asked about or may have forgotten.
    std::set<std::string> mentioned = {};

    [[nodiscard]] std::string id() const;
};

/// The first thing that a member holds and should not, or lacks. Empty if there is none.
std::string find_discord(const std::deque<Resident>& residents);

}  // namespace quoin::simulation
