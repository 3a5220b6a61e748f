// How a channel waits for a pushed message, and reads it.

#include <new>

#include "client/channel.hpp"

namespace quoin::client {

using wire::Notification;
using wire::SegmentType;

Outcome<void> Channel::await_push(const Waker& waker, std::optional<Pushed>& pushed) {
    return attempt([&] {
               return send_write()
                   .and_then([&] { return upcoming_type(&waker); })
                   .and_then([&](std::optional<SegmentType> type) {
                       return type ? read_pushed(pushed) : stop_pushing(pushed);
                   });
           })
        .map([&] { unsound_ = false; });
}

Outcome<void> Channel::stop_pushing(std::optional<Pushed>& crossing) {
    start_flows();
    add_flow(
        SegmentType::notification,
        Notification{.code = Notification::Code::connection_state, .value = Notification::stopped},
        wire::flag::whole | wire::flag::confirm);
    return send_write()
        .and_then([&] { return upcoming_type(nullptr); })
        .and_then([&](std::optional<SegmentType> type) {
            return type == SegmentType::notification ? Outcome<void>{} : read_pushed(crossing);
        })
        .and_then([&] { return next_segment(SegmentType::notification); })
        .map([](const wire::Segment&) {});
}

Outcome<std::optional<SegmentType>> Channel::upcoming_type(const Waker* waker) {
    for (;;) {
        const Outcome<bool> has_input = waker != nullptr ? socket_.await_input(*waker) : true;
        if (has_input && !*has_input) {
            return std::nullopt;
        }
        const auto header = has_input.and_then([&](bool) { return peek_header(); });
        if (!header) {
            return failure_of(header);
        }
        if (header->type != SegmentType::heartbeat) {
            return header->type;
        }
        if (const Outcome<void> answered = answer_heartbeat(*header); !answered) {
            return failure_of(answered);
        }
    }
}

Outcome<void> Channel::read_pushed(std::optional<Pushed>& result) {
    const Outcome<wire::Segment> segment = next_segment(SegmentType::pushed_message);
    if (!segment) {
        return failure_of(segment);
    }
    wire::Reader reader = segment->reader();
    const auto header = reader.read<wire::PushHeader>();
    Pushed pushed{.handle = header.handle,
                  .fields = {.has_options = true},
                  .explanation = std::exchange(explanation_, {})};
    reader(pushed.fields);
    const ByteView first = reader.raw(header.data_length);
    const std::size_t size = pushed.fields.data_length;
    if (!reader.ok() || first.size() > size || pushed.fields.get.options.properties_length > size) {
        return protocol_error("a pushed message is malformed");
    }
    // Programs print text straight from the buffer, so a zero follows it.
    pushed.storage.reset(new (std::nothrow) std::byte[size + 1]);
    if (!pushed.storage) {
        return refuse(Reason::storage_not_available,
                      "there is no memory for a message of " + std::to_string(size) + " bytes");
    }
    pushed.storage[size] = std::byte{};
    copy_bytes(first, pushed.data());
    return read_later_segments(segment->header.has(wire::flag::last), wire::PushHeader::size,
                               pushed.data().subspan(first.size()))
        .map([&] { result = std::move(pushed); });
}

}  // namespace quoin::client
