// DISPLAY CHSTATUS. Each socket is an instance of its channel.
#include <algorithm>
#include <iterator>
#include <map>
#include <string>

#include <cmqcfc.h>
#include <cmqxc.h>

#include "admin/status/records.hpp"
#include "channel/roster.hpp"
#include "trust/peer_name.hpp"

namespace quoin::admin::status {
namespace {

using channel::ApplicationStatus;
using channel::SocketStatus;
using objects::Definition;
using objects::Family;

/// IBM's counters start again after nine digits.
std::int32_t wrapped(std::int64_t count) {
    return static_cast<std::int32_t>(count % 1'000'000'000);
}

/// The table's defaults are those of a stopped channel.
Definition idle_record(const Context& context, std::string_view name) {
    Definition record{objects::Kind::channel_status, name};
    for (const objects::Selector pair :
         {MQIACH_COMPRESSION_RATE, MQIACH_COMPRESSION_TIME, MQIACH_EXIT_TIME_INDICATOR}) {
        record.set(pair, std::vector<std::int32_t>(2, MQMON_NOT_AVAILABLE));
    }
    for (const objects::Selector pair : {MQIACH_HDR_COMPRESSION, MQIACH_MSG_COMPRESSION}) {
        record.set(pair, std::vector<std::int32_t>(2, MQCOMPRESS_NONE));
    }
    // A channel can be deleted while it runs.
    const Definition* channel = context.queue_manager.stored(Family::channel, name);
    if (channel != nullptr && channel->kind() == objects::Kind::server_connection_channel) {
        set_monitoring(record, MQIA_MONITORING_CHANNEL, *channel, context);
    }
    return record;
}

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
    constexpr std::size_t product_letters = 4;
    const wire::InitialData& terms = socket.terms;
    const std::string product{terms.product.view()};
    record.set(MQCACH_REMOTE_PRODUCT, product.substr(0, product_letters));
    record.set(MQCACH_REMOTE_VERSION, product.substr(std::min(product_letters, product.size())));
    record.set(MQIACH_HB_INTERVAL, capped(terms.heartbeat_seconds));
    record.set(MQIACH_MAX_SHARING_CONVS, capped(terms.conversations));
    record.set(MQIACH_CURRENT_SHARING_CONVS,
               terms.conversations == 0 ? 0 : capped(std::ssize(socket.applications)));
}

void set_encryption(Definition& record, const trust::Handshake& tls) {
    record.set(MQIACH_SECURITY_PROTOCOL,
               tls.protocol.ends_with("1.3") ? MQSECPROT_TLSV13 : MQSECPROT_TLSV12);
    record.set(MQCACH_SSL_CIPHER_SPEC, std::string{tls.cipher});
    if (tls.peer) {
        record.set(MQCACH_SSL_CERT_ISSUER_NAME, trust::to_text(tls.peer->issuer));
        record.set(MQCACH_SSL_SHORT_PEER_NAME, "SERIALNUMBER=" + tls.peer->serial_number + "," +
                                                   trust::to_text(tls.peer->subject));
    }
}

Definition record_of(const Context& context, const SocketStatus& socket) {
    Definition record = idle_record(context, socket.terms.channel.view());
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
    if (socket.peer.tls) {
        set_encryption(record, *socket.peer.tls);
    }
    return record;
}

Records stopped_channels(const Context& context, std::string_view pattern) {
    Records found;
    for (const Definition& saved : context.queue_manager.describe_all(Family::channel_status, {})) {
        if (matches(pattern, saved.name())) {
            found.push_back(idle_record(context, saved.name()));
        }
    }
    return found;
}

}  // namespace

Records current_channels(const Context& context, std::string_view pattern) {
    std::map<ChannelName, Records> by_channel;
    for (const SocketStatus& socket : sockets(context)) {
        if (!socket.is_local() && matches(pattern, socket.terms.channel.view())) {
            by_channel[socket.terms.channel].push_back(record_of(context, socket));
        }
    }
    // A channel is not shown as stopped until its last instance has gone.
    for (const Definition& stopped : stopped_channels(context, pattern)) {
        by_channel.try_emplace(ChannelName{stopped.name()}, Records{stopped});
    }
    Records found;
    for (auto& [name, records] : by_channel) {
        std::ranges::move(records, std::back_inserter(found));
    }
    return found;
}

Records saved_channels(const Context& context, std::string_view pattern) {
    Records found = stopped_channels(context, pattern);
    for (Definition& record : found) {
        record.set(MQIACH_CHANNEL_INSTANCE_TYPE, MQOT_SAVED_CHANNEL);
    }
    return found;
}

}  // namespace quoin::admin::status
