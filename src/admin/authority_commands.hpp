// The commands about authority, apart from how they were spelled. Plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "objects/attribute.hpp"
#include "security/authority.hpp"

namespace quoin::admin {

// In all of these, any name but `@class` means `self` for a queue manager's profile.

/// A narrower word overrules a wider one, so ALL may be added and PUT removed, or the reverse.
struct SetAuthority {
    security::Profile profile;
    std::vector<security::Entity> entities;
    std::vector<security::Authority> added;
    std::vector<security::Authority> removed;
};

struct DeleteAuthority {
    security::Profile profile;
    std::vector<security::Entity> entities;
    /// Succeeds even if the profile names an object that does not exist.
    bool ignores_state = false;
};

/// What is unset does not narrow the search.
struct DisplayAuthorityRecords {
    enum class Match : std::uint8_t {
        /// Also the generic profiles that match the name.
        profile,
        exact,
        /// As `profile`, and also the records of a principal's groups.
        membership,
    };

    std::optional<std::string> profile;
    std::optional<security::ObjectType> type;
    std::optional<security::Entity> entity;
    Match match = Match::profile;
    /// Besides the profile and its type. If there are none, all are shown.
    std::vector<objects::Selector> attributes;
};

/// What all its records add up to for a user or a group.
struct DisplayEntityAuthority {
    security::Profile object;
    security::Entity entity;
    /// Besides the object and its type. If there are none, all are shown.
    std::vector<objects::Selector> attributes;
};

struct DisplayAuthorityService {
    /// Besides its name.
    std::vector<objects::Selector> attributes;
};

/// Says what would become of an application, and why. IBM MQ has no such command.
struct ExplainAccess {
    /// The user that it claims to be, or logs in as.
    std::string user;
    /// Blank for a local program.
    std::string channel;
    std::string address;
    /// Unset if it only connects.
    std::optional<security::Profile> object;
    /// For a topic, what follows the topic string of the object, whose name may then be blank.
    std::string topic_string;
    std::vector<security::Authority> wanted;
    /// If not blank, it is this queue manager that calls, and there is no `user`.
    std::string queue_manager = {};
};

using AuthorityCommand =
    std::variant<SetAuthority, DeleteAuthority, DisplayAuthorityRecords, DisplayEntityAuthority,
                 DisplayAuthorityService, ExplainAccess>;

}  // namespace quoin::admin
