#include "client/channel.hpp"

#include <algorithm>
#include <utility>

#include "client/compressor.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;
namespace flag = wire::flag;

static_assert(wire::largest_segment <= Socket::buffer_size);

constexpr std::size_t header_size = wire::header_size(wire::HeaderKind::plain);

Reason reason_for(wire::StatusCode code) {
    switch (code) {
        case wire::StatusCode::unknown_channel:
            return Reason::unknown_channel_name;
        case wire::StatusCode::wrong_channel_type:
            return Reason::channel_config_error;
        case wire::StatusCode::channel_unavailable:
            return Reason::channel_not_available;
        case wire::StatusCode::cipher_mismatch:
        case wire::StatusCode::certificate_problem:
            return Reason::ssl_initialization_error;
        case wire::StatusCode::peer_name_mismatch:
        case wire::StatusCode::queue_manager_unavailable:
        case wire::StatusCode::queue_manager_ending:
        case wire::StatusCode::unsupported_level:
        case wire::StatusCode::negotiation_failed:
            return Reason::q_mgr_not_available;
        default:
            return Reason::connection_broken;
    }
}

}  // namespace

tl::unexpected<Refusal> Channel::protocol_error(const std::string& what) {
    return refuse(Reason::connection_broken, "the server does not follow MQ's protocol: " + what);
}

void Channel::attach(int descriptor) {
    socket_.attach(descriptor);
    order_ = wire::native_order;
    unread_ = 0;
    explanation_.clear();
    compressor_.reset();
    dismissal_ = Dismissal::none;
    unsound_ = false;
}

Outcome<void> Channel::send_and_await_acceptance() {
    return send_write()
        .and_then([&] { return next_segment(SegmentType::status); })
        .map([](const wire::Segment& /*acceptance*/) {});
}

void Channel::close() {
    if (!std::exchange(unsound_, true)) {
        // A server that has gone need not be told.
        std::ignore =
            send_flow(SegmentType::status, flag::whole | flag::close_channel, wire::Nothing{});
    }
    socket_.shut_down();
}

Dismissal Channel::abandon() {
    socket_.shut_down();
    // A stream that is out of step could be in the middle of a message, which can hold anything.
    if (!std::exchange(unsound_, true)) {
        std::ignore = next_segment(SegmentType::initial_data);
    }
    return dismissal_;
}

wire::SegmentHeader Channel::header_for(SegmentType type, std::uint8_t flags) const {
    return {.type = type, .flags = flags, .ccsid = terms_.ccsid};
}

Outcome<void> Channel::send_flow(SegmentType type, std::uint8_t flags, const auto& fields) {
    // Not `start_flows`, since a heartbeat may come within a chain.
    outgoing_.restart(order_, terms_.segment_limit);
    add_flow(type, fields, flags);
    return send_write();
}

Outcome<void> Channel::send_write() {
    std::span<const wire::Outgoing::Part> parts = outgoing_.parts();
    if (!withheld_.empty()) {
        with_withheld_.assign({{withheld_}});
        with_withheld_.insert(with_withheld_.end(), parts.begin(), parts.end());
        parts = with_withheld_;
    }
    Outcome<void> sent = compressor_ ? compressor_->send(socket_, parts) : socket_.send(parts);
    withheld_.clear();
    return sent;
}

bool Channel::withhold() {
    constexpr std::size_t most_withheld = 32 * 1024;
    const std::span parts = outgoing_.parts();
    std::size_t size = withheld_.size();
    for (const wire::Outgoing::Part& part : parts) {
        size += part.bytes.size();
    }
    if (unsound_ || size > most_withheld) {
        return false;
    }
    withheld_.reserve(most_withheld);
    for (const wire::Outgoing::Part& part : parts) {
        withheld_.insert(withheld_.end(), part.bytes.begin(), part.bytes.end());
    }
    return true;
}

Outcome<void> Channel::send_only() {
    const auto send = [&] {
        return socket_.check_passage_has_reader().and_then([&] { return send_write(); });
    };
    return attempt(send).map([&] { unsound_ = false; });
}

Outcome<Channel::Arrival> Channel::send_and_await(SegmentType type) {
    return attempt([&] { return send_write().and_then([&] { return await_reply(type); }); });
}

Outcome<Channel::Arrival> Channel::await_link(SegmentType type) {
    if (!is_chain_sent_) {
        return send_and_await(type);
    }
    unsound_ = false;
    return attempt([&] { return await_reply(type); });
}

void Channel::end_link(const Verdict& verdict) {
    // If an exception kept the other answers from being read, the next call would take them.
    is_chain_sent_ = true;
    unsound_ |= !verdict.failed() && --links_unanswered_ > 0;
}

Outcome<Channel::Arrival> Channel::await_reply(SegmentType type) {
    Outcome<wire::Segment> segment = next_segment(wire::reply_to(type));
    if (segment && !segment->header.has(flag::last) &&
        (type == SegmentType::open || type == SegmentType::put || type == SegmentType::put_one)) {
        segment = join_fields(*segment);
    }
    if (!segment) {
        return failure_of(segment);
    }
    Arrival arrival{.fields = segment->reader(), .is_whole = segment->header.has(flag::last)};
    const auto header = arrival.fields.read<wire::CallHeader>();
    arrival.fields.require(header.completion >= MQCC_OK && header.completion <= MQCC_FAILED);
    arrival.reply.handle = header.handle;
    arrival.reply.verdict.completion = header.completion;
    arrival.reply.verdict.reason = header.reason;
    arrival.reply.verdict.explanation = std::exchange(explanation_, {});
    return arrival;
}

Outcome<wire::Segment> Channel::join_fields(wire::Segment first) {
    constexpr std::size_t longest =
        wire::largest_segment + (wire::most_destinations * wire::longest_records);
    joined_fields_.assign(first.payload.begin(), first.payload.end());
    while (!first.header.has(flag::last)) {
        Outcome<wire::Segment> next = next_segment(first.header.type);
        if (!next) {
            return next;
        }
        if (next->header.has(flag::first) || joined_fields_.size() > longest) {
            return protocol_error("a reply breaks off, or is too long");
        }
        joined_fields_.insert(joined_fields_.end(), next->payload.begin(), next->payload.end());
        first.header.flags = next->header.flags;
    }
    return wire::Segment{first.header, joined_fields_};
}

Reply Channel::finish(Arrival& arrival, MutableByteView place) {
    if (const Outcome<void> read = read_data(arrival, place); !read) {
        socket_.shut_down();
        return {failure_of(read)};
    }
    unsound_ = false;
    return std::move(arrival.reply);
}

Outcome<void> Channel::read_data(const Arrival& arrival, MutableByteView place) {
    if (!arrival.fields.ok()) {
        return protocol_error("a reply is malformed");
    }
    const ByteView first = arrival.fields.rest();
    const std::size_t copied = std::min(first.size(), place.size());
    std::copy_n(first.data(), copied, place.data());
    return read_later_segments(arrival.is_whole, 0, place.subspan(copied));
}

Outcome<void> Channel::read_later_segments(bool is_whole, std::size_t repeated,
                                           MutableByteView place) {
    while (!is_whole) {
        const Outcome<wire::SegmentHeader> header = next_header();
        if (!header) {
            return failure_of(header);
        }
        if (header->has(flag::first) || header->type == SegmentType::status || unread_ < repeated) {
            return protocol_error("a reply breaks off");
        }
        if (const Outcome<ByteView> start = socket_.peek(repeated); !start) {
            return failure_of(start);
        }
        socket_.skip(repeated);
        unread_ -= repeated;
        is_whole = header->has(flag::last);
        const MutableByteView part = place.first(std::min(unread_, place.size()));
        place = place.subspan(part.size());
        unread_ -= part.size();
        if (const auto read = socket_.read(part).and_then([&] { return rest_of_segment(); });
            !read) {
            return failure_of(read);
        }
    }
    if (!place.empty()) {
        return protocol_error("a reply has less data than it announces");
    }
    return {};
}

Outcome<wire::SegmentHeader> Channel::peek_header() {
    if (compressor_) {
        if (const Outcome<void> expanded = compressor_->expand_next(socket_); !expanded) {
            return failure_of(expanded);
        }
    }
    const Outcome<ByteView> bytes = socket_.peek(header_size);
    if (!bytes) {
        return failure_of(bytes);
    }
    const Result<std::size_t> length = wire::segment_length(*bytes, wire::largest_segment);
    const auto segment = length.and_then([&](auto) { return wire::decode_segment(*bytes); });
    if (!segment) {
        return protocol_error(segment.error().message);
    }
    if (segment->header.kind != wire::HeaderKind::plain) {
        return protocol_error("it shares the socket, which was not agreed");
    }
    unread_ = *length - header_size;
    return segment->header;
}

Outcome<void> Channel::answer_heartbeat(const wire::SegmentHeader& peeked) {
    socket_.skip(header_size);
    return rest_of_segment().and_then([&](ByteView) {
        return peeked.has(flag::confirm)
                   ? send_flow(SegmentType::heartbeat, flag::whole, wire::Nothing{})
                   : Outcome<void>{};
    });
}

Outcome<wire::SegmentHeader> Channel::next_header() {
    for (;;) {
        Outcome<wire::SegmentHeader> header = peek_header();
        if (!header) {
            return header;
        }
        if (header->type != SegmentType::heartbeat) {
            socket_.skip(header_size);
            return header;
        }
        if (const Outcome<void> answered = answer_heartbeat(*header); !answered) {
            return failure_of(answered);
        }
    }
}

Outcome<ByteView> Channel::rest_of_segment() {
    Outcome<ByteView> rest = socket_.peek(std::exchange(unread_, 0));
    if (rest) {
        socket_.skip(rest->size());
    }
    return rest;
}

Outcome<wire::Segment> Channel::next_segment(SegmentType type) {
    for (;;) {
        const Outcome<wire::SegmentHeader> header = next_header();
        const auto payload = header.and_then([&](const auto&) { return rest_of_segment(); });
        if (!payload) {
            return failure_of(payload);
        }
        const wire::Segment segment{*header, *payload};
        wire::Reader reader = segment.reader();
        if (header->type == type && (type != SegmentType::status || header->has(flag::accepted))) {
            return segment;
        }
        if (header->type == SegmentType::status) {
            const wire::StatusCode code = reader.read<wire::Status>().code;
            return refuse(reason_for(code), explanation_.empty()
                                                ? "the server ended the channel with status " +
                                                      std::to_string(static_cast<int>(code))
                                                : std::exchange(explanation_, {}));
        }
        if (header->type == SegmentType::socket_action) {
            const auto action = reader.read<wire::SocketAction>();
            if (reader.ok() && action.kind == wire::SocketAction::Kind::dismiss) {
                dismissal_ = action.parameter != 0 ? Dismissal::come_back : Dismissal::stay_away;
                return refuse(Reason::connection_broken,
                              "the queue manager has ended the connection");
            }
        }
        if (header->type != SegmentType::explanation) {
            return protocol_error("a reply is of the wrong type");
        }
        explanation_ = reader.read<wire::Explanation>().text;
    }
}

}  // namespace quoin::client
