#include "flow/running/dispatch.hpp"

#include <algorithm>
#include <array>

#include "base/escaping.hpp"
#include "flow/addressing.hpp"

namespace quoin::flow {
namespace {

/// Any put would be refused for these.
constexpr std::array queue_manager_troubles{MQRC_CONNECTION_BROKEN,   MQRC_CONNECTION_QUIESCING,
                                            MQRC_CONNECTION_STOPPING, MQRC_Q_MGR_QUIESCING,
                                            MQRC_Q_MGR_STOPPING,      MQRC_BACKED_OUT,
                                            MQRC_RESOURCE_PROBLEM,    MQRC_STORAGE_NOT_AVAILABLE,
                                            MQRC_STORAGE_MEDIUM_FULL, MQRC_HCONN_ERROR};

/// Any put to the same place would be.
constexpr std::array destination_troubles{MQRC_Q_FULL,
                                          MQRC_Q_SPACE_NOT_AVAILABLE,
                                          MQRC_PUT_INHIBITED,
                                          MQRC_Q_DELETED,
                                          MQRC_OBJECT_CHANGED,
                                          MQRC_OBJECT_DAMAGED,
                                          MQRC_NOT_AUTHORIZED,
                                          MQRC_UNKNOWN_OBJECT_NAME,
                                          MQRC_UNKNOWN_ALIAS_BASE_Q,
                                          MQRC_UNKNOWN_REMOTE_Q_MGR,
                                          MQRC_UNKNOWN_XMIT_Q,
                                          MQRC_CLUSTER_PUT_INHIBITED,
                                          MQRC_CLUSTER_RESOLUTION_ERROR};

void judging_refusal(bool is_chosen_by_flow, const auto& send) {
    try {
        send();
    } catch (const Refused& refusal) {
        if (std::ranges::count(queue_manager_troubles, refusal.reason) > 0 ||
            (is_chosen_by_flow && std::ranges::count(destination_troubles, refusal.reason) > 0)) {
            throw;
        }
        throw Failure{Failure::Blame::flow, refusal.what()};
    }
}

/// Says whether it was put. Any other refusal than these is thrown.
bool put_unless(std::initializer_list<MQLONG> reasons, Link& link, const Put& address,
                const kit::Message& message) {
    try {
        link.put(address, message);
        return true;
    } catch (const Refused& refusal) {
        if (std::ranges::count(reasons, refusal.reason) == 0) {
            throw;
        }
        return false;
    }
}

void put_packed(Link& link, const Put& address, kit::Message message) {
    judging_refusal(address.choice == Put::Choice::by_flow, [&] {
        if (address.choice == Put::Choice::reply) {
            if (put_unless({MQRC_PERSISTENT_NOT_ALLOWED}, link, address, message)) {
                return;
            }
            // The caller waits on a temporary queue.
            message.descriptor.Persistence = MQPER_NOT_PERSISTENT;
        }
        link.put(address, message);
    });
}

/// It keeps its sender's context, if the flow has the authority.
bool put_aside_unless(std::initializer_list<MQLONG> reasons, Link& link, const std::string& queue,
                      const kit::Message& message) {
    try {
        return put_unless(reasons, link, {.queue = queue, .keeps_context = true}, message);
    } catch (const Refused& refusal) {
        if (refusal.reason != MQRC_NOT_AUTHORIZED) {
            throw;
        }
        return put_unless(reasons, link, {.queue = queue}, message);
    }
}

bool is_persistent(const Leg& leg) {
    return leg.request.message.descriptor.Persistence == MQPER_PERSISTENT;
}

/// It is to stay until somebody has looked at it, and that is no delivery.
Message as_evidence(const Message& message) {
    Message copy = message;
    copy.descriptor.Expiry = MQEI_UNLIMITED;
    drop_confirmations(copy, message);
    return copy;
}

Message with_cause(const Message& failed, const Flow& flow, const Failure& failure) {
    constexpr std::size_t longest_cause = 2000;
    Message message = as_evidence(failed);
    if (message.is_fragment()) {
        return message;  // If it grew, the offsets of the other segments would be wrong.
    }
    if (failed.descriptor.Expiry != MQEI_UNLIMITED) {
        message.properties.set("FlowExpiry", failed.descriptor.Expiry);
    }
    message.properties.set("FlowName", flow.name);
    message.properties.set("FlowStep", failure.step);
    message.properties.set(
        "FlowError",
        escaped(std::string_view{failure.what()}.substr(0, longest_cause), Layout::one_line));
    return message;
}

}  // namespace

void dispatch(Link& link, const Publication& publication) {
    judging_refusal(publication.is_chosen_by_flow, [&] { link.publish(publication); });
}

void Consignment::add(const Put& put) {
    parcels_.push_back({&put, put.message.pack()});
}

void Consignment::add(const Pause& pause, const Round& round, State state) {
    for (std::size_t index = 0; index < pause.legs.size(); ++index) {
        const Leg& leg = pause.legs[index];
        kit::Message request = leg.request.message.pack();
        std::ranges::copy(round.identifier(index), request.descriptor.MsgId);
        std::ranges::copy(round.identifier(index), request.descriptor.CorrelId);
        parcels_.push_back({&leg.request, std::move(request)});
        state.returns.push_back({leg.name, leg.is_repeated});
    }
    kit::Message stored = state.encode(round);
    if (std::ranges::any_of(pause.legs, is_persistent)) {
        stored.descriptor.Persistence = MQPER_PERSISTENT;
    }
    state_address_.queue = pause.junction->state_queue;
    parcels_.push_back({&state_address_, std::move(stored)});
}

void Consignment::send(Link& link) {
    send_singly(link, parcels_.size() > 1 ? link.put_together(parcels_, false) : 0);
}

void Consignment::send_and_commit(Link& link) {
    if (const std::size_t done = link.put_together(parcels_, true); done < parcels_.size()) {
        send_singly(link, done);
        link.commit();
    }
    parcels_.clear();
}

/// A put that was refused among others is made again alone, where its refusal can be judged.
void Consignment::send_singly(Link& link, std::size_t first) {
    for (Parcel& parcel : std::span{parcels_}.subspan(first)) {
        put_packed(link, *parcel.address, std::move(parcel.message));
    }
    parcels_.clear();
}

void dispatch_error(Link& link, const Flow& flow, const Message& message, const Failure& failure) {
    const auto put = [&](std::initializer_list<MQLONG> excuses, const kit::Message& whole) {
        return put_aside_unless(excuses, link, flow.error_queue, whole);
    };
    const std::initializer_list<MQLONG> too_much{MQRC_MSG_TOO_BIG_FOR_Q,
                                                 MQRC_MSG_TOO_BIG_FOR_Q_MGR,
                                                 MQRC_DATA_LENGTH_ERROR,
                                                 MQRC_PROPERTIES_TOO_BIG,
                                                 MQRC_RFH_ERROR,
                                                 MQRC_RFH_FORMAT_ERROR,
                                                 MQRC_SEGMENTATION_NOT_ALLOWED};
    kit::Message explained = with_cause(message, flow, failure).pack();
    if (put(too_much, explained)) {
        return;
    }
    // If there is no room for the cause, the log still has it.
    kit::Message bare = as_evidence(message).pack();
    if (put(too_much, bare)) {
        return;
    }
    explained.descriptor.MsgFlags |= MQMF_SEGMENTATION_ALLOWED;
    bare.descriptor.MsgFlags |= MQMF_SEGMENTATION_ALLOWED;
    if (!put(too_much, explained)) {
        put({}, bare);
    }
}

}  // namespace quoin::flow
