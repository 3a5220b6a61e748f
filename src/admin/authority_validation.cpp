#include <algorithm>

#include <fmt/core.h>

#include "admin/authority.hpp"
#include "base/names.hpp"
#include "security/address_pattern.hpp"
#include "security/profile.hpp"

namespace quoin::admin {
namespace {

using security::Authority;
using security::Entity;
using security::ObjectType;

constexpr std::size_t longest_entity = 1024;

Attempt<void> check_profile(const security::Profile& profile) {
    if (profile.type == ObjectType::queue_manager || profile.name == security::class_profile) {
        return {};
    }
    return security::check_profile(profile.name).map_error([](const Error& error) {
        return Failure{Cause::bad_name, {}, error.message + '.'};
    });
}

Attempt<void> check_entities(std::span<const Entity> entities) {
    const auto is_faulty = [](const Entity& entity) {
        return entity.name.empty() || entity.name.size() > longest_entity ||
               std::ranges::any_of(entity.name, [](unsigned char byte) { return byte < ' '; });
    };
    if (entities.empty() || std::ranges::any_of(entities, is_faulty)) {
        return failure(Cause::bad_name, {},
                       "It needs a user or a group, whose name has from 1 to 1024 bytes and no "
                       "control character.");
    }
    return {};
}

Attempt<void> check_applicable(std::span<const Authority> words, ObjectType type) {
    for (const Authority word : words) {
        if (word > Authority::none && security::meaning_of(word, type).empty()) {
            return failure(
                Cause::bad_value, {},
                fmt::format("{} does not apply to OBJTYPE({}), which takes {},CRT.", word_of(word),
                            word_of(type), words_of(security::meaning_of(Authority::all, type))));
        }
    }
    return {};
}

Attempt<void> check_change(const SetAuthority& set) {
    if (set.added.empty() && set.removed.empty()) {
        return failure(Cause::bad_value, {}, "It needs an authority to add or to remove.");
    }
    if (const auto both = std::ranges::find_first_of(set.added, set.removed);
        both != set.added.end()) {
        return failure(Cause::bad_value, {},
                       fmt::format("{} cannot be both added and removed.", word_of(*both)));
    }
    return check_applicable(set.added, set.profile.type).and_then([&] {
        return check_applicable(set.removed, set.profile.type);
    });
}

struct AuthorityValidator {
    Attempt<void> operator()(const SetAuthority& set) const {
        return check_profile(set.profile)
            .and_then([&] { return check_entities(set.entities); })
            .and_then([&] { return check_change(set); });
    }
    Attempt<void> operator()(const DeleteAuthority& deletion) const {
        return check_profile(deletion.profile).and_then([&] {
            return check_entities(deletion.entities);
        });
    }
    Attempt<void> operator()(const DisplayAuthorityRecords& /*display*/) const { return {}; }
    Attempt<void> operator()(const DisplayEntityAuthority& display) const {
        return check_profile(display.object).and_then([&] {
            return check_entities({&display.entity, 1});
        });
    }
    Attempt<void> operator()(const DisplayAuthorityService& /*display*/) const { return {}; }
    Attempt<void> operator()(const ExplainAccess& explain) const {
        if (const auto address = security::AddressPattern::parse(explain.address);
            !explain.channel.empty() &&
            (!address || !address->is_single() || address->is_host_name())) {
            return failure(Cause::bad_value, {}, "ADDRESS takes one IP address.");
        }
        const bool is_of_partner = !explain.queue_manager.empty();
        if (is_of_partner && (explain.channel.empty() || !is_valid_name(explain.queue_manager) ||
                              !QueueManagerName::if_fits(explain.queue_manager))) {
            return failure(Cause::bad_name, {},
                           "It needs a queue manager's name, and a channel's.");
        }
        const Entity user{Entity::Type::principal,
                          is_of_partner ? explain.queue_manager : explain.user};
        return check_entities({&user, 1}).and_then([&] {
            return explain.object ? check_applicable(explain.wanted, explain.object->type)
                                  : Attempt<void>{};
        });
    }
};

}  // namespace

Attempt<void> validate_authority_command(const AuthorityCommand& command) {
    return std::visit(AuthorityValidator{}, command);
}

}  // namespace quoin::admin
