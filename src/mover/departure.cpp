#include "mover/departure.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "convert/conversion.hpp"
#include "engine/clustering/channels.hpp"
#include "engine/clustering/passage.hpp"
#include "engine/topics/publication_header.hpp"
#include "mover/line.hpp"

namespace quoin::mover {
namespace {

/// Up to here, converting takes about as long as a visit to another thread.
constexpr std::size_t longest_converted_in_place = 32 * 1024;

/// A feedback code, which stands in an MQDLH as a reason would.
constexpr auto no_transmission_header = static_cast<Reason>(MQFB_XMIT_Q_MSG_ERROR);

}  // namespace

Inspected unpack(engine::Delivery delivery, const QueueManagerName& queue_manager) {
    const message::Descriptor& outer = delivery.descriptor;
    Result<message::Transmission> read =
        outer.format == message::Format{MQFMT_XMIT_Q_HEADER}
            ? message::read_transmission(delivery.data, outer.encoding)
            : fail(fmt::format("its format is '{}', not MQXMIT", outer.format.view()));
    if (!read) {
        return {{delivery.resolved_queue, queue_manager, outer, std::move(delivery.data)},
                refuse(no_transmission_header, read.error().message)};
    }
    // The outer descriptor is the one that has aged, and that says how the message was kept. And
    // only its user has been checked: anyone who can send data can write an MQXQH.
    read->descriptor.identity.user = outer.identity.user;
    read->descriptor.expiry = outer.expiry;
    read->descriptor.persistence = outer.persistence;
    Outcome<void> fitness = engine::check_may_leave(outer, *read);
    return {std::move(*read), std::move(fitness)};
}

bool may_be_converted(const message::Transmission& message) {
    return (message.descriptor.group.flags & MQMF_SEGMENT) == 0 &&
           message.queue.view() != engine::letter_queue_name &&
           message.descriptor.format != engine::PublicationHeader::format;
}

bool is_slow_to_convert(const message::Transmission& message, const convert::Form& target) {
    return message.data.size() > longest_converted_in_place &&
           convert::is_needed(message::Representation::of(message.descriptor), message.data.view(),
                              target);
}

void convert_for_partner(Inspected& inspected, const convert::Form& target) {
    message::Transmission& message = inspected.message;
    convert::Converted converted =
        convert::convert_message(message::Representation::of(message.descriptor), message.data,
                                 target, wire::largest_message);
    if (converted.warning != Reason::none) {
        inspected.fitness = refuse(
            converted.warning,
            fmt::format("CONVERT(YES) cannot turn format '{}' from CCSID {} into {}",
                        message.descriptor.format.view(), message.descriptor.ccsid, target.ccsid));
        return;
    }
    converted.representation.apply_to(message.descriptor);
    message.data = std::move(converted.data);
}

Outcome<void> Departure::take(const message::Transmission& message, std::uint32_t limit) {
    headers_.clear();
    message::encode_headers(message, headers_);
    const std::size_t length = headers_.size() + message.data.size();
    if (length > limit) {
        return refuse(Reason::msg_too_big_for_channel,
                      fmt::format("it has {} bytes with its MQXQH, and the lower MAXMSGL of the "
                                  "channel's two ends is {}",
                                  length, limit));
    }
    data_ = message.data;
    length_ = static_cast<std::uint32_t>(length);
    data_sent_ = 0;
    pieces_sent_ = 0;
    is_in_hand_ = true;
    return {};
}

void Departure::send_piece(Line& line, std::uint64_t batch, std::int32_t sequence_number) {
    const bool is_first = pieces_sent_ == 0;
    const ByteView headers = is_first ? ByteView{headers_} : ByteView{};
    const ByteView rest = data_.view().subspan(data_sent_);
    const ByteView data = rest.first(std::min(rest.size(), line.piece_limit() - headers.size()));
    is_in_hand_ = data.size() < rest.size();
    line.add_piece((is_first ? wire::flag::first : 0) | (is_in_hand_ ? 0 : wire::flag::last), batch,
                   {sequence_number, static_cast<std::uint32_t>(headers.size() + data.size()),
                    pieces_sent_++, length_},
                   headers, data);
    data_sent_ += data.size();
    if (!is_in_hand_) {
        data_ = {};
    }
}

}  // namespace quoin::mover
