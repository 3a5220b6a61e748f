#include "engine/transit/delivering.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/authority/checks.hpp"
#include "engine/clustering/post.hpp"
#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/events/events.hpp"
#include "engine/opening.hpp"
#include "engine/property_rules.hpp"
#include "engine/put_rules.hpp"
#include "engine/reports.hpp"
#include "engine/topics/forwarding.hpp"
#include "engine/topics/publishing.hpp"
#include "engine/vouchers.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using message::GroupPosition;
using message::Persistence;

/// Events tell of what a channel is refused, though it is a part of the queue manager.
Application as_reported(Application channel) {
    channel.is_internal = false;
    return channel;
}

/// A member that names no queue manager has chosen the instance here, but would have been content
/// with another. It may not have heard yet that this one has been disabled or deleted.
Outcome<std::unique_ptr<Handle>> open_as_addressed(Core& core, const Arrival& arrival) {
    const QueueName& queue = arrival.message.queue;
    const bool is_free = arrival.provenance && arrival.message.queue_manager.empty();
    auto handle = open_for_own_put_or_publication(
        core, queue, is_free ? core.name : arrival.message.queue_manager);
    if (is_free && (!handle || !(*handle)->check_not_inhibited(MQIA_INHIBIT_PUT))) {
        if (auto other = open_for_own_put_or_publication(core, queue); other && (*other)->course) {
            (*other)->course->is_passed_on = true;
            return other;
        }
    }
    return handle;
}

Outcome<std::unique_ptr<Handle>> open_destination(const ConnectionState& connection,
                                                  const Arrival& arrival) {
    Core& core = connection.core;
    const auto& [queue, queue_manager, descriptor, data] = arrival.message;
    const Destination destination{queue, queue_manager};
    // A repository's letter is no user's.
    const UserName* context_user = arrival.checks_context_user && queue.view() != letter_queue_name
                                       ? &descriptor.identity.user
                                       : nullptr;
    Outcome<std::unique_ptr<Handle>> handle =
        authorize_arrival(connection, destination, context_user).and_then([&] {
            return open_as_addressed(core, arrival);
        });
    if (!handle) {
        core.events->note_refused_open(as_reported(connection.application),
                                       {.name = queue, .queue_manager = queue_manager},
                                       {MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT}, handle.error().reason);
    } else if (auto allowed = (*handle)->check_not_inhibited(MQIA_INHIBIT_PUT); !allowed) {
        core.events->note_inhibited(as_reported(connection.application), **handle,
                                    allowed.error().reason);
        return failure_of(allowed);
    } else if ((*handle)->course) {
        (*handle)->course->has_arrived = arrival.provenance != nullptr;
    }
    return handle;
}

Outcome<GroupPosition> place_of(Core& core, const Arrival& arrival) {
    const Descriptor& descriptor = arrival.message.descriptor;
    if (descriptor.group.flags == MQMF_NONE) {
        return descriptor.group;
    }
    return place_in_group(descriptor, arrival.message.data.size(), false, {}, *core.identifiers);
}

/// Only an MQXQH that an application wrote for itself can have any "as the default" left.
Descriptor with_defaults(Descriptor descriptor, const Core& core, const Handle& handle) {
    const objects::Definition& first = handle.named()->definition;
    if (descriptor.persistence == Persistence::as_queue_default) {
        descriptor.persistence = Persistence{first.integer(MQIA_DEF_PERSISTENCE)};
    }
    if (descriptor.priority == MQPRI_PRIORITY_AS_Q_DEF) {
        descriptor.priority = first.integer(MQIA_DEF_PRIORITY);
    }
    if (descriptor.ccsid == MQCCSI_Q_MGR) {
        descriptor.ccsid = core.attribute(MQIA_CODED_CHAR_SET_ID);
    }
    descriptor.expiry = capped(descriptor.expiry, expiry_cap_of(handle));
    return descriptor;
}

Outcome<void> add_arrival(Staging& staging, const ConnectionState& connection, const Handle& handle,
                          const Arrival& arrival) {
    Core& core = connection.core;
    const SharedBytes& data = arrival.message.data;
    if (handle.target() && handle.target()->name() == letter_queue_name) {
        return add_letter(staging, arrival);
    }
    Descriptor stored = with_defaults(arrival.message.descriptor, core, handle);
    if (handle.target() && handle.target()->is_command_queue) {
        staging.set_voucher(core.vouchers->issue(
            {.user = connection.application.identity.user, .is_channel = true}));
    }
    return check_storable(arrival.message.descriptor)
        .and_then([&] { return place_of(core, arrival); })
        .and_then([&](const GroupPosition& place) {
            stored.group = place;
            // What only passes through is not this queue manager's to judge.
            return handle.remote ? Outcome<void>{} : PropertyCheck{}.run(core, stored, data.view());
        })
        .and_then([&] {
            if (takes_forwarded(handle) &&
                (arrival.provenance || stored.format == PublicationHeader::format)) {
                const Outcome<void> published =
                    publish_forwarded(staging, stored, data,
                                      arrival.is_in_syncpoint ? &connection.unit_of_work : nullptr);
                return published ? published : drop_if_unshared(core, published.error());
            }
            return handle.publisher ? add_own_publication(staging, handle, stored, data)
                                    : staging.add(handle, stored, data);
        });
}

/// It may be the descriptor that was at fault, and the dead-letter queue must take it even so.
Descriptor repaired(Core& core, const Arrival& arrival) {
    Descriptor descriptor = arrival.message.descriptor;
    descriptor.priority = std::max(descriptor.priority, 0);
    if (descriptor.persistence != Persistence::not_persistent) {
        descriptor.persistence = Persistence::persistent;
    }
    if (!is_valid_expiry(descriptor.expiry)) {
        descriptor.expiry = MQEI_UNLIMITED;
    }
    descriptor.group = place_of(core, arrival).value_or(GroupPosition{});
    return descriptor;
}

/// Whether its report, which may be all that is left of it, must not be dropped as well.
bool is_to_be_returned(const Descriptor& descriptor) {
    return asks_for(Report::exception, descriptor) &&
           (descriptor.report & MQRO_PASS_DISCARD_AND_EXPIRY) == 0;
}

/// Reports are put with the authority that the message itself was.
std::unique_ptr<Staging> staging_for(const ConnectionState& connection, const Arrival& arrival) {
    auto staging = std::make_unique<Staging>(connection.core);
    staging->set_sender(arrival.checks_context_user ? nullptr : &connection.application.identity);
    staging->follow(connection.unit_of_work);
    return staging;
}

void carry_out(Call<void> call, std::unique_ptr<Staging> staging, Outcome<void> added,
               bool is_in_syncpoint) {
    if (added && is_in_syncpoint) {
        added = call.connection().check_room(staging->count(), {.is_in_syncpoint = true});
    }
    if (!added) {
        staging.reset();
        call.answer(std::move(added));
        return;
    }
    Staging::stage(std::move(staging),
                   [call = std::move(call), is_in_syncpoint](Outcome<UnitOfWork> staged) mutable {
                       if (!staged) {
                           call.answer(failure_of(staged));
                       } else if (is_in_syncpoint) {
                           call.connection().unit_of_work.absorb(*staged);
                           call.answer({});
                       } else {
                           Core& core = call.core();
                           staged->commit(core, call.answer_later({}));
                       }
                   });
}

}  // namespace

void deliver_arrival(Call<void> call, const Arrival& arrival) {
    const ConnectionState& connection = call.connection();
    std::unique_ptr<Staging> staging = staging_for(connection, arrival);
    Outcome<void> added = open_destination(connection, arrival).and_then([&](const auto& handle) {
        return add_arrival(*staging, connection, *handle, arrival);
    });
    carry_out(std::move(call), std::move(staging), std::move(added), arrival.is_in_syncpoint);
}

void give_up_on_arrival(Call<void> call, const Arrival& arrival, Reason reason) {
    const ConnectionState& connection = call.connection();
    Core& core = connection.core;
    // There will be room for it, and the repository would not miss it until the next one came.
    if (arrival.provenance && arrival.message.queue.view() == letter_queue_name &&
        (reason == Reason::q_space_not_available || reason == Reason::q_full)) {
        call.answer(refuse(reason, "a repository's message waits at its sender for room"));
        return;
    }
    const Descriptor descriptor = repaired(core, arrival);
    std::unique_ptr<Staging> staging = staging_for(connection, arrival);
    const Outcome<void> allowed =
        asks_for_discard(descriptor)
            ? Outcome<void>{}
            : authorize_arrival(connection, {dead_letter_queue_of(core), {}}, nullptr);
    Outcome<void> added = allowed.and_then([&] {
        return add_undeliverable(*staging,
                                 {arrival.message.queue, arrival.message.queue_manager, reason},
                                 descriptor, arrival.message.data);
    });
    if (added && arrival.is_in_syncpoint && staging->count() == 0 &&
        is_to_be_returned(descriptor)) {
        added =
            refuse(reason,
                   "it asks to be discarded with an exception report, and that can reach neither "
                   "its ReplyToQ nor a dead-letter queue");
    }
    carry_out(std::move(call), std::move(staging), std::move(added), arrival.is_in_syncpoint);
}

}  // namespace quoin::engine
