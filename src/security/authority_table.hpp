// A queue manager's authority records, and what they add up to for a user. A plain value.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "security/authority.hpp"
#include "security/identity.hpp"

namespace quoin::security {

/// The user, its groups, and the group that everyone is in.
std::vector<Entity> entities_of(const Identity& identity);

class AuthorityTable {
public:
    [[nodiscard]] std::optional<Authorities> find(const Profile& profile,
                                                  const Entity& entity) const;

    /// In order of type, profile and entity.
    [[nodiscard]] std::vector<AuthorityRecord> records() const;
    [[nodiscard]] std::vector<AuthorityRecord> records_of(const Profile& profile) const;

    /// For each entity that has any, the record of the most specific profile that matches.
    [[nodiscard]] std::vector<AuthorityRecord> deciding(std::span<const Entity> entities,
                                                        const Profile& object) const;

    /// What those records give together, and whatever has been lent.
    [[nodiscard]] Authorities held(std::span<const Entity> entities, const Profile& object) const;

    void set(const AuthorityRecord& record);
    void erase(const Profile& profile, const Entity& entity);

    /// Adds authority that is no record: it hides no generic profile, and is not listed.
    void lend(const AuthorityRecord& loan);
    void end_loans(const Profile& object);

private:
    using Holders = std::map<Entity, Authorities>;

    struct ByPrecedence {
        bool operator()(const std::string& left, const std::string& right) const;
    };

    std::map<Profile, Holders> profiles_;
    /// The generic ones among those, by type and with the most specific first.
    std::map<ObjectType, std::set<std::string, ByPrecedence>> generic_;
    std::map<Profile, Holders> loans_;
};

}  // namespace quoin::security
