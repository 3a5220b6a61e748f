#include "engine/assembly.hpp"

#include <algorithm>

#include "base/codec.hpp"

namespace quoin::engine {

std::uint64_t length_of(std::span<const store::Message* const> messages) {
    std::uint64_t length = 0;
    for (const store::Message* message : messages) {
        length += message->body_size;
    }
    return length;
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
                            (!added_.empty() && joined_.size() >= limit() && !removes_rest_);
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
        const auto first = message::Representation::of(*descriptor);
        payload_ = message::find_payload(first, body).value_or(message::Payload{0, first});
        joined_.reserve(std::min<std::uint64_t>(limit(), length_of(selection)));
    } else if (descriptor->ccsid != payload_.representation.ccsid) {
        result_.warning = Reason::inconsistent_ccsids;
    } else if (descriptor->encoding != payload_.representation.encoding) {
        result_.warning = Reason::inconsistent_encodings;
    }
    if (result_.warning != Reason::none) {
        return nullptr;
    }
    if (selection.size() > 1) {
        Encoder{joined_}.raw(body.first(std::min(body.size(), limit() - joined_.size())));
    }
    added_.push_back(selection[added_.size()]->serial);
    return next_needed(selection);
}

Assembled Assembly::finish(const Selection& selection) {
    result_.parts = result_.warning == Reason::none ? selection.size() : added_.size();
    result_.length =
        static_cast<std::uint32_t>(length_of(std::span{selection}.first(result_.parts)));
    if (selection.size() > 1) {
        // It looks like one long segment: the only one, if it is whole.
        message::GroupPosition& group = result_.descriptor.group;
        group.flags |= selection[result_.parts - 1]->summary.place().flags;
        group.original_length = static_cast<std::int32_t>(result_.length);
        result_.data = SharedBytes{std::move(joined_)};
    }
    return std::move(result_);
}

}  // namespace quoin::engine
