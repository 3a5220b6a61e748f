// Decides whether a user has the authority that something needs, and says why. Pure.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "security/authority.hpp"
#include "security/identity.hpp"

namespace quoin::security {

class AuthorityTable;

/// A place in the tree of topics, where authority on any object at or above it counts.
struct TopicPlace {
    std::string text;
    /// The nearest first.
    std::vector<std::string> objects;
    /// Whether the first of them has this very topic string.
    bool has_own_object = false;
};

struct Need {
    /// Outlives the need.
    const Identity* user;
    /// With a `topic`, the name is blank.
    Profile object;
    Authorities wanted;
    std::optional<TopicPlace> topic = {};
};

/// A need of the queue manager's own profile.
Need need_of_queue_manager(const Identity& user, Authorities wanted);

/// One step towards an answer, for whoever asked beforehand.
struct Finding {
    bool allows = false;
    std::string text;
};

bool is_met(const AuthorityTable& table, const Need& need);

/// Refuses with 2035 unless all are met. The explanation has IBM's message id, the user, the
/// records that decided, and the narrowest commands that would meet the rest.
Outcome<void> authorize(const AuthorityTable& table, std::span<const Need> needs);

/// Which records meet the need, or else the explanation that `authorize` gives.
Finding explain(const AuthorityTable& table, const Need& need);

}  // namespace quoin::security
