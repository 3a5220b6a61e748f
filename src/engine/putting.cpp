#include "engine/putting.hpp"

#include <utility>

#include "engine/descriptor_rules.hpp"
#include "engine/opening.hpp"
#include "engine/option_rules.hpp"
#include "engine/property_rules.hpp"
#include "engine/staging.hpp"
#include "engine/topics/publishing.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using message::Persistence;

/// A put that has passed every check, and needs only room in the store.
struct Admitted {
    std::unique_ptr<Staging> staging;
    GroupProgress::Manner manner;
    std::size_t length = 0;
    Accepted answer;
};

/// Defaults come from the queue that was named, even if that is an alias.
std::int32_t default_of(const Core& core, const Handle& handle, objects::Selector of_queue,
                        objects::Selector of_topic) {
    return handle.named() ? handle.named()->definition.integer(of_queue)
                          : topic_attribute(core, handle, of_topic);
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
            if (options.has(MQPMO_RETAIN) && !handle.publisher) {
                return refuse(Reason::options_error, "MQPMO_RETAIN is for a topic, not a queue");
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
    if (descriptor.persistence == Persistence::as_queue_default) {
        descriptor.persistence = Persistence{
            default_of(connection.core, handle, MQIA_DEF_PERSISTENCE, MQIA_TOPIC_DEF_PERSISTENCE)};
    }
    descriptor.backout_count = 0;
    if (descriptor.priority == MQPRI_PRIORITY_AS_Q_DEF) {
        descriptor.priority =
            default_of(connection.core, handle, MQIA_DEF_PRIORITY, MQIA_DEF_PRIORITY);
    }
    if (descriptor.ccsid == MQCCSI_Q_MGR || descriptor.ccsid == MQCCSI_INHERIT) {
        descriptor.ccsid = connection.ccsid();
    }
    if (descriptor.reply_queue_manager.empty()) {
        descriptor.reply_queue_manager = connection.core.name;
    }
    return descriptor;
}

/// Works out how the message will lie on its queue, and holds room for that.
Outcome<Admitted> plan(ConnectionState& connection, const Handle& handle, PutRequest& request,
                       std::unique_ptr<Staging> staging) {
    Core& core = connection.core;
    Descriptor& given = request.descriptor;
    assign_identifiers(*core.identifiers, request.options, given);
    Descriptor stored = with_defaults(given, connection, handle);
    const GroupProgress::Manner manner{
        .is_logical = request.options.has(MQPMO_LOGICAL_ORDER),
        .is_in_syncpoint = request.options.has(MQPMO_SYNCPOINT),
        .is_persistent = stored.persistence == Persistence::persistent};
    const std::size_t length = request.body.size();
    Reason warning = Reason::none;
    return place_in_group(given, length, manner.is_logical, handle.put_progress, *core.identifiers)
        .and_then([&](const message::GroupPosition& position) {
            stored.group = given.group = position;
            return check_properties(core, stored, request.body.view());
        })
        .and_then([&] { return handle.put_progress.check(manner); })
        .and_then([&](Reason about_group) {
            warning =
                stored.priority > highest_priority ? Reason::priority_exceeds_maximum : about_group;
            if (!handle.publisher) {
                return staging->add(handle.target(), stored, std::move(request.body));
            }
            return add_publication(*staging, connection, handle, stored, request)
                .map([&](Reason about_copies) { warning = std::max(warning, about_copies); });
        })
        .and_then([&] {
            // Outside syncpoint, a publication's copies never need the connection's unit of work.
            return handle.publisher && !manner.is_in_syncpoint
                       ? Outcome<void>{}
                       : connection.unit_of_work.check_room(core, staging->count(), manner);
        })
        .map([&] {
            return Admitted{std::move(staging), manner, length,
                            Accepted{given, resolved_name(core, handle), warning}};
        });
}

Outcome<Admitted> admit(ConnectionState& connection, const Handle& handle, PutRequest& request) {
    auto staging = std::make_unique<Staging>(connection.core);
    return check_put(connection, handle, request)
        .and_then([&] { return apply_context(connection, handle, request, staging->now()); })
        .and_then([&] { return plan(connection, handle, request, std::move(staging)); });
}

/// `progress` is the handle's, which stays while its call lasts. An MQPUT1 has none.
void carry_out(Call<Accepted> call, Outcome<Admitted> admitted, GroupProgress* progress) {
    if (!admitted) {
        call.answer(failure_of(admitted));
        return;
    }
    std::unique_ptr<Staging> staging = std::move(admitted->staging);
    Staging::stage(std::move(staging), [call = std::move(call), put = std::move(*admitted),
                                        progress](Outcome<UnitOfWork> staged) mutable {
        if (!staged) {
            call.answer(failure_of(staged));
            return;
        }
        if (progress != nullptr) {
            progress->pass(put.answer.descriptor.group, put.length, put.manner);
        }
        conclude(std::move(call), *staged, put.manner.is_in_syncpoint, std::move(put.answer));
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
    carry_out(std::move(call), std::move(admitted), progress);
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
    carry_out(std::move(call), std::move(admitted), nullptr);
}

}  // namespace quoin::engine
