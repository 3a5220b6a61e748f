#include "engine/assembly.hpp"

#include <algorithm>

#include "base/codec.hpp"

namespace quoin::engine {

std::uint32_t span_of(const store::Message& message) {
    const auto& report = message.summary.place().report;
    return std::max(message.body_size, report ? report->original_length : 0);
}

std::uint64_t span_of(std::span<const store::Message* const> messages) {
    std::uint64_t span = 0;
    for (const store::Message* message : messages) {
        span += span_of(*message);
    }
    return span;
}

std::uint64_t length_of(std::span<const store::Message* const> messages) {
    while (!messages.empty() && messages.back()->body_size == 0) {
        messages = messages.first(messages.size() - 1);
    }
    return messages.empty()
               ? 0
               : span_of(messages.first(messages.size() - 1)) + messages.back()->body_size;
}

void Assembly::reset() {
    added_.clear();
    result_ = {};
    payload_ = {};
    limit_ = SIZE_MAX;
    offset_ = 0;
    joined_ = Bytes{};
}

const store::Message* Assembly::resume(const Selection& selection) {
    const auto ends = std::ranges::mismatch(added_, selection, {}, {}, &store::Message::serial);
    if (ends.in1 != added_.end()) {
        reset();
    }
    return next_needed(selection);
}

const store::Message* Assembly::next_needed(const Selection& selection) const {
    const bool has_enough = added_.size() == selection.size() || result_.warning != Reason::none ||
                            (!added_.empty() && joined_.size() >= limit_ && !removes_rest_);
    return has_enough ? nullptr : selection[added_.size()];
}

Outcome<const store::Message*> Assembly::add(const Selection& selection,
                                             const store::Content& content) {
    const Result<message::Descriptor> descriptor =
        message::decode_descriptor(content.header.view());
    if (!descriptor) {
        return refuse(Reason::object_damaged, descriptor.error().message);
    }
    const ByteView body = content.body.view();
    if (selection.size() == 1) {
        result_ = {.descriptor = *descriptor, .data = content.body};
    } else if (added_.empty()) {
        result_.descriptor = *descriptor;
        begin_joining(selection, body);
    } else if (descriptor->ccsid != payload_.ccsid) {
        result_.warning = Reason::inconsistent_ccsids;
    } else if (descriptor->encoding != payload_.encoding) {
        result_.warning = Reason::inconsistent_encodings;
    }
    if (result_.warning != Reason::none) {
        return nullptr;
    }
    if (selection.size() > 1) {
        join(*selection[added_.size()], body);
    }
    added_.push_back(selection[added_.size()]->serial);
    return next_needed(selection);
}

void Assembly::begin_joining(const Selection& selection, ByteView first_body) {
    payload_ = message::Representation::of(result_.descriptor);
    // Headers are extra, because those that hold properties may never reach the buffer. If they run
    // on into the next segment, nothing tells yet how long they are.
    if (const auto payload = message::find_payload(payload_, first_body)) {
        payload_ = payload->representation;
        limit_ = std::max(wanted_, wanted_ + payload->offset);
    }
    joined_.reserve(std::min<std::uint64_t>(limit_, length_of(selection)));
}

void Assembly::join(const store::Message& segment, ByteView body) {
    if (!body.empty()) {
        joined_.resize(std::min(offset_, limit_));
        Encoder{joined_}.raw(body.first(std::min(body.size(), limit_ - joined_.size())));
    }
    offset_ += span_of(segment);
}

Assembled Assembly::finish(const Selection& selection) {
    result_.parts = result_.warning == Reason::none ? selection.size() : added_.size();
    const auto parts = std::span{selection}.first(result_.parts);
    result_.length = static_cast<std::uint32_t>(length_of(parts));
    if (selection.size() > 1) {
        // It looks like one long segment: the only one, if it is whole.
        message::GroupPosition& group = result_.descriptor.group;
        group.flags |= parts.back()->summary.place().flags;
        group.original_length = static_cast<std::int32_t>(span_of(parts));
        result_.data = SharedBytes{std::move(joined_)};
    }
    return std::move(result_);
}

}  // namespace quoin::engine
