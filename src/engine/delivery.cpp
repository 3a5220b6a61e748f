#include "engine/delivery.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

namespace quoin::engine {
namespace {

struct TokenFields {
    std::uint64_t epoch;
    Rank rank;
};

Outcome<void> cut_to_buffer(Delivery& delivery, const GetRequest& request) {
    const std::uint64_t prefix = prefix_length(request, delivery.descriptor);
    const std::uint64_t whole = prefix + delivery.length;
    const std::uint64_t returned = std::min<std::uint64_t>(whole, request.buffer_length);
    if (auto fits = check_transfer(request, whole, delivery.properties.size()); !fits) {
        return fits;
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
    // A restart may use a serial again, but never that of a committed persistent message.
    const std::uint64_t epoch =
        message.is_persistent() ? core.identifiers->origin() : core.identifiers->run();
    return std::bit_cast<MessageToken>(TokenFields{epoch, rank_of(message)});
}

Rank rank_in(const Core& core, const MessageToken& token) {
    const auto fields = std::bit_cast<TokenFields>(token);
    const bool is_ours =
        fields.epoch == core.identifiers->origin() || fields.epoch == core.identifiers->run();
    return is_ours ? fields.rank : Rank::before_all;
}

void bring_up_to_date(message::Descriptor& descriptor, const Core& core,
                      const store::Message& message) {
    descriptor.backout_count = static_cast<std::int32_t>(message.delivery_count);
    if (descriptor.expiry != MQEI_UNLIMITED) {
        descriptor.expiry = remaining_expiry(message.summary.expires_at, core.runtime.wall_time());
    }
}

std::uint32_t prefix_length(const GetRequest& request, const message::Descriptor& descriptor) {
    return descriptor.group == message::GroupPosition{} ? 0 : request.group_prefix_length;
}

Outcome<void> check_transfer(const GetRequest& request, std::uint64_t length,
                             std::uint64_t properties_length) {
    const std::uint64_t returned =
        properties_length + std::min<std::uint64_t>(length, request.buffer_length);
    if (length > longest_logical_message) {
        return refuse(
            Reason::data_length_error,
            fmt::format("joined, the message would have {} bytes, which is over 1 GiB; get "
                        "its segments one by one",
                        length));
    }
    if (returned > request.transfer_limit) {
        return refuse(Reason::data_length_error,
                      fmt::format("the get would return {} bytes, and the channel carries at most "
                                  "{}; raise MAXMSGL at both of its ends{}",
                                  returned, request.transfer_limit,
                                  request.options.has(MQGMO_COMPLETE_MSG)
                                      ? ", or for Quoin's own library give it SEGMENT(YES)"
                                      : ""));
    }
    return {};
}

Outcome<Delivery> prepare_delivery(const ConnectionState& connection, const GetRequest& request,
                                   const Queue& queue, const store::Message& first,
                                   Assembled assembled) {
    const Core& core = connection.core;
    Delivery delivery{.descriptor = assembled.descriptor,
                      .data = std::move(assembled.data),
                      .length = assembled.length,
                      .token = token_of(core, first),
                      .resolved_queue = QueueName{queue.name()},
                      .warning = assembled.warning,
                      .properties = std::move(assembled.properties)};
    bring_up_to_date(delivery.descriptor, core, first);
    return cut_to_buffer(delivery, request).map([&] { return std::move(delivery); });
}

}  // namespace quoin::engine
