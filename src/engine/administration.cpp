#include "engine/administration.hpp"

#include <fmt/core.h>

#include "engine/authority/service.hpp"
#include "engine/put_rules.hpp"
#include "engine/streaming.hpp"
#include "engine/topics/commands.hpp"
#include "engine/topics/topics.hpp"
#include "engine/transit/ledger.hpp"
#include "engine/transit/routes.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using objects::Family;
using objects::Kind;

tl::unexpected<Refusal> not_found(std::string_view name) {
    return refuse(Reason::unknown_object_name, fmt::format("{} does not exist", name));
}

tl::unexpected<Refusal> wrong_kind(const Definition& actual, Kind wanted) {
    return refuse(Reason::object_type_error,
                  fmt::format("{} is a {}, not a {}", actual.name(),
                              objects::keyword_of(actual.kind()), objects::keyword_of(wanted)));
}

Outcome<void> check_unused(const Queue& queue) {
    if (queue.handle_count > 0) {
        return refuse(Reason::object_in_use,
                      fmt::format("{} is open, by {} handles", queue.name(), queue.handle_count));
    }
    if (queue.uncommitted > 0) {
        return refuse(Reason::object_in_use, fmt::format("{} has {} uncommitted puts or gets",
                                                         queue.name(), queue.uncommitted));
    }
    return {};
}

/// Whether the change would alter what the queue's open handles lead to.
bool invalidates_handles(const Queue& queue, const Definition& next) {
    const auto changes = [&](objects::Selector selector) {
        return objects::find_attribute(next.kind(), selector) != nullptr &&
               next.value(selector) != queue.definition.value(selector);
    };
    return queue.handle_count > 0 &&
           (changes(MQCA_BASE_OBJECT_NAME) || changes(MQIA_BASE_TYPE) || changes(MQIA_USAGE) ||
            changes(MQCA_REMOTE_Q_NAME) || changes(MQCA_REMOTE_Q_MGR_NAME) ||
            changes(MQCA_XMIT_Q_NAME) ||
            (changes(MQIA_SHAREABILITY) && queue.input_count > 1 &&
             next.integer(MQIA_SHAREABILITY) == MQQA_NOT_SHAREABLE));
}

Outcome<void> prepare_change(Queue& queue, Definition& next, bool force) {
    if (queue.is(Kind::local_queue)) {
        next.set(MQIA_DEFINITION_TYPE, queue.definition.value(MQIA_DEFINITION_TYPE));
    }
    if (!invalidates_handles(queue, next)) {
        return {};
    }
    if (!force) {
        return refuse(Reason::object_in_use,
                      fmt::format("{} is open, and this change would end those handles; ALTER with "
                                  "FORCE makes it anyway",
                                  queue.name()));
    }
    ++queue.generation;
    return {};
}

/// `old` may be null, or of another kind.
Outcome<void> check_attributes(const Definition& next, const Definition* old) {
    if (objects::find_attribute(next.kind(), MQIA_CAP_EXPIRY) == nullptr ||
        (old != nullptr && old->kind() != next.kind())) {
        return {};
    }
    const bool keeps_custom = old != nullptr && old->text(MQCA_CUSTOM) == next.text(MQCA_CUSTOM);
    return (keeps_custom ? Outcome<void>{} : check_custom(next)).and_then([&] {
        return check_streaming(next, old);
    });
}

Outcome<void> prepare_definition(Core& core, Definition& definition, DefineOptions options) {
    const Family family = objects::family_of(definition.kind());
    const Definition* old = core.directory.find(family, definition.name());
    if (Outcome<void> checked = check_attributes(definition, old); !checked) {
        return checked;
    }
    if (old == nullptr) {
        if (options.mode == DefineMode::alter || family == Family::queue_manager) {
            return not_found(definition.name());
        }
        // To stop a channel may be just what a full disk calls for, and takes a few bytes.
        return family == Family::channel_status ? Outcome<void>{} : core.check_room_for_object();
    }
    if (old->kind() != definition.kind()) {
        return wrong_kind(*old, definition.kind());
    }
    if (options.mode == DefineMode::create) {
        return refuse(
            Reason::object_already_exists,
            fmt::format("{} already exists; REPLACE would define it again", definition.name()));
    }
    if (family == Family::queue) {
        return prepare_change(*core.directory.find_queue(definition.name()), definition,
                              options.force);
    }
    if (family == Family::queue_manager) {
        return prepare_default_route(core, definition, options.force);
    }
    return {};
}

}  // namespace

Outcome<void> define_object(Core& core, Definition definition, DefineOptions options) {
    if (is_subscription(objects::family_of(definition.kind()), definition.name())) {
        return define_subscription(core, std::move(definition), options.mode);
    }
    return prepare_definition(core, definition, options)
        .and_then([&] { return core.topics->cluster.shared.check(definition); })
        .and_then([&] {
            return definition.kind() == Kind::topic ? core.topics->objects.admit(definition)
                                                    : Outcome<void>{};
        })
        .map([&] { core.redefine(std::move(definition)); });
}

Outcome<void> remove_object(Core& core, Family family, std::string_view name, Purge purge,
                            AuthorityRecords records) {
    if (is_subscription(family, name)) {
        return remove_subscription(core, name);
    }
    const Definition* definition = core.directory.find(family, name);
    if (family == Family::queue_manager || definition == nullptr) {
        return not_found(name);
    }
    if (family == Family::topic) {
        core.topics->objects.forget(*definition);
    }
    if (family != Family::queue) {
        store::Transaction deletion;
        if (family == Family::channel) {
            if (auto forgotten = core.ledger->forget(ChannelName{name}, deletion); !forgotten) {
                return forgotten;
            }
        }
        if (const auto type = object_type_of(family); type && records == AuthorityRecords::remove) {
            core.authority->forget({*type, std::string{name}}, deletion);
        }
        const bool is_stopped_channel =
            family == Family::channel &&
            core.directory.find(Family::channel_status, name) != nullptr;
        core.directory.erase(family, name, std::move(deletion));
        if (is_stopped_channel) {
            core.directory.erase(Family::channel_status, name, {});
        }
        return {};
    }
    if (Outcome<void> unmanaged = core.topics->subscriptions.check_not_managed(name); !unmanaged) {
        return unmanaged;
    }
    const QueueReference queue = core.directory.find_queue(name);
    return check_unused(*queue).and_then([&]() -> Outcome<void> {
        if (queue->depth > 0 && purge == Purge::no) {
            return refuse(
                Reason::q_not_empty,
                fmt::format("{} holds {} messages; PURGE would discard them", name, queue->depth));
        }
        core.delete_queue(queue, records);
        return {};
    });
}

Outcome<void> clear_queue(Core& core, std::string_view name) {
    const QueueReference queue = core.directory.find_queue(name);
    if (!queue) {
        return not_found(name);
    }
    if (!queue->is(Kind::local_queue)) {
        return wrong_kind(queue->definition, Kind::local_queue);
    }
    return check_unused(*queue).map([&] { core.directory.commit(Core::purge(*queue)); });
}

}  // namespace quoin::engine
