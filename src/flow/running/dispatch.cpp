#include "flow/running/dispatch.hpp"

#include <algorithm>
#include <array>

#include "base/escaping.hpp"

namespace quoin::flow {
namespace {

/// Any put would be refused for these.
constexpr std::array queue_manager_troubles{
    MQRC_CONNECTION_BROKEN,     MQRC_CONNECTION_QUIESCING, MQRC_CONNECTION_STOPPING,
    MQRC_Q_MGR_QUIESCING,       MQRC_Q_MGR_STOPPING,       MQRC_BACKED_OUT,
    MQRC_Q_SPACE_NOT_AVAILABLE, MQRC_RESOURCE_PROBLEM,     MQRC_STORAGE_NOT_AVAILABLE,
    MQRC_STORAGE_MEDIUM_FULL,   MQRC_HCONN_ERROR};

/// Any put to the same place would be.
constexpr std::array destination_troubles{MQRC_Q_FULL,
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
                                          MQRC_CLUSTER_RESOLUTION_ERROR,
                                          MQRC_PUBLICATION_FAILURE,
                                          MQRC_NO_DESTINATIONS_AVAILABLE};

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

Message with_cause(Message message, const Flow& flow, const Failure& failure) {
    constexpr std::size_t longest_cause = 2000;
    message.properties.set("FlowName", flow.name);
    message.properties.set("FlowStep", failure.step);
    message.properties.set(
        "FlowError",
        escaped(std::string_view{failure.what()}.substr(0, longest_cause), Layout::one_line));
    return message;
}

}  // namespace

void dispatch(Link& link, const Put& put) {
    put_packed(link, put, put.message.pack());
}

void dispatch(Link& link, const Publication& publication) {
    judging_refusal(publication.is_chosen_by_flow, [&] { link.publish(publication); });
}

void dispatch(Link& link, const Pause& pause, const Round& round, State state) {
    for (std::size_t index = 0; index < pause.legs.size(); ++index) {
        const Leg& leg = pause.legs[index];
        kit::Message request = leg.request.message.pack();
        std::ranges::copy(round.identifier(index), request.descriptor.MsgId);
        std::ranges::copy(round.identifier(index), request.descriptor.CorrelId);
        put_packed(link, leg.request, std::move(request));
        state.returns.push_back({leg.name, leg.is_repeated});
    }
    put_packed(link, {pause.junction->state_queue}, state.encode(round));
}

void dispatch_error(Link& link, const Flow& flow, const Message& message, const Failure& failure) {
    const auto put = [&](std::initializer_list<MQLONG> excuses, const kit::Message& whole) {
        const auto put_as = [&](bool keeps_context) {
            return put_unless(excuses, link,
                              {.queue = flow.error_queue, .keeps_context = keeps_context}, whole);
        };
        try {
            return put_as(true);
        } catch (const Refused& refusal) {
            if (refusal.reason != MQRC_NOT_AUTHORIZED) {
                throw;
            }
            return put_as(false);
        }
    };
    // If there is no room for the cause, the log still has it.
    if (!put({MQRC_MSG_TOO_BIG_FOR_Q, MQRC_MSG_TOO_BIG_FOR_Q_MGR, MQRC_DATA_LENGTH_ERROR,
              MQRC_PROPERTIES_TOO_BIG, MQRC_RFH_ERROR, MQRC_RFH_FORMAT_ERROR},
             with_cause(message, flow, failure).pack())) {
        put({}, message.pack());
    }
}

}  // namespace quoin::flow
