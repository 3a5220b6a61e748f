#include "mover/settings.hpp"

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "channel/protection.hpp"

namespace quoin::mover {
namespace {

using objects::Definition;
using std::chrono::milliseconds;
using std::chrono::seconds;

/// Blank if a channel of that type lacks the attribute.
std::string text_if_any(const Definition& channel, objects::Selector selector) {
    return objects::find_attribute(channel.kind(), selector) != nullptr
               ? std::string{channel.text(selector)}
               : std::string{};
}

void read_sending(Settings& settings, const Definition& channel) {
    settings.transmission_queue = QueueName{text_if_any(channel, MQCACH_XMIT_Q_NAME)};
    settings.batch_interval = milliseconds{channel.integer(MQIACH_BATCH_INTERVAL)};
    settings.batch_bytes =
        static_cast<std::size_t>(channel.integer(MQIACH_BATCH_DATA_LIMIT)) * 1024;
    settings.batch_heartbeat = milliseconds{channel.integer(MQIACH_BATCH_HB)};
    settings.disconnect_interval = seconds{channel.integer(MQIACH_DISC_INTERVAL)};
    settings.converts = channel.integer(MQIACH_DATA_CONVERSION) == MQCDC_SENDER_CONVERSION;
    settings.short_retries = {channel.integer(MQIACH_SHORT_RETRY),
                              seconds{channel.integer(MQIACH_SHORT_TIMER)}};
    settings.long_retries = {channel.integer(MQIACH_LONG_RETRY),
                             seconds{channel.integer(MQIACH_LONG_TIMER)}};
}

void read_receiving(Settings& settings, const Definition& channel) {
    settings.message_retries = {channel.integer(MQIACH_MR_COUNT),
                                milliseconds{channel.integer(MQIACH_MR_INTERVAL)}};
    settings.checks_context_user = channel.integer(MQIACH_PUT_AUTHORITY) == MQPA_CONTEXT;
}

}  // namespace

Settings settings_of(const Definition& channel) {
    const ChannelName name{channel.name()};
    const auto text = [&](objects::Selector selector) { return text_if_any(channel, selector); };
    Settings settings{
        .channel = name,
        .kind = channel.kind(),
        .user = text(MQCACH_MCA_USER_ID),
        .uses_dead_letter_queue = channel.integer(MQIA_USE_DEAD_LETTER_Q) == MQUSEDLQ_YES};
    if (!only_answers(channel.kind())) {
        settings.dialing = {name, text(MQCACH_CONNECTION_NAME), text(MQCACH_LOCAL_ADDRESS),
                            text(MQCACH_SSL_CIPHER_SPEC), text(MQCA_CERT_LABEL)};
    }
    sends(channel.kind()) ? read_sending(settings, channel) : read_receiving(settings, channel);
    return settings;
}

Status status_at_rest(const Settings& settings) {
    return {.channel = settings.channel,
            .kind = settings.kind,
            .connection_name = settings.dialing.connection_name,
            .partner = settings.partner,
            .transmission_queue = settings.transmission_queue,
            .short_retries_left = settings.short_retries.count,
            .long_retries_left = settings.long_retries.count};
}

Checked<void> check_usable(const Definition& channel) {
    if (channel.integer(MQIACH_XMIT_PROTOCOL_TYPE) != MQXPT_TCP) {
        return trouble(amq::bad_definition,
                       fmt::format("Quoin has no transport but TCP; to use that: ALTER "
                                   "CHANNEL('{}') CHLTYPE({}) TRPTYPE(TCP)",
                                   channel.name(), objects::keyword_of(channel.kind())));
    }
    return channel::check_protection(channel).map_error([](const channel::Ending& ending) {
        return Trouble{amq::invalid_exit, ending.explanation};
    });
}

}  // namespace quoin::mover
