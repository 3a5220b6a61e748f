#include "engine/admission.hpp"

#include <algorithm>
#include <utility>

#include "engine/descriptor_rules.hpp"
#include "engine/events/events.hpp"
#include "engine/opening.hpp"
#include "engine/put_rules.hpp"
#include "engine/resolution.hpp"
#include "engine/topics/forwarding.hpp"
#include "engine/topics/publishing.hpp"
#include "engine/transit/envelope.hpp"
#include "engine/vouchers.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using message::Persistence;

/// As good as for ever, and the time that it leads to can still be counted.
constexpr std::chrono::milliseconds longest_delay = std::chrono::years{10'000};

/// Defaults come from the queue that was named, even if that is an alias.
std::int32_t default_of(const Core& core, const Handle& handle, objects::Selector of_queue,
                        objects::Selector of_topic) {
    return handle.named() ? handle.named()->definition.integer(of_queue)
                          : topic_attribute(core, handle, of_topic);
}

/// A later arrival could not keep a group whole, nor tell which retained publication is the last.
Outcome<void> check_delay(const Handle& handle, const PutRequest& request) {
    if (request.delay.count() <= 0) {
        return {};
    }
    if (request.descriptor.group.flags != MQMF_NONE || request.options.has(MQPMO_RETAIN)) {
        return refuse(
            Reason::options_error,
            "a message with a delivery delay cannot be retained, segmented or in a group");
    }
    return check_delay_within(expiry_cap_of(handle), request.delay);
}

Outcome<void> check_put(const ConnectionState& connection, const Handle& handle,
                        const PutRequest& request) {
    const PutOptions options = request.options;
    return handle.require(MQOO_OUTPUT, "MQOO_OUTPUT", Reason::not_open_for_output)
        .and_then([&] { return connection.check_quiescing(options.has(MQPMO_FAIL_IF_QUIESCING)); })
        .and_then([&] { return handle.check_current(); })
        .and_then([&] { return check_descriptor(request.descriptor); })
        .and_then([&] { return check_own_envelope(handle, request.descriptor, request.body); })
        .and_then([&] { return check_delay(handle, request); })
        .and_then([&] {
            return handle.check_not_inhibited(MQIA_INHIBIT_PUT)
                .or_else([&](const Refusal& refusal) {
                    connection.core.events->note_inhibited(connection.application, handle,
                                                           refusal.reason);
                });
        })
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
    resolve_reply_queue(connection.core, descriptor);
    if (handle.named() != handle.target() || !handle.waypoints().empty()) {
        descriptor.expiry = capped(descriptor.expiry, expiry_cap_of(handle));
    }
    return descriptor;
}

AccountingToken voucher_for(const ConnectionState& connection, PutOptions options) {
    const security::Identity& sender = connection.application.identity;
    const bool is_borrowed = options.has(MQPMO_PASS_IDENTITY_CONTEXT | MQPMO_PASS_ALL_CONTEXT |
                                         MQPMO_SET_IDENTITY_CONTEXT | MQPMO_SET_ALL_CONTEXT);
    return connection.core.vouchers->issue({sender.user, sender.is_administrator, !is_borrowed});
}

/// Works out how the message will lie on its queue, and holds room for that.
Outcome<Admitted> plan(Staging& staging, const ConnectionState& connection, const Handle& handle,
                       PutRequest& request, PropertyCheck& properties) {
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
    if (request.delay.count() > 0) {
        staging.delay_until(staging.now() + std::min(request.delay, longest_delay));
    } else if (handle.target() && handle.target()->is_command_queue) {
        staging.set_voucher(voucher_for(connection, request.options));
    }
    return place_in_group(given, length, manner.is_logical, handle.put_progress, *core.identifiers)
        .and_then([&](const message::GroupPosition& position) {
            stored.group = given.group = position;
            return properties.run(core, stored, request.body.view());
        })
        .and_then([&] { return handle.put_progress.check(manner); })
        .and_then([&](Reason about_group) {
            warning =
                stored.priority > highest_priority ? Reason::priority_exceeds_maximum : about_group;
            // This is how a dead letter from another member is tried again.
            if (stored.format == PublicationHeader::format && takes_forwarded(handle) &&
                request.delay.count() <= 0) {
                return publish_forwarded(
                    staging, stored, request.body,
                    manner.is_in_syncpoint ? &connection.unit_of_work : nullptr);
            }
            if (!handle.publisher) {
                return staging.add(handle, stored, std::move(request.body));
            }
            return add_publication(staging, connection, handle, stored, request)
                .map([&](Reason about_copies) { warning = std::max(warning, about_copies); });
        })
        .map([&] {
            return Admitted{manner, length,
                            Accepted{given, resolved_name(core, handle, request.options), warning}};
        });
}

}  // namespace

Outcome<Admitted> admit(Staging& staging, const ConnectionState& connection, const Handle& handle,
                        PutRequest& request, PropertyCheck& properties) {
    Outcome<Admitted> admitted =
        check_put(connection, handle, request)
            .and_then([&] { return apply_context(connection, handle, request, staging.now()); })
            .and_then([&] { return plan(staging, connection, handle, request, properties); });
    // A voucher that a refusal has left unused is not for a report or a later destination.
    staging.set_voucher({});
    return admitted;
}

}  // namespace quoin::engine
