#include "engine/opening.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/authority/checks.hpp"
#include "engine/clustering/roaming.hpp"
#include "engine/distribution.hpp"
#include "engine/option_rules.hpp"
#include "engine/policies.hpp"
#include "engine/resolution.hpp"
#include "engine/sieve.hpp"
#include "engine/topics/publishing.hpp"
#include "engine/topics/topics.hpp"
#include "engine/triggering.hpp"

namespace quoin::engine {
namespace {

using objects::Kind;

constexpr std::int32_t message_options = input_options | MQOO_BROWSE | MQOO_OUTPUT;

Outcome<std::unique_ptr<Handle>> open_queue_manager(const Core& core, const ObjectReference& object,
                                                    OpenOptions options) {
    if (!object.name.empty() && object.name.view() != core.name.view()) {
        return refuse(
            Reason::unknown_object_name,
            fmt::format("this is queue manager {}, not {}", core.name.view(), object.name.view()));
    }
    if (!object.queue_manager.empty() && object.queue_manager != core.name) {
        return refuse(Reason::unknown_object_q_mgr,
                      "only the connected queue manager can be opened");
    }
    if (options.has(message_options | MQOO_SET)) {
        return refuse(Reason::option_not_valid_for_type,
                      "a queue manager can be opened only with MQOO_INQUIRE");
    }
    return std::make_unique<Handle>(options, nullptr, nullptr, false);
}

/// For a process or a namelist.
Outcome<std::unique_ptr<Handle>> open_definition(const Core& core, const ObjectReference& object,
                                                 OpenOptions options, Kind kind) {
    const std::string_view noun = kind == Kind::process ? "process" : "namelist";
    if (!object.queue_manager.empty() && object.queue_manager != core.name) {
        return refuse(Reason::unknown_object_q_mgr,
                      fmt::format("another queue manager's {} cannot be opened", noun));
    }
    if (core.directory.find(objects::family_of(kind), object.name.view()) == nullptr) {
        return refuse(Reason::unknown_object_name,
                      fmt::format("there is no {0} {1}, and names are case-sensitive; make it "
                                  "with DEFINE {2}('{1}')",
                                  noun, object.name.view(), objects::keyword_of(kind)));
    }
    if (options.has(message_options | MQOO_SET)) {
        return refuse(Reason::option_not_valid_for_type,
                      fmt::format("a {} can be opened only with MQOO_INQUIRE", noun));
    }
    auto handle = std::make_unique<Handle>(options, nullptr, nullptr, false);
    (kind == Kind::process ? handle->process : handle->namelist) = object.name.view();
    return handle;
}

Outcome<std::string> dynamic_name(Core& core, std::string_view pattern) {
    constexpr std::size_t longest_prefix = 32;
    const bool is_generic = pattern.ends_with('*');
    const std::string_view prefix = pattern.substr(0, pattern.size() - (is_generic ? 1 : 0));
    const bool is_valid =
        is_generic ? prefix.empty() || (is_valid_name(prefix) && prefix.size() <= longest_prefix)
                   : is_valid_name(prefix);
    if (!is_valid) {
        return refuse(Reason::dynamic_q_name_error,
                      fmt::format("DynamicQName '{}' must be a valid name, or up to {} of a name's "
                                  "characters and then *",
                                  pattern, longest_prefix));
    }
    std::string name{prefix};
    name += is_generic ? core.identifiers->next_name_suffix() : "";
    if (core.directory.find_queue(name)) {
        return refuse(Reason::object_already_exists,
                      fmt::format("cannot make dynamic queue {}: the name is taken", name));
    }
    return name;
}

Outcome<QueueReference> make_from_model(Core& core, const Queue& model, std::string_view pattern) {
    return dynamic_name(core, pattern).and_then([&](const std::string& name) {
        auto definition = objects::Definition::like(model.definition, Kind::local_queue, name);
        definition.set(MQIA_DEFINITION_TYPE, model.definition.value(MQIA_DEFINITION_TYPE));
        return (is_temporary(definition) ? Outcome<void>{} : core.check_room_for_object()).map([&] {
            core.directory.save(std::move(definition));
            return core.directory.find_queue(name);
        });
    });
}

/// Says whether the handle would have the queue's input to itself.
Outcome<bool> claim_input(const Queue& queue, OpenOptions options) {
    const objects::Definition& definition = queue.definition;
    const bool asks_for_exclusive =
        options.has(MQOO_INPUT_EXCLUSIVE) ||
        (options.has(MQOO_INPUT_AS_Q_DEF) &&
         definition.integer(MQIA_DEF_INPUT_OPEN_OPTION) == MQOO_INPUT_EXCLUSIVE);
    const bool is_shareable = definition.integer(MQIA_SHAREABILITY) == MQQA_SHAREABLE;
    const bool is_exclusive = asks_for_exclusive || !is_shareable;
    if (queue.input_count == 0 || (!is_exclusive && !queue.is_open_exclusively)) {
        return is_exclusive;
    }
    if (!is_shareable) {
        return refuse(
            Reason::object_in_use,
            fmt::format("{} is open for input and has NOSHARE; allow more readers with {}",
                        queue.name(), queue.alter_command("SHARE DEFSOPT(SHARED)")));
    }
    return refuse(Reason::object_in_use,
                  fmt::format("{} is open for input, and {} is exclusive, by its options or by "
                              "DEFSOPT(EXCL)",
                              queue.name(), queue.is_open_exclusively ? "that open" : "this open"));
}

Outcome<std::unique_ptr<Handle>> open_alias_for_topic(const Core& core, const QueueReference& alias,
                                                      OpenOptions options) {
    const QueueName topic{alias->definition.text(MQCA_BASE_OBJECT_NAME)};
    if (core.topics->objects.named(topic.view()) == nullptr) {
        return refuse(
            Reason::unknown_alias_base_q,
            fmt::format("alias {} leads to '{}', which is not a topic object; define "
                        "that, or use {}",
                        alias->name(), topic.view(), alias->alter_command("TARGET(name)")));
    }
    return open_topic(core, {.name = topic}, options, alias);
}

Outcome<std::unique_ptr<Handle>> open_existing(const Core& core, const QueueReference& named,
                                               OpenOptions options, Way& way) {
    if (!options.has(message_options)) {
        // A handle that moves no messages needs no target.
        return std::make_unique<Handle>(options, named,
                                        named->is(Kind::local_queue) ? named : nullptr, false);
    }
    if (named->is(Kind::alias_queue) && named->definition.integer(MQIA_BASE_TYPE) == MQOT_TOPIC) {
        return open_alias_for_topic(core, named, options);
    }
    const bool reads = options.has(input_options | MQOO_BROWSE);
    return find_target(core, named, reads, way).and_then([&](const QueueReference& target) {
        return check_no_policy(core.directory, *named, *target)
            .and_then(
                [&] { return options.has(input_options) ? claim_input(*target, options) : false; })
            .map([&](bool is_exclusive) {
                return std::make_unique<Handle>(options, named, target, is_exclusive);
            });
    });
}

/// For an ObjectQMgrName that is another queue manager's.
Outcome<std::unique_ptr<Handle>> open_by_address(const Core& core, const Destination& address,
                                                 OpenOptions options, const QueueReference& target,
                                                 Way& way) {
    if (options.has(input_options | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET)) {
        return refuse(Reason::option_not_valid_for_type,
                      fmt::format("a queue of queue manager {} can be opened only for output",
                                  address.queue_manager.view()));
    }
    if (!is_valid_name(address.name.view())) {
        return refuse(Reason::remote_q_name_error,
                      fmt::format("'{}' is not a valid name for a queue of queue manager {}",
                                  address.name.view(), address.queue_manager.view()));
    }
    QueueReference first = target;
    if (!way.passed.empty()) {
        first = way.passed.front();
        way.passed.erase(way.passed.begin());
    }
    return check_no_policy(core.directory, *first, *target).map([&] {
        auto handle = std::make_unique<Handle>(options, first, target, false);
        handle->address = address;
        return handle;
    });
}

Outcome<std::unique_ptr<Handle>> open_queue(Core& core, const ObjectReference& object,
                                            OpenOptions options, Models models, Putter putter) {
    Way way{.may_roam = may_roam(options)};
    const auto with_way = [&](std::unique_ptr<Handle> handle) {
        for (QueueReference& waypoint : way.passed) {
            handle->add_waypoint(std::move(waypoint));
        }
        if (way.is_by_default) {
            handle->depend_on_default_route();
        }
        handle->remote = way.remote;
        return set_course(core, *handle, way, putter).map([&] { return std::move(handle); });
    };
    const Destination address{object.name, object.queue_manager};
    const Outcome<QueueReference> route = find_route(core, address, nullptr, way);
    if (route && *route) {
        return open_by_address(core, address, options, *route, way).and_then(with_way);
    }
    const Outcome<QueueReference> named = route ? find_named(core, object.name, way) : route;
    if (!named) {
        return failure_of(named);
    }
    if (!(*named)->is(Kind::model_queue)) {
        return open_existing(core, *named, options, way).and_then(with_way);
    }
    if (models == Models::refused) {
        return refuse(
            Reason::q_type_error,
            fmt::format("{} is a model queue, which only MQOPEN can use", object.name.view()));
    }
    return make_from_model(core, **named, object.dynamic_name.view())
        .and_then(
            [&](const QueueReference& made) { return open_existing(core, made, options, way); })
        .map([](std::unique_ptr<Handle> handle) {
            handle->is_creator = true;
            return handle;
        });
}

Outcome<std::unique_ptr<Handle>> open_by_type(Core& core, const ObjectReference& object,
                                              OpenOptions options, Models models) {
    switch (object.type) {
        case MQOT_Q:
            return open_queue(core, object, options, models, Putter::application);
        case MQOT_Q_MGR:
            return open_queue_manager(core, object, options);
        case MQOT_PROCESS:
            return open_definition(core, object, options, Kind::process);
        case MQOT_NAMELIST:
            return open_definition(core, object, options, Kind::namelist);
        case MQOT_TOPIC:
            return open_topic(core, object, options);
        default:
            return refuse(Reason::object_type_error,
                          fmt::format("ObjectType {} is not one that can be opened", object.type));
    }
}

Outcome<std::unique_ptr<Handle>> open_if_allowed(const ConnectionState& connection,
                                                 const ObjectReference& object, OpenOptions options,
                                                 Models models) {
    const Outcome<void> allowed = authorize_open(connection, object, options);
    if (!allowed && allowed.error().reason == Reason::not_authorized) {
        return failure_of(allowed);
    }
    // If the check found nothing to check, the open is better at saying what is wrong.
    auto handle = open_by_type(connection.core, object, options, models);
    return handle && !allowed ? failure_of(allowed) : std::move(handle);
}

QueueDefaults defaults_of(const objects::Definition& definition) {
    const auto integer_or = [&](objects::Selector selector, std::int32_t otherwise) {
        return objects::find_attribute(definition.kind(), selector) != nullptr
                   ? definition.integer(selector)
                   : otherwise;
    };
    return {
        .persistence = definition.integer(MQIA_DEF_PERSISTENCE),
        .put_response = definition.integer(MQIA_DEF_PUT_RESPONSE_TYPE),
        .read_ahead = integer_or(MQIA_DEF_READ_AHEAD, MQREADA_NO),
        .property_control = integer_or(MQIA_PROPERTY_CONTROL, MQPROP_COMPATIBILITY),
    };
}

QueueDefaults topic_defaults(const Core& core, const Handle& handle) {
    return {.persistence = topic_attribute(core, handle, MQIA_TOPIC_DEF_PERSISTENCE),
            .put_response = topic_attribute(core, handle, MQIA_DEF_PUT_RESPONSE_TYPE),
            .read_ahead = MQREADA_NO,
            .property_control = MQPROP_COMPATIBILITY};
}

}  // namespace

Outcome<void> check_handle_limit(const ConnectionState& connection, std::size_t wanted) {
    const std::int32_t limit = connection.core.attribute(MQIA_MAX_HANDLES);
    if (std::cmp_greater(connection.handles.size() + wanted, limit)) {
        return refuse(Reason::handle_not_available,
                      fmt::format("the connection has reached MAXHANDS({}); close some objects, "
                                  "or raise it with ALTER QMGR MAXHANDS(n)",
                                  limit));
    }
    return {};
}

Outcome<std::unique_ptr<Handle>> make_handle(ConnectionState& connection,
                                             const ObjectReference& object, OpenOptions options,
                                             Models models) {
    Outcome<std::unique_ptr<Sieve>> sieve = Sieve::for_open(object, options);
    return check_options(options)
        .and_then([&] { return connection.check_quiescing(options.has(MQOO_FAIL_IF_QUIESCING)); })
        .and_then([&] { return check_handle_limit(connection); })
        .and_then([&] {
            return sieve ? open_if_allowed(connection, object, options, models) : failure_of(sieve);
        })
        .map([&](std::unique_ptr<Handle> handle) {
            handle->sieve = std::move(*sieve);
            if (options.has(MQOO_ALTERNATE_USER_AUTHORITY) && !object.alternate_user.empty()) {
                handle->alternate_user = object.alternate_user;
            }
            return handle;
        });
}

Outcome<std::unique_ptr<Handle>> open_for_own_put(Core& core, const QueueName& queue,
                                                  const QueueManagerName& queue_manager,
                                                  Reach reach) {
    auto handle = open_for_own_put_or_publication(
        core, queue, queue_manager.empty() && reach == Reach::here ? core.name : queue_manager);
    if (handle && !(*handle)->target()) {
        return refuse(Reason::q_type_error, fmt::format("{} leads to no queue", queue.view()));
    }
    return handle;
}

Outcome<std::unique_ptr<Handle>> open_for_own_put_or_publication(
    Core& core, const QueueName& queue, const QueueManagerName& queue_manager) {
    return open_queue(core, {.name = queue, .queue_manager = queue_manager},
                      {MQOO_OUTPUT | MQOO_BIND_ON_GROUP}, Models::refused, Putter::queue_manager);
}

Outcome<Opened> open_object(ConnectionState& connection, const ObjectReference& object,
                            OpenOptions options) {
    if (!object.destinations.empty()) {
        return open_list(connection, object, options);
    }
    return make_handle(connection, object, options, Models::make_a_queue)
        .map([&](std::unique_ptr<Handle> handle) {
            Opened opened{.resolved = resolved_name(connection.core, *handle)};
            if (handle->is_creator) {
                opened.dynamic_queue = opened.resolved.queue;
                reward_creator(connection, *handle);
            }
            if (handle->named()) {
                opened.defaults = defaults_of(handle->named()->definition);
            } else if (handle->publisher) {
                opened.defaults = topic_defaults(connection.core, *handle);
            }
            if (handle->publisher) {
                note_publisher(connection, *handle);
            }
            if (options.has(input_options)) {
                trigger_after_open(connection.core, *handle->target());
            }
            opened.handle = connection.handles.add(std::move(handle));
            return opened;
        });
}

ResolvedName resolved_name(const Core& core, const Handle& handle, PutOptions options) {
    if (handle.publisher) {
        return {.topic_string = topic_of(handle)};
    }
    if (!handle.target()) {
        return {};
    }
    const bool wants_local_queue =
        handle.options().has(MQOO_RESOLVE_LOCAL_Q) || options.has(MQPMO_RESOLVE_LOCAL_Q);
    if (handle.course && (handle.remote || !handle.course->member.empty())) {
        return resolved_in_cluster(core, *handle.course, wants_local_queue);
    }
    if (handle.remote && !wants_local_queue) {
        return {handle.remote->name, handle.remote->queue_manager};
    }
    return {QueueName{handle.target()->name()}, core.name};
}

}  // namespace quoin::engine
