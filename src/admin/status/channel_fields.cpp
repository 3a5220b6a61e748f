#include "admin/status/channel_fields.hpp"

#include <algorithm>
#include <string>

#include <cmqcfc.h>
#include <cmqxc.h>

#include "admin/message_channels.hpp"
#include "admin/status/records.hpp"
#include "engine/queue_manager.hpp"
#include "mover/status.hpp"
#include "trust/peer_name.hpp"

namespace quoin::admin::status {
namespace {

using objects::Definition;
using objects::Kind;
using objects::Selector;

constexpr Selector only_for_clients[] = {MQCACH_REMOTE_APPL_TAG, MQIACH_CURRENT_SHARING_CONVS,
                                         MQIACH_MAX_SHARING_CONVS};

constexpr Selector only_for_sending[] = {MQIACH_LONG_RETRIES_LEFT,    MQIACH_NETWORK_TIME_INDICATOR,
                                         MQIACH_SHORT_RETRIES_LEFT,   MQCACH_XMIT_Q_NAME,
                                         MQIACH_XMITQ_MSGS_AVAILABLE, MQIACH_XMITQ_TIME_INDICATOR};

constexpr Selector only_for_messages[] = {
    MQIACH_BATCHES,         MQIACH_BATCH_SIZE,           MQCACH_CURRENT_LUWID,
    MQIACH_CURRENT_MSGS,    MQIACH_CURRENT_SEQ_NUMBER,   MQIACH_INDOUBT_STATUS,
    MQCACH_LAST_LUWID,      MQIACH_LAST_SEQ_NUMBER,      MQIACH_NPM_SPEED,
    MQCA_REMOTE_Q_MGR_NAME, MQIACH_BATCH_SIZE_INDICATOR, last_error_selector};

/// All that a message channel keeps through a restart.
constexpr Selector saved_fields[] = {
    MQCACH_CHANNEL_NAME,    MQIACH_CHANNEL_TYPE,          MQCACH_CONNECTION_NAME,
    MQCACH_CURRENT_LUWID,   MQIACH_CURRENT_MSGS,          MQIACH_CURRENT_SEQ_NUMBER,
    MQIACH_INDOUBT_STATUS,  MQIACH_CHANNEL_INSTANCE_TYPE, MQCACH_LAST_LUWID,
    MQIACH_LAST_SEQ_NUMBER, MQCA_REMOTE_Q_MGR_NAME,       MQIACH_CHANNEL_STATUS,
    MQCACH_XMIT_Q_NAME};

}  // namespace

bool has_field(const Definition& record, Selector selector) {
    if (record.kind() != Kind::channel_status) {
        return true;
    }
    const auto is_in = [&](const auto& list) { return std::ranges::count(list, selector) > 0; };
    const std::int32_t type = record.integer(MQIACH_CHANNEL_TYPE);
    if (type == MQCHT_SVRCONN) {
        return !is_in(only_for_sending) && !is_in(only_for_messages);
    }
    if (is_in(only_for_clients) ||
        (record.integer(MQIACH_CHANNEL_INSTANCE_TYPE) == MQOT_SAVED_CHANNEL &&
         !is_in(saved_fields))) {
        return false;
    }
    const bool sends = type == MQCHT_SENDER || type == MQCHT_SERVER || type == MQCHT_CLUSSDR;
    return sends ? selector != MQCACH_MCA_USER_ID : !is_in(only_for_sending);
}

Definition idle_record(const Context& context, std::string_view name) {
    Definition record{Kind::channel_status, name};
    for (const Selector pair : {MQIACH_EXIT_TIME_INDICATOR, MQIACH_NETWORK_TIME_INDICATOR,
                                MQIACH_BATCH_SIZE_INDICATOR, MQIACH_XMITQ_TIME_INDICATOR}) {
        record.set(pair, std::vector<std::int32_t>(2, MQMON_NOT_AVAILABLE));
    }
    set_compression(record, {});
    // A SVRCONN can be deleted while it runs.
    const Definition* stored = context.queue_manager.stored(objects::Family::channel, name);
    const std::optional<Definition> channel =
        stored != nullptr && stored->kind() == Kind::server_connection_channel
            ? *stored
            : find_message_channel(context.queue_manager, name);
    if (channel) {
        record.set(MQIACH_CHANNEL_TYPE, channel->integer(MQIACH_CHANNEL_TYPE));
        set_monitoring(record, MQIA_MONITORING_CHANNEL, *channel, context);
    }
    return record;
}

std::int32_t wrapped(std::int64_t count) {
    return static_cast<std::int32_t>(count % 1'000'000'000);
}

std::int32_t status_of(mover::State state) {
    switch (state) {
            // clang-format off
        case mover::State::binding:    return MQCHS_BINDING;
        case mover::State::requesting: return MQCHS_REQUESTING;
        case mover::State::running:    return MQCHS_RUNNING;
        case mover::State::paused:     return MQCHS_PAUSED;
        case mover::State::stopping:   return MQCHS_STOPPING;
        case mover::State::retrying:   return MQCHS_RETRYING;
        case mover::State::stopped:    return MQCHS_STOPPED;
        case mover::State::inactive:   break;
            // clang-format on
    }
    return MQCHS_INACTIVE;
}

void set_common_terms(Definition& record, const wire::InitialData& terms) {
    constexpr std::size_t product_letters = 4;
    const std::string product{terms.product.view()};
    record.set(MQCACH_REMOTE_PRODUCT, product.substr(0, product_letters));
    record.set(MQCACH_REMOTE_VERSION, product.substr(std::min(product_letters, product.size())));
    record.set(MQIACH_HB_INTERVAL, capped(terms.heartbeat_seconds));
}

void set_compression(Definition& record, const wire::CompressionStatus& compression) {
    const auto set = [&](Selector selector, const wire::CompressionStatus::Pair& pair) {
        record.set(selector, std::vector<std::int32_t>(pair.begin(), pair.end()));
    };
    set(MQIACH_HDR_COMPRESSION, compression.header);
    set(MQIACH_MSG_COMPRESSION, compression.message);
    set(MQIACH_COMPRESSION_RATE, compression.rate);
    set(MQIACH_COMPRESSION_TIME, compression.time);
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

}  // namespace quoin::admin::status
