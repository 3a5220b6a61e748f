#include "engine/authority/service.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/clustering/passage.hpp"
#include "engine/clustering/roaming.hpp"
#include "engine/topics/topics.hpp"
#include "engine/transit/routes.hpp"

namespace quoin::engine {
namespace {

using objects::Family;
using security::Authorities;
using security::Authority;
using security::AuthorityRecord;
using security::Entity;
using security::Identity;
using security::Need;
using security::ObjectType;
using security::Profile;

constexpr std::pair<Family, ObjectType> protected_families[] = {
    {Family::queue, ObjectType::queue},
    {Family::topic, ObjectType::topic},
    {Family::queue_manager, ObjectType::queue_manager},
    {Family::namelist, ObjectType::namelist},
    {Family::process, ObjectType::process},
    {Family::channel, ObjectType::channel},
    {Family::client_channel, ObjectType::client_channel},
    {Family::authentication, ObjectType::authentication},
    {Family::communication, ObjectType::communication},
    {Family::listener, ObjectType::listener},
    {Family::service, ObjectType::service},
};

constexpr std::string_view authority_prefix = "authority/";
constexpr std::uint8_t record_format = 1;

/// No profile has a blank, so no two records share a key.
std::string key_of(const Profile& profile, const Entity& entity) {
    return fmt::format("{}{}/{} {}/{}", authority_prefix, static_cast<int>(profile.type),
                       profile.name, static_cast<int>(entity.type), entity.name);
}

/// docs/storage-format.md describes the stored form.
Bytes encode(const AuthorityRecord& record) {
    Bytes stored;
    Encoder{stored}(record_format, static_cast<std::uint16_t>(record.profile.type),
                    std::string_view{record.profile.name}, record.entity.type,
                    std::string_view{record.entity.name}, record.authorities.bits());
    return stored;
}

std::optional<AuthorityRecord> decode(ByteView stored) {
    Decoder decoder{stored};
    const auto format = decoder.read<std::uint8_t>();
    const auto type = static_cast<ObjectType>(decoder.read<std::uint16_t>());
    AuthorityRecord record{{type, std::string{decoder.read<std::string_view>()}}};
    record.entity.type = decoder.read<Entity::Type>();
    record.entity.name = decoder.read<std::string_view>();
    record.authorities = Authorities::from_bits(decoder.read<std::uint32_t>());
    const bool is_understood = decoder.ok() && decoder.at_end() && format == record_format &&
                               std::ranges::count(security::all_object_types(), type) > 0 &&
                               (record.entity.type == Entity::Type::principal ||
                                record.entity.type == Entity::Type::group);
    return is_understood ? std::optional{std::move(record)} : std::nullopt;
}

}  // namespace

std::optional<ObjectType> object_type_of(Family family) {
    for (const auto& [protected_family, type] : protected_families) {
        if (protected_family == family) {
            return type;
        }
    }
    return std::nullopt;
}

AuthorityService::AuthorityService(Core& core) : core_(core), users_(core.runtime) {}

Result<void> AuthorityService::load() {
    Result<void> loaded;
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (!key.starts_with(authority_prefix)) {
            return;
        }
        if (const std::optional<AuthorityRecord> record = decode(value)) {
            table_.set(*record);
        } else {
            loaded = fail(
                fmt::format("cannot read the stored {}: it may come from a newer release", key));
        }
    });
    return loaded;
}

void AuthorityService::save(std::span<const AuthorityRecord> records) {
    store::Transaction transaction;
    for (const AuthorityRecord& record : records) {
        if (table_.find(record.profile, record.entity) != record.authorities) {
            transaction.define(key_of(record.profile, record.entity), encode(record));
            table_.set(record);
        }
    }
    core_.directory.commit(transaction);
}

Outcome<void> AuthorityService::set(std::span<const AuthorityRecord> records) {
    const bool adds = std::ranges::any_of(records, [&](const AuthorityRecord& record) {
        return !table_.find(record.profile, record.entity);
    });
    return (adds ? core_.check_room_for_object() : Outcome<void>{}).map([&] { save(records); });
}

void AuthorityService::remove(const Profile& profile, std::span<const Entity> entities) {
    store::Transaction transaction;
    for (const Entity& entity : entities) {
        if (table_.find(profile, entity)) {
            transaction.undefine(key_of(profile, entity));
            table_.erase(profile, entity);
        }
    }
    core_.directory.commit(transaction);
}

void AuthorityService::forget(const Profile& object, store::Transaction& deletion) {
    for (const AuthorityRecord& record : table_.records_of(object)) {
        deletion.undefine(key_of(object, record.entity));
        table_.erase(object, record.entity);
    }
}

void AuthorityService::reward_creator(const Identity& user, const Profile& object) {
    const Authorities all = security::meaning_of(Authority::all, object.type);
    const QueueReference queue =
        object.type == ObjectType::queue ? core_.directory.find_queue(object.name) : nullptr;
    if (queue && is_temporary(queue->definition)) {
        lend(user, object.name, all);
    } else if (!user.is_administrator && !user.user.empty()) {
        const AuthorityRecord record{object, {Entity::Type::principal, user.user}, all};
        save({&record, 1});
    }
}

void AuthorityService::lend(const Identity& user, std::string_view queue, Authorities lent) {
    if (!user.is_administrator) {
        table_.lend(
            {{ObjectType::queue, std::string{queue}}, {Entity::Type::principal, user.user}, lent});
    }
}

void AuthorityService::end_loans(std::string_view queue) {
    table_.end_loans({ObjectType::queue, std::string{queue}});
}

bool AuthorityService::exists(const Profile& object) const {
    if (object.type == ObjectType::topic) {
        return core_.topics->objects.named(object.name) != nullptr;
    }
    for (const auto& [family, type] : protected_families) {
        if (type == object.type && type != ObjectType::queue_manager) {
            return core_.directory.find(family, object.name) != nullptr;
        }
    }
    return true;
}

Need AuthorityService::need_of_queue(const Identity& user, std::string_view queue,
                                     const QueueManagerName& queue_manager,
                                     Authorities wanted) const {
    Way way;
    const Outcome<QueueReference> route = find_route(core_, {{}, queue_manager}, nullptr, way);
    if (route) {
        const Queue* first = way.passed.empty() ? route->get() : way.passed.front().get();
        Need need{&user, {ObjectType::queue, std::string{*route ? first->name() : queue}}, wanted};
        if (!*route || security::is_met(table_, need)) {
            return need;
        }
    }
    return {&user, {ObjectType::remote_queue_manager, std::string{queue_manager.view()}}, wanted};
}

Need AuthorityService::need_of_topic(const Identity& user, std::string_view topic,
                                     Authorities wanted) const {
    security::TopicPlace place{std::string{topic}};
    const TopicRules rules = core_.topics->objects.rules_for(topic);
    for (const objects::Definition* object : rules.ancestry()) {
        if (std::ranges::count(place.objects, object->name()) == 0) {
            place.objects.emplace(place.objects.begin(), object->name());
        }
    }
    place.has_own_object = rules.ancestry().back()->text(MQCA_TOPIC_STRING) == topic;
    return {&user, {ObjectType::topic}, wanted, std::move(place)};
}

Outcome<std::vector<Need>> AuthorityService::needs_of(const Identity& user,
                                                      const Access& access) const {
    const auto& [object, wanted, topic_string, queue_manager] = access;
    // Nothing else can be done to a queue that only other members of a cluster have.
    constexpr Authorities of_cluster_queues{Authority::put,           Authority::inquire,
                                            Authority::pass_identity, Authority::pass_all,
                                            Authority::set_identity,  Authority::set_all};
    Way way{.may_roam = object.type == ObjectType::queue && (wanted - of_cluster_queues).empty()};
    if (const auto route = find_route(core_, {{}, queue_manager}, nullptr, way); !route) {
        return failure_of(route);
    }
    std::vector<Need> needs;
    if (object.type == ObjectType::queue_manager) {
        return std::vector{security::need_of_queue_manager(user, wanted)};
    }
    if (object.type == ObjectType::topic) {
        const Outcome<std::string> topic = core_.topics->objects.resolve(object.name, topic_string);
        if (!topic) {
            return failure_of(topic);
        }
        needs.push_back(need_of_topic(user, *topic, wanted));
    } else if (way.remote) {
        needs.push_back(need_of_queue(user, object.name, queue_manager, wanted));
    } else if (exists(object)) {
        needs.push_back({&user, object, wanted});
    } else if (object.name.size() <= QueueName::capacity &&
               find_stand_in(core_, QueueName{object.name}, way)) {
        // As on IBM MQ, the right to put to the cluster's transmission queue covers all its queues.
        const Need wide{&user, {ObjectType::queue, std::string{shared_transmission_queue}}, wanted};
        needs.push_back(security::is_met(table_, wide) ? wide : Need{&user, object, wanted});
    } else {
        return refuse(Reason::unknown_object_name,
                      fmt::format("there is no {} '{}', and names are case-sensitive",
                                  security::noun_of(object.type), object.name));
    }
    if (object.type == ObjectType::queue && !way.remote && !way.sought) {
        const Queue& queue = *core_.directory.find_queue(object.name);
        if (queue.is(objects::Kind::model_queue)) {
            needs.front().wanted |= {Authority::display};
        } else if (queue.is(objects::Kind::alias_queue) && wanted.has(Authority::put) &&
                   queue.definition.integer(MQIA_BASE_TYPE) == MQOT_TOPIC) {
            if (const objects::Definition* topic =
                    core_.topics->objects.named(queue.definition.text(MQCA_BASE_OBJECT_NAME))) {
                needs.push_back(
                    need_of_topic(user, topic->text(MQCA_TOPIC_STRING), {Authority::publish}));
            }
        }
    }
    if (const Authorities of_context =
            wanted & Authorities{Authority::set_all, Authority::set_identity};
        !of_context.empty()) {
        needs.push_back(security::need_of_queue_manager(user, of_context));
    }
    return needs;
}

void AuthorityService::log(std::string_view what, const Refusal& refusal) const {
    std::string text =
        fmt::format("{} refused with {} ({}): {}", what, static_cast<std::int32_t>(refusal.reason),
                    name_of(refusal.reason), refusal.explanation);
    // A name from a message or a command must not pass for a line of its own.
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, '.');
    core_.diagnostics.warning(text);
}

}  // namespace quoin::engine
