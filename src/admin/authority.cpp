#include "admin/authority.hpp"

#include <algorithm>
#include <utility>

#include <cmqcfc.h>

#include "admin/clusters/tending.hpp"
#include "admin/explaining.hpp"
#include "admin/message_channels.hpp"
#include "engine/authority/service.hpp"
#include "engine/queue_manager.hpp"
#include "objects/definition.hpp"
#include "security/accounts.hpp"
#include "security/profile.hpp"

namespace quoin::admin {
namespace {

using objects::Definition;
using objects::Kind;
using security::Authorities;
using security::Authority;
using security::AuthorityRecord;
using security::Entity;
using security::ObjectType;
using security::Profile;

/// IBM's name for its own, which scripts pass as SERVCOMP.
constexpr std::string_view service_component = "MQSeries.UNIX.auth.service";

Profile as_stored(Profile profile) {
    if (profile.type == ObjectType::queue_manager && profile.name != security::class_profile) {
        profile.name = security::own_profile;
    }
    return profile;
}

/// The wider words go first, so that the narrower ones overrule them.
Authorities after(const SetAuthority& set, Authorities authorities) {
    const auto breadth = [](Authority word) {
        return word == Authority::all ? 2 : static_cast<int>(word < Authority::all);
    };
    const auto meaning_of = [&](std::span<const Authority> words, int wanted) {
        Authorities sum;
        for (const Authority word : words) {
            sum |= breadth(word) == wanted ? security::meaning_of(word, set.profile.type)
                                           : Authorities{};
        }
        return sum;
    };
    for (const int round : {2, 1, 0}) {
        authorities = (authorities - meaning_of(set.removed, round)) | meaning_of(set.added, round);
    }
    return authorities;
}

ShownObject show(const Definition& definition, std::span<const objects::Selector> asked) {
    ShownObject shown;
    for (const objects::Attribute& attribute : objects::attributes_of(definition.kind())) {
        if (asked.empty() || attribute.access == objects::Access::name ||
            attribute.access == objects::Access::subtype ||
            std::ranges::count(asked, attribute.selector) > 0) {
            shown.push_back({&attribute, definition.value(attribute.selector)});
        }
    }
    return shown;
}

ShownObject show(Kind kind, const AuthorityRecord& record,
                 std::span<const objects::Selector> asked) {
    std::vector<std::int32_t> numbers;
    for (const Authority each : record.authorities.members()) {
        numbers.push_back(static_cast<std::uint8_t>(each));
    }
    if (numbers.empty()) {
        numbers.push_back(MQAUTH_NONE);
    }
    Definition definition{kind, record.profile.name};
    definition.set(MQCACF_ENTITY_NAME, record.entity.name);
    definition.set(MQIACF_ENTITY_TYPE, static_cast<std::int32_t>(record.entity.type));
    definition.set(MQIACF_OBJECT_TYPE, static_cast<std::int32_t>(record.profile.type));
    definition.set(MQIACF_AUTHORIZATION_LIST, std::move(numbers));
    return show(definition, asked);
}

bool has_profile_asked(const DisplayAuthorityRecords& display, const Profile& profile) {
    if (display.type.value_or(profile.type) != profile.type) {
        return false;
    }
    if (!display.profile) {
        return true;
    }
    const std::string asked =
        display.type ? as_stored({*display.type, *display.profile}).name : *display.profile;
    return profile.name == asked ||
           (display.match != DisplayAuthorityRecords::Match::exact &&
            asked != security::class_profile && !security::is_generic(asked) &&
            security::is_generic(profile.name) && security::matches(profile.name, asked));
}

/// Any user whose groups matter has been looked up.
class AuthorityExecutor {
public:
    explicit AuthorityExecutor(engine::QueueManager& queue_manager)
        : queue_manager_(queue_manager), service_(queue_manager.authority()) {}

    Attempt<Shown> operator()(const SetAuthority& set) const {
        const Profile profile = as_stored(set.profile);
        if (is_missing(profile)) {
            return missing(profile);
        }
        std::vector<AuthorityRecord> records;
        for (const Entity& entity : set.entities) {
            add_changes(records, set, profile, entity);
        }
        if (const Outcome<void> saved = service_.set(records); !saved) {
            return failure(Cause::queue_manager, profile.name, saved.error().explanation);
        }
        return {};
    }

    Attempt<Shown> operator()(const DeleteAuthority& deletion) const {
        const Profile profile = as_stored(deletion.profile);
        const bool has_record = std::ranges::any_of(deletion.entities, [&](const Entity& entity) {
            return service_.table().find(profile, entity).has_value();
        });
        if (!has_record && !deletion.ignores_state && is_missing(profile)) {
            return missing(profile);
        }
        service_.remove(profile, deletion.entities);
        return {};
    }

    Attempt<Shown> operator()(const DisplayAuthorityRecords& display) const {
        std::vector<Entity> entities;
        if (display.entity) {
            entities = display.match == DisplayAuthorityRecords::Match::membership
                           ? with_groups(*display.entity)
                           : std::vector{*display.entity};
        }
        Shown shown;
        for (const AuthorityRecord& record : service_.table().records()) {
            if (has_profile_asked(display, record.profile) &&
                (entities.empty() || std::ranges::count(entities, record.entity) > 0)) {
                shown.objects.push_back(show(Kind::authority_record, record, display.attributes));
            }
        }
        return shown.objects.empty() ? failure(Cause::no_authority_record, {})
                                     : Attempt<Shown>{shown};
    }

    Attempt<Shown> operator()(const DisplayEntityAuthority& display) const {
        Profile object = as_stored(display.object);
        if (is_missing(object)) {
            return missing(object);
        }
        const std::vector<Entity> entities = with_groups(display.entity);
        const Profile of_class{object.type, std::string{security::class_profile}};
        Authorities held = service_.table().held(entities, object) |
                           (service_.table().held(entities, of_class) & creating);
        if (is_administrator(display.entity)) {
            held = security::meaning_of(Authority::all, object.type) | creating;
        }
        if (object.name == security::own_profile && object.type == ObjectType::queue_manager) {
            object.name = queue_manager_.name().view();
        }
        return Shown{
            {show(Kind::entity_authority, {object, display.entity, held}, display.attributes)}};
    }

    Attempt<Shown> operator()(const DisplayAuthorityService& display) const {
        std::vector<objects::Selector> asked = display.attributes;
        asked.push_back(MQCACF_SERVICE_COMPONENT);
        return Shown{{show(Definition{Kind::authority_service, service_component}, asked)}};
    }

private:
    static constexpr Authorities creating{Authority::create};

    /// CRT is about a type and not about a name, so it is kept under `@class`.
    void add_changes(std::vector<AuthorityRecord>& records, const SetAuthority& set,
                     const Profile& profile, const Entity& entity) const {
        const auto changed = [&](const Profile& which) {
            return after(set, service_.table().find(which, entity).value_or(Authorities{}));
        };
        const Profile of_class{profile.type, std::string{security::class_profile}};
        if (profile == of_class) {
            records.push_back({profile, entity, changed(profile)});
            return;
        }
        const auto of_creating = std::ranges::count(set.added, Authority::create) +
                                 std::ranges::count(set.removed, Authority::create);
        if (of_creating > 0) {
            const Authorities old = service_.table().find(of_class, entity).value_or(Authorities{});
            records.push_back(
                {of_class, entity, (old - creating) | (changed(of_class) & creating)});
        }
        if (std::cmp_less(of_creating, set.added.size() + set.removed.size())) {
            records.push_back({profile, entity, changed(profile) - creating});
        }
    }

    [[nodiscard]] bool is_missing(const Profile& profile) const {
        if (profile.name == security::class_profile || security::is_generic(profile.name) ||
            service_.exists(profile)) {
            return false;
        }
        if (profile.type == ObjectType::queue) {
            // A partial repository cannot tell which queues the other members have.
            return !clusters::is_in_a_cluster(queue_manager_);
        }
        // An automatic cluster-sender is no stored object.
        return profile.type != ObjectType::channel ||
               !find_message_channel(queue_manager_, profile.name);
    }

    static tl::unexpected<Failure> missing(const Profile& profile) {
        return failure(Cause::not_found, profile.name,
                       "A profile with no wildcard must name an object that exists.");
    }

    [[nodiscard]] std::vector<Entity> with_groups(const Entity& entity) const {
        if (entity.type == Entity::Type::group) {
            return {entity};
        }
        return security::entities_of(service_.users().identity_of(entity.name));
    }

    [[nodiscard]] bool is_administrator(const Entity& entity) const {
        return entity.type == Entity::Type::group
                   ? entity.name == security::administrator_name
                   : service_.users().identity_of(entity.name).is_administrator;
    }

    engine::QueueManager& queue_manager_;
    engine::AuthorityService& service_;
};

struct Starter {
    engine::QueueManager& queue_manager;
    Callback<Attempt<Shown>>& done;

    template <typename Prompt>
    void operator()(const Prompt& command) const {
        done(AuthorityExecutor{queue_manager}(command));
    }
    void operator()(const DisplayAuthorityRecords& display) const {
        const bool needs_groups = display.match == DisplayAuthorityRecords::Match::membership;
        after_learning(needs_groups ? display.entity : std::nullopt, display);
    }
    void operator()(const DisplayEntityAuthority& display) const {
        after_learning(display.entity, display);
    }
    void operator()(const ExplainAccess& explain) const {
        explain_access(queue_manager, explain, std::move(done));
    }

    template <typename Patient>
    void after_learning(const std::optional<Entity>& entity, const Patient& command) const {
        Job run = [executor = AuthorityExecutor{queue_manager}, command,
                   done = std::move(done)]() mutable { done(executor(command)); };
        if (entity && entity->type == Entity::Type::principal) {
            queue_manager.authority().users().learn(entity->name, std::move(run));
        } else {
            run();
        }
    }
};

}  // namespace

void carry_out(engine::QueueManager& queue_manager, const AuthorityCommand& command,
               Callback<Attempt<Shown>> done) {
    std::visit(Starter{queue_manager, done}, command);
}

}  // namespace quoin::admin
