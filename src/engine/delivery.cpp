#include "engine/delivery.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "engine/option_rules.hpp"

namespace quoin::engine {
namespace {

struct TokenFields {
    std::uint64_t run;
    Rank rank;
};

/// These options change nothing for a message that stands alone, so programs pass them freely.
Outcome<void> check_stands_alone(const message::Descriptor& descriptor, GetOptions options) {
    constexpr std::int32_t group_options = MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG |
                                           MQGMO_ALL_MSGS_AVAILABLE | MQGMO_ALL_SEGMENTS_AVAILABLE;
    if (options.has(group_options) && (descriptor.group.flags & ~MQMF_SEGMENTATION_ALLOWED) != 0) {
        return unsupported("joining segments, or ordering a group,");
    }
    return {};
}

/// Data is never converted. As when IBM MQ cannot convert, it goes as it is, with a warning.
Reason conversion_warning(const message::Descriptor& descriptor, const GetRequest& request,
                          std::int32_t own_ccsid) {
    const std::int32_t ccsid = request.ccsid == MQCCSI_Q_MGR ? own_ccsid : request.ccsid;
    const bool is_text = descriptor.format == message::Format{MQFMT_STRING};
    if (descriptor.ccsid == ccsid && (is_text || descriptor.encoding == request.encoding)) {
        return Reason::none;
    }
    return descriptor.format.empty() ? Reason::format_error : Reason::not_converted;
}

Outcome<void> cut_to_buffer(Delivery& delivery, const GetRequest& request) {
    const std::uint64_t prefix =
        delivery.descriptor.group == message::GroupPosition{} ? 0 : request.group_prefix_length;
    const std::uint64_t whole = prefix + delivery.length;
    const std::uint64_t returned = std::min<std::uint64_t>(whole, request.buffer_length);
    if (returned > request.transfer_limit) {
        return refuse(Reason::data_length_error,
                      fmt::format("the get would return {} bytes, and the channel carries at most "
                                  "{}; raise MAXMSGL at both of its ends",
                                  returned, request.transfer_limit));
    }
    if (returned < whole) {
        delivery.data = delivery.data.slice(0, std::max(returned, prefix) - prefix);
        delivery.warning = request.options.has(MQGMO_ACCEPT_TRUNCATED_MSG)
                               ? Reason::truncated_msg_accepted
                               : Reason::truncated_msg_failed;
    }
    return {};
}

}  // namespace

MessageToken token_of(const Core& core, const store::Message& message) {
    return std::bit_cast<MessageToken>(TokenFields{core.identifiers->run(), rank_of(message)});
}

Rank rank_in(const Core& core, const MessageToken& token) {
    const auto fields = std::bit_cast<TokenFields>(token);
    return fields.run == core.identifiers->run() ? fields.rank : Rank::before_all;
}

Outcome<Delivery> prepare_delivery(const ConnectionState& connection, const GetRequest& request,
                                   const Queue& queue, const store::Message& message,
                                   const store::Content& content) {
    const Result<message::Descriptor> stored = message::decode_descriptor(content.header.view());
    if (!stored) {
        return refuse(Reason::object_damaged, stored.error().message);
    }
    const Core& core = connection.core;
    Delivery delivery{.descriptor = *stored,
                      .data = content.body,
                      .length = message.body_size,
                      .token = token_of(core, message),
                      .resolved_queue = QueueName{queue.name()}};
    delivery.descriptor.backout_count = static_cast<std::int32_t>(message.delivery_count);
    if (stored->expiry != MQEI_UNLIMITED) {
        delivery.descriptor.expiry =
            remaining_expiry(message.summary.expires_at, core.runtime.wall_time());
    }
    if (request.options.has(MQGMO_CONVERT) && message.body_size > 0) {
        delivery.warning = conversion_warning(*stored, request, connection.ccsid());
    }
    return check_stands_alone(*stored, request.options)
        .and_then([&] { return cut_to_buffer(delivery, request); })
        .map([&] { return std::move(delivery); });
}

}  // namespace quoin::engine
