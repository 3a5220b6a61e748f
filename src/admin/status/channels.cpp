// DISPLAY CHSTATUS. Each client's socket is an instance of its channel.
#include <algorithm>
#include <iterator>
#include <map>
#include <string>

#include <cmqcfc.h>
#include <cmqxc.h>

#include "admin/status/channel_fields.hpp"
#include "admin/status/records.hpp"
#include "channel/roster.hpp"

namespace quoin::admin::status {
namespace {

using channel::ApplicationStatus;
using channel::SocketStatus;
using objects::Definition;
using objects::Family;

std::int32_t substate_of(const SocketStatus& socket) {
    if (socket.terms.conversations > 1 || socket.applications.empty() ||
        !socket.applications.front().call) {
        return MQCHSSTATE_RECEIVING;  // A shared socket is always being read.
    }
    const auto call = socket.applications.front().call;
    if (call == wire::SegmentType::get) {
        return MQCHSSTATE_IN_MQGET;
    }
    return call == wire::SegmentType::put ? MQCHSSTATE_IN_MQPUT : MQCHSSTATE_IN_MQI_CALL;
}

/// A star if its conversations differ.
std::string user_of(const SocketStatus& socket) {
    if (socket.applications.empty()) {
        return std::string{socket.user.view()};
    }
    const std::string& first = socket.applications.front().user;
    const auto is_first = [&](const ApplicationStatus& each) { return each.user == first; };
    return std::ranges::all_of(socket.applications, is_first) ? first : "*";
}

void set_traffic(Definition& record, const SocketStatus& socket) {
    const channel::SocketTraffic& traffic = socket.traffic;
    record.set(MQIACH_BUFFERS_RCVD, wrapped(traffic.segments_received));
    record.set(MQIACH_BUFFERS_SENT, wrapped(traffic.writes));
    record.set(MQIACH_BYTES_RCVD, wrapped(traffic.bytes_received));
    record.set(MQIACH_BYTES_SENT, wrapped(traffic.bytes_sent));
    record.set(MQIACH_MSGS, wrapped(traffic.calls));
    set_moment(record, MQCACH_CHANNEL_START_DATE, MQCACH_CHANNEL_START_TIME, socket.started);
    set_moment(record, MQCACH_LAST_MSG_DATE, MQCACH_LAST_MSG_TIME, socket.last_call);
}

void set_terms(Definition& record, const SocketStatus& socket) {
    const wire::InitialData& terms = socket.terms;
    set_common_terms(record, terms);
    record.set(MQIACH_MAX_SHARING_CONVS, capped(terms.conversations));
    record.set(MQIACH_CURRENT_SHARING_CONVS,
               terms.conversations == 0 ? 0 : capped(std::ssize(socket.applications)));
}

Definition record_of(const Context& context, const SocketStatus& socket) {
    Definition record = idle_record(context, socket.terms.channel.view());
    // A channel of another type may have taken the name of one that was deleted.
    record.set(MQIACH_CHANNEL_TYPE, MQCHT_SVRCONN);
    record.set(MQIACH_CHANNEL_STATUS, socket.is_stopping ? MQCHS_STOPPING : MQCHS_RUNNING);
    record.set(MQIACH_STOP_REQUESTED,
               socket.is_stopping ? MQCHSR_STOP_REQUESTED : MQCHSR_STOP_NOT_REQUESTED);
    record.set(MQIACH_MCA_STATUS, MQMCAS_RUNNING);
    record.set(MQIACH_CHANNEL_SUBSTATE, substate_of(socket));
    record.set(MQCACH_CONNECTION_NAME, std::string{socket.host()});
    record.set(MQCACH_LOCAL_ADDRESS, socket.peer.local_address);
    record.set(MQCACH_MCA_USER_ID, user_of(socket));
    if (!socket.applications.empty()) {
        record.set(MQCACH_REMOTE_APPL_TAG,
                   std::string{socket.applications.front().connection.application.view()});
    }
    set_traffic(record, socket);
    set_terms(record, socket);
    set_compression(record, socket.compression);
    if (socket.peer.tls) {
        set_encryption(record, *socket.peer.tls);
    }
    return record;
}

/// In order of name, and with a record for each stopped channel that has none. A channel is not
/// shown as stopped until its last instance has gone.
Records with_stopped(Records instances, const Context& context, std::string_view pattern) {
    std::map<ChannelName, Records> by_channel;
    for (Definition& instance : instances) {
        by_channel[ChannelName{instance.name()}].push_back(std::move(instance));
    }
    for (const Definition& saved : context.queue_manager.describe_all(Family::channel_status, {})) {
        if (matches(pattern, saved.name())) {
            by_channel.try_emplace(ChannelName{saved.name()},
                                   Records{idle_record(context, saved.name())});
        }
    }
    Records found;
    for (auto& [name, records] : by_channel) {
        std::ranges::move(records, std::back_inserter(found));
    }
    return found;
}

}  // namespace

Records current_channels(const Context& context, std::string_view pattern) {
    Records instances = current_message_channels(context, pattern);
    for (const SocketStatus& socket : sockets(context)) {
        if (!socket.is_local() && matches(pattern, socket.terms.channel.view())) {
            instances.push_back(record_of(context, socket));
        }
    }
    return with_stopped(std::move(instances), context, pattern);
}

Records saved_channels(const Context& context, std::string_view pattern) {
    Records found = with_stopped(saved_message_channels(context, pattern), context, pattern);
    for (Definition& record : found) {
        record.set(MQIACH_CHANNEL_INSTANCE_TYPE, MQOT_SAVED_CHANNEL);
    }
    return found;
}

}  // namespace quoin::admin::status
