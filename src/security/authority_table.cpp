#include "security/authority_table.hpp"

#include <algorithm>

#include "security/profile.hpp"

namespace quoin::security {

std::vector<Entity> entities_of(const Identity& identity) {
    std::vector<Entity> entities{{Entity::Type::principal, identity.user}};
    for (const std::string& group : identity.groups) {
        if (group != everyone) {
            entities.push_back({Entity::Type::group, group});
        }
    }
    entities.push_back({Entity::Type::group, std::string{everyone}});
    return entities;
}

bool AuthorityTable::ByPrecedence::operator()(const std::string& left,
                                              const std::string& right) const {
    return is_more_specific(left, right);
}

std::optional<Authorities> AuthorityTable::find(const Profile& profile,
                                                const Entity& entity) const {
    const auto holders = profiles_.find(profile);
    if (holders == profiles_.end()) {
        return std::nullopt;
    }
    const auto found = holders->second.find(entity);
    return found == holders->second.end() ? std::nullopt : std::optional{found->second};
}

std::vector<AuthorityRecord> AuthorityTable::records() const {
    std::vector<AuthorityRecord> found;
    for (const auto& [profile, holders] : profiles_) {
        for (const auto& [entity, authorities] : holders) {
            found.push_back({profile, entity, authorities});
        }
    }
    return found;
}

std::vector<AuthorityRecord> AuthorityTable::records_of(const Profile& profile) const {
    std::vector<AuthorityRecord> found;
    if (const auto holders = profiles_.find(profile); holders != profiles_.end()) {
        for (const auto& [entity, authorities] : holders->second) {
            found.push_back({profile, entity, authorities});
        }
    }
    return found;
}

std::vector<AuthorityRecord> AuthorityTable::deciding(std::span<const Entity> entities,
                                                      const Profile& object) const {
    std::vector<AuthorityRecord> found;
    const auto consult = [&](const Profile& profile) {
        for (const Entity& entity : entities) {
            const std::optional<Authorities> authorities = find(profile, entity);
            if (authorities && std::ranges::count(found, entity, &AuthorityRecord::entity) == 0) {
                found.push_back({profile, entity, *authorities});
            }
        }
    };
    consult(object);
    const auto generic = generic_.find(object.type);
    if (generic != generic_.end() && object.name != class_profile) {
        for (const std::string& profile : generic->second) {
            if (matches(profile, object.name)) {
                consult({object.type, profile});
            }
        }
    }
    return found;
}

Authorities AuthorityTable::held(std::span<const Entity> entities, const Profile& object) const {
    Authorities sum;
    for (const AuthorityRecord& record : deciding(entities, object)) {
        sum |= record.authorities;
    }
    if (const auto loans = loans_.find(object); loans != loans_.end()) {
        for (const Entity& entity : entities) {
            if (const auto loan = loans->second.find(entity); loan != loans->second.end()) {
                sum |= loan->second;
            }
        }
    }
    return sum;
}

void AuthorityTable::set(const AuthorityRecord& record) {
    profiles_[record.profile][record.entity] = record.authorities;
    if (is_generic(record.profile.name)) {
        generic_[record.profile.type].insert(record.profile.name);
    }
}

void AuthorityTable::erase(const Profile& profile, const Entity& entity) {
    const auto holders = profiles_.find(profile);
    if (holders != profiles_.end() && holders->second.erase(entity) > 0 &&
        holders->second.empty()) {
        generic_[profile.type].erase(profile.name);
        profiles_.erase(holders);
    }
}

void AuthorityTable::lend(const AuthorityRecord& loan) {
    loans_[loan.profile][loan.entity] |= loan.authorities;
}

void AuthorityTable::end_loans(const Profile& object) {
    loans_.erase(object);
}

}  // namespace quoin::security
