#include "engine/putting.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/descriptor_rules.hpp"
#include "engine/opening.hpp"
#include "engine/option_rules.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using message::Persistence;

/// A put that has passed every check, and needs only room in the store.
struct Admitted {
    QueueReference queue;
    bool is_in_syncpoint;
    store::Summary summary;
    store::Durability durability;
    store::Content content;
    Accepted answer;
};

Outcome<void> check_length(const Core& core, const Queue& queue, std::size_t length) {
    const std::int32_t queue_limit = queue.definition.integer(MQIA_MAX_MSG_LENGTH);
    if (std::cmp_greater(length, queue_limit)) {
        return refuse(
            Reason::msg_too_big_for_q,
            fmt::format("the message has {} bytes, and {} has MAXMSGL({}); raise it with {}",
                        length, queue.name(), queue_limit,
                        queue.alter_command(fmt::format("MAXMSGL({})", length))));
    }
    const std::int32_t overall_limit = core.attribute(MQIA_MAX_MSG_LENGTH);
    if (std::cmp_greater(length, overall_limit)) {
        return refuse(Reason::msg_too_big_for_q_mgr,
                      fmt::format("the message has {0} bytes, and the queue manager has "
                                  "MAXMSGL({1}); raise it with ALTER QMGR MAXMSGL({0})",
                                  length, overall_limit));
    }
    return {};
}

Outcome<void> check_queue_takes(const Queue& queue, Persistence persistence) {
    if (persistence == Persistence::persistent && is_temporary(queue.definition)) {
        return refuse(Reason::persistent_not_allowed,
                      fmt::format("{} is a temporary dynamic queue, which does not outlive a "
                                  "restart; use a model with DEFTYPE(PERMDYN)",
                                  queue.name()));
    }
    const std::int32_t limit = queue.definition.integer(MQIA_MAX_Q_DEPTH);
    if (queue.depth >= limit) {
        return refuse(Reason::q_full,
                      fmt::format("{} has reached MAXDEPTH({}); get some messages, or raise it "
                                  "with {}",
                                  queue.name(), limit, queue.alter_command("MAXDEPTH(n)")));
    }
    return {};
}

/// Defaults come from the queue that was named, even if that is an alias.
Persistence persistence_of(const Descriptor& descriptor, const Handle& handle) {
    return descriptor.persistence == Persistence::as_queue_default
               ? Persistence{handle.named()->definition.integer(MQIA_DEF_PERSISTENCE)}
               : descriptor.persistence;
}

Outcome<void> check_put(const ConnectionState& connection, const Handle& handle,
                        const PutRequest& request) {
    const Core& core = connection.core;
    const PutOptions options = request.options;
    return handle.require(MQOO_OUTPUT, "MQOO_OUTPUT", Reason::not_open_for_output)
        .and_then([&] { return core.check_quiescing(options.has(MQPMO_FAIL_IF_QUIESCING)); })
        .and_then([&] { return handle.check_current(); })
        .and_then([&] { return check_descriptor(request.descriptor); })
        .and_then([&] { return handle.check_not_inhibited(MQIA_INHIBIT_PUT); })
        .and_then([&] { return check_length(core, *handle.target(), request.body.size()); })
        .and_then([&] {
            return check_queue_takes(*handle.target(), persistence_of(request.descriptor, handle));
        })
        .and_then([&] {
            return options.has(MQPMO_SYNCPOINT) ? connection.unit_of_work.check_room(core)
                                                : Outcome<void>{};
        });
}

void assign_identifiers(IdentifierSource& identifiers, PutOptions options, Descriptor& descriptor) {
    if (options.has(MQPMO_NEW_MSG_ID) || descriptor.message_id.is_none()) {
        descriptor.message_id = identifiers.next_message_id();
    }
    if (options.has(MQPMO_NEW_CORREL_ID)) {
        descriptor.correlation_id = {identifiers.next_message_id().bytes};
    }
    if (descriptor.group.flags == MQMF_NONE) {
        descriptor.group = {};
    } else if (descriptor.group.id.is_none()) {
        descriptor.group.id = {identifiers.next_message_id().bytes};
    }
}

/// Replaces every "as the default" with its value. The caller's own descriptor keeps them, so that
/// it can be used again on another queue.
Descriptor with_defaults(Descriptor descriptor, const ConnectionState& connection,
                         const Handle& handle) {
    descriptor.persistence = persistence_of(descriptor, handle);
    descriptor.backout_count = 0;
    if (descriptor.priority == MQPRI_PRIORITY_AS_Q_DEF) {
        descriptor.priority = handle.named()->definition.integer(MQIA_DEF_PRIORITY);
    }
    if (descriptor.ccsid == MQCCSI_Q_MGR || descriptor.ccsid == MQCCSI_INHERIT) {
        descriptor.ccsid = connection.ccsid();
    }
    if (descriptor.reply_queue_manager.empty()) {
        descriptor.reply_queue_manager = connection.core.name;
    }
    return descriptor;
}

store::Summary summarise(const Descriptor& descriptor, const Queue& queue, WallTime now) {
    // A FIFO queue takes every message at its default priority, so that none overtakes another.
    const std::int32_t priority = queue.definition.integer(MQIA_MSG_DELIVERY_SEQUENCE) == MQMDS_FIFO
                                      ? queue.definition.integer(MQIA_DEF_PRIORITY)
                                      : std::min(descriptor.priority, highest_priority);
    return {.message_id = descriptor.message_id,
            .correlation_id = descriptor.correlation_id,
            .expires_at = expiry_time(descriptor.expiry, now),
            .queue = queue.id,
            .priority = static_cast<std::uint8_t>(priority)};
}

SharedBytes stored_form(const Descriptor& descriptor) {
    // Room for the longest descriptor, so that encoding allocates once.
    constexpr std::size_t longest = 384;
    Bytes bytes;
    bytes.reserve(longest);
    message::encode(descriptor, bytes);
    return SharedBytes::copy_of(bytes);
}

Outcome<Admitted> admit(ConnectionState& connection, const Handle& handle, PutRequest& request) {
    Core& core = connection.core;
    const WallTime now = core.runtime.wall_time();
    return check_put(connection, handle, request)
        .and_then([&] { return apply_context(connection, handle, request, now); })
        .map([&] {
            assign_identifiers(*core.identifiers, request.options, request.descriptor);
            const Descriptor stored = with_defaults(request.descriptor, connection, handle);
            return Admitted{
                .queue = handle.target(),
                .is_in_syncpoint = request.options.has(MQPMO_SYNCPOINT),
                .summary = summarise(stored, *handle.target(), now),
                .durability = stored.persistence == Persistence::persistent
                                  ? store::Durability::persistent
                                  : store::Durability::transient,
                .content = {.header = stored_form(stored), .body = std::move(request.body)},
                .answer = {.descriptor = request.descriptor,
                           .resolved = resolved_name(core, handle),
                           .warning = stored.priority > highest_priority
                                          ? Reason::priority_exceeds_maximum
                                          : Reason::none},
            };
        });
}

void finish_put(Call<Accepted>& call, Admitted& put, const Outcome<const store::Message*>& staged) {
    if (!staged) {
        --put.queue->depth;
        --put.queue->uncommitted;
        call.answer(failure_of(staged));
    } else if (put.is_in_syncpoint) {
        call.connection().unit_of_work.add_put(std::move(put.queue), **staged);
        call.answer(put.answer);
    } else {
        Core& core = call.core();
        UnitOfWork alone;
        alone.add_put(std::move(put.queue), **staged);
        alone.commit(core, call.answer_later(put.answer));
    }
}

void carry_out(Call<Accepted> call, Outcome<Admitted> admitted) {
    if (!admitted) {
        call.answer(failure_of(admitted));
        return;
    }
    // The put holds its place while it waits for the store, and keeps the queue from being deleted.
    ++admitted->queue->depth;
    ++admitted->queue->uncommitted;
    store::Store& store = call.core().store;
    const store::Summary summary = admitted->summary;
    const store::Durability durability = admitted->durability;
    store::Content content = std::move(admitted->content);
    store.stage(summary, durability, std::move(content),
                [call = std::move(call),
                 put = std::move(*admitted)](const Outcome<const store::Message*>& staged) mutable {
                    finish_put(call, put, staged);
                });
}

OpenOptions implied_open_options(PutOptions options) {
    // MQPUT1 opens for whatever the put asks to do with context.
    return {MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT |
            (options.has(MQPMO_ALTERNATE_USER_AUTHORITY) ? MQOO_ALTERNATE_USER_AUTHORITY : 0)};
}

}  // namespace

void put_message(Call<Accepted> call, HandleId handle, PutRequest request) {
    ConnectionState& connection = call.connection();
    auto admitted = connection.handles.find(handle).and_then([&](const Handle* found) {
        return check_options(request.options).and_then([&]() -> Outcome<Admitted> {
            if (request.options.has(MQPMO_ALTERNATE_USER_AUTHORITY)) {
                return refuse(Reason::options_error,
                              "MQPMO_ALTERNATE_USER_AUTHORITY is for MQPUT1; MQOPEN has its own");
            }
            return admit(connection, *found, request);
        });
    });
    carry_out(std::move(call), std::move(admitted));
}

void put_one_message(Call<Accepted> call, const ObjectReference& object, PutRequest request) {
    ConnectionState& connection = call.connection();
    auto admitted =
        check_options(request.options)
            .and_then([&]() -> Outcome<std::unique_ptr<Handle>> {
                if (object.type != MQOT_Q && object.type != MQOT_TOPIC) {
                    return refuse(Reason::object_type_error, "MQPUT1 needs a queue or a topic");
                }
                return make_handle(connection, object, implied_open_options(request.options),
                                   Models::refused);
            })
            .and_then([&](const std::unique_ptr<Handle>& handle) {
                return admit(connection, *handle, request);
            });
    carry_out(std::move(call), std::move(admitted));
}

}  // namespace quoin::engine
