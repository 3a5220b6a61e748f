#include "engine/putting.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/descriptor_rules.hpp"
#include "engine/opening.hpp"
#include "engine/option_rules.hpp"
#include "engine/segmenting.hpp"
#include "engine/triggering.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using message::Persistence;

/// A put that has passed every check, and needs only room in the store.
struct Admitted {
    QueueReference queue;
    GroupProgress::Manner manner;
    /// As it would be stored in one piece.
    Descriptor descriptor;
    Segments segments;
    WallTime time;
    Accepted answer;
};

Outcome<void> check_queue_takes(const Queue& queue, std::size_t count, bool is_persistent) {
    if (is_persistent && is_temporary(queue.definition)) {
        return refuse(Reason::persistent_not_allowed,
                      fmt::format("{} is a temporary dynamic queue, which does not outlive a "
                                  "restart; use a model with DEFTYPE(PERMDYN)",
                                  queue.name()));
    }
    const std::int32_t limit = queue.definition.integer(MQIA_MAX_Q_DEPTH);
    if (std::cmp_greater(static_cast<std::size_t>(queue.depth) + count, limit)) {
        return refuse(Reason::q_full, fmt::format("{} holds {} messages, and {} more would pass "
                                                  "MAXDEPTH({}); get some, or raise it with {}",
                                                  queue.name(), queue.depth, count, limit,
                                                  queue.alter_command("MAXDEPTH(n)")));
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
        .and_then([&]() -> Outcome<void> {
            if (options.has(MQPMO_LOGICAL_ORDER) && request.descriptor_version < MQMD_VERSION_2) {
                return refuse(Reason::wrong_md_version,
                              "MQPMO_LOGICAL_ORDER needs a version 2 MQMD");
            }
            return {};
        });
}

void assign_identifiers(IdentifierSource& identifiers, PutOptions options, Descriptor& descriptor) {
    if (options.has(MQPMO_NEW_MSG_ID) || descriptor.message_id.is_none()) {
        descriptor.message_id = identifiers.next_message_id();
    }
    if (options.has(MQPMO_NEW_CORREL_ID)) {
        descriptor.correlation_id = {identifiers.next_message_id().bytes};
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

/// Works out how the message will lie on its queue, and whether there is room for that.
Outcome<Admitted> plan(ConnectionState& connection, const Handle& handle, PutRequest& request,
                       WallTime now) {
    Core& core = connection.core;
    Descriptor& given = request.descriptor;
    assign_identifiers(*core.identifiers, request.options, given);
    Descriptor stored = with_defaults(given, connection, handle);
    const GroupProgress::Manner manner{
        .is_logical = request.options.has(MQPMO_LOGICAL_ORDER),
        .is_in_syncpoint = request.options.has(MQPMO_SYNCPOINT),
        .is_persistent = stored.persistence == Persistence::persistent};
    Reason warning = Reason::none;
    return place_in_group(given, request.body.size(), manner.is_logical, handle.put_progress,
                          *core.identifiers)
        .and_then([&](const message::GroupPosition& position) {
            stored.group = given.group = position;
            return handle.put_progress.check(manner);
        })
        .and_then([&](Reason about_group) {
            warning =
                stored.priority > highest_priority ? Reason::priority_exceeds_maximum : about_group;
            return Segments::cut(core, *handle.target(), stored, std::move(request.body));
        })
        .and_then([&](Segments segments) {
            const std::size_t count = segments.count();
            return check_queue_takes(*handle.target(), count, manner.is_persistent)
                .and_then([&] { return connection.unit_of_work.check_room(core, count, manner); })
                .map([&] {
                    return Admitted{handle.target(),
                                    manner,
                                    stored,
                                    std::move(segments),
                                    now,
                                    Accepted{given, resolved_name(core, handle), warning}};
                });
        });
}

Outcome<Admitted> admit(ConnectionState& connection, const Handle& handle, PutRequest& request) {
    const WallTime now = connection.core.runtime.wall_time();
    return check_put(connection, handle, request)
        .and_then([&] { return apply_context(connection, handle, request, now); })
        .and_then([&] { return plan(connection, handle, request, now); });
}

/// Hands an admitted put's segments to the store one by one. They join a unit of work only once all
/// are staged, so neither a full disk nor a crash leaves some of them behind.
class Put {
public:
    /// `progress` is the handle's, which stays while its call lasts. An MQPUT1 has none.
    static void carry_out(Call<Accepted> call, Outcome<Admitted> admitted,
                          GroupProgress* progress) {
        if (admitted) {
            stage_next(std::make_unique<Put>(std::move(call), std::move(*admitted), progress));
        } else {
            call.answer(failure_of(admitted));
        }
    }

    Put(Call<Accepted> call, Admitted put, GroupProgress* progress)
        : call_(std::move(call)), put_(std::move(put)), progress_(progress) {
        // It holds its place while it waits for the store, and keeps the queue from being deleted.
        count_unstaged(+1);
    }

private:
    static void stage_next(std::unique_ptr<Put> self) {
        const Admitted& put = self->put_;
        const Descriptor descriptor = put.segments.descriptor(put.descriptor, self->staged_count_);
        store::Summary summary = summarise(descriptor, *put.queue, put.time);
        store::Content content{stored_form(descriptor), put.segments.body(self->staged_count_)};
        const auto durability =
            put.manner.is_persistent ? store::Durability::persistent : store::Durability::transient;
        store::Store& store = self->call_.core().store;
        store.stage(std::move(summary), durability, std::move(content),
                    [self = std::move(self)](const Outcome<const store::Message*>& staged) mutable {
                        if (!staged) {
                            self->abandon(staged.error());
                        } else if (self->add(**staged)) {
                            self->finish();
                        } else {
                            stage_next(std::move(self));
                        }
                    });
    }

    void count_unstaged(std::int32_t sign) const {
        const auto count = static_cast<std::int32_t>(put_.segments.count() - staged_count_);
        put_.queue->depth += sign * count;
        put_.queue->uncommitted += sign * count;
    }

    /// Says whether that was the last.
    bool add(const store::Message& segment) {
        staged_.add_put(put_.queue, segment);
        if (std::optional<Trigger> trigger = trigger_for_put(call_.core(), *put_.queue, segment)) {
            staged_.add_trigger(std::move(*trigger));
        }
        return ++staged_count_ == put_.segments.count();
    }

    void abandon(const Refusal& refusal) {
        count_unstaged(-1);
        Core& core = call_.core();
        staged_.back_out(core, call_.answer_later(tl::unexpected{refusal}));
    }

    void finish() {
        if (progress_ != nullptr) {
            progress_->pass(put_.descriptor.group, put_.segments.whole_length(), put_.manner);
        }
        if (put_.manner.is_in_syncpoint) {
            call_.connection().unit_of_work.absorb(staged_);
            call_.answer(put_.answer);
        } else {
            Core& core = call_.core();
            staged_.commit(core, call_.answer_later(put_.answer));
        }
    }

    Call<Accepted> call_;
    Admitted put_;
    GroupProgress* progress_;
    UnitOfWork staged_;
    std::size_t staged_count_ = 0;
};

OpenOptions implied_open_options(PutOptions options) {
    // MQPUT1 opens for whatever the put asks to do with context.
    return {MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT |
            (options.has(MQPMO_ALTERNATE_USER_AUTHORITY) ? MQOO_ALTERNATE_USER_AUTHORITY : 0)};
}

}  // namespace

store::Summary summarise(const Descriptor& descriptor, const Queue& queue, WallTime now) {
    // A FIFO queue takes every message at its default priority, so that none overtakes another.
    const std::int32_t priority = queue.definition.integer(MQIA_MSG_DELIVERY_SEQUENCE) == MQMDS_FIFO
                                      ? queue.definition.integer(MQIA_DEF_PRIORITY)
                                      : std::min(descriptor.priority, highest_priority);
    const message::GroupPosition& group = descriptor.group;
    return {.message_id = descriptor.message_id,
            .correlation_id = descriptor.correlation_id,
            .expires_at = expiry_time(descriptor.expiry, now),
            .queue = queue.id,
            .priority = static_cast<std::uint8_t>(priority),
            .grouping = group.flags == MQMF_NONE
                            ? nullptr
                            : std::make_unique<store::Grouping>(group.id, group.sequence_number,
                                                                group.offset, group.flags)};
}

SharedBytes stored_form(const Descriptor& descriptor) {
    // Room for the longest descriptor, so that encoding allocates once.
    constexpr std::size_t longest = 384;
    Bytes bytes;
    bytes.reserve(longest);
    message::encode(descriptor, bytes);
    return SharedBytes::copy_of(bytes);
}

void put_message(Call<Accepted> call, HandleId handle, PutRequest request) {
    ConnectionState& connection = call.connection();
    GroupProgress* progress = nullptr;
    auto admitted = connection.handles.find(handle).and_then([&](Handle* found) {
        progress = &found->put_progress;
        return check_options(request.options).and_then([&]() -> Outcome<Admitted> {
            if (request.options.has(MQPMO_ALTERNATE_USER_AUTHORITY)) {
                return refuse(Reason::options_error,
                              "MQPMO_ALTERNATE_USER_AUTHORITY is for MQPUT1; MQOPEN has its own");
            }
            return admit(connection, *found, request);
        });
    });
    Put::carry_out(std::move(call), std::move(admitted), progress);
}

void put_one_message(Call<Accepted> call, const ObjectReference& object, PutRequest request) {
    ConnectionState& connection = call.connection();
    auto admitted =
        check_options(request.options)
            .and_then([&]() -> Outcome<std::unique_ptr<Handle>> {
                if (request.options.has(MQPMO_LOGICAL_ORDER)) {
                    return refuse(Reason::options_error,
                                  "MQPMO_LOGICAL_ORDER needs a handle, which MQPUT1 does not keep");
                }
                if (object.type != MQOT_Q && object.type != MQOT_TOPIC) {
                    return refuse(Reason::object_type_error, "MQPUT1 needs a queue or a topic");
                }
                return make_handle(connection, object, implied_open_options(request.options),
                                   Models::refused);
            })
            .and_then([&](const std::unique_ptr<Handle>& handle) {
                return admit(connection, *handle, request);
            });
    Put::carry_out(std::move(call), std::move(admitted), nullptr);
}

}  // namespace quoin::engine
