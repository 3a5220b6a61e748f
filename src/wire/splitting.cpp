#include "wire/splitting.hpp"

#include <algorithm>
#include <utility>

namespace quoin::wire {
namespace {

ByteView take(ByteView& from, std::size_t most) {
    const ByteView taken = from.first(std::min(most, from.size()));
    from = from.subspan(taken.size());
    return taken;
}

}  // namespace

void Outgoing::restart(ByteOrder order, std::size_t segment_limit) {
    order_ = order;
    // Only the last segment of a call may be padded, or the padding would be taken for data.
    segment_limit_ = segment_limit - (segment_limit % 4);
    framing_.restart(order);
    insertions_.clear();
}

void Outgoing::add_segments(SegmentHeader header, std::optional<CallHeader> call, ByteView data) {
    header.order = order_;
    ByteView fields = fields_.view();
    // On a socket that is not shared, IBM's Java client would take padding for data.
    const std::size_t padding =
        header.kind == HeaderKind::plain ? 0 : padding_after(fields.size() + data.size());
    std::size_t left = (call ? CallHeader::size : 0) + fields.size() + data.size() + padding;
    const std::size_t room = segment_limit_ - header_size(header.kind);
    const unsigned flags = header.flags;
    for (bool first = true; first || left > 0; first = false) {
        std::size_t size = std::min(left, room);
        header.flags = static_cast<std::uint8_t>(flags & ~(first ? 0U : flag::first) &
                                                 ~(size == left ? 0U : flag::last));
        encode_header(framing_, header, size);
        if (first && call) {
            call->length = static_cast<std::uint32_t>(header_size(HeaderKind::plain) + left);
            framing_(*call);
            size -= CallHeader::size;
            left -= CallHeader::size;
        }
        left -= size;
        add_payload(fields, data, size);
    }
    framing_.unused(padding);
}

void Outgoing::add_pushed_segments(SegmentHeader header, PushHeader start, ByteView prefix,
                                   ByteView data) {
    header.order = order_;
    const std::size_t room = segment_limit_ - header_size(header.kind) - PushHeader::size;
    ByteView fields = fields_.view();
    for (bool is_last = false; !is_last; ++start.segment) {
        const std::size_t left = prefix.size() + data.size();
        const std::size_t size = std::min(left, room - fields.size());
        const std::size_t padding = header.kind == HeaderKind::plain ? 0 : padding_after(size);
        is_last = size == left;
        header.flags = (fields.empty() ? 0 : flag::first) | (is_last ? flag::last : 0);
        start.data_length = static_cast<std::uint32_t>(size);
        encode_header(framing_, header, PushHeader::size + fields.size() + size + padding);
        framing_(start);
        framing_.raw(std::exchange(fields, {}));
        add_payload(prefix, data, size);
        framing_.unused(padding);
    }
}

void Outgoing::add_payload(ByteView& copied, ByteView& borrowed, std::size_t size) {
    const ByteView own = take(copied, size);
    framing_.raw(own);
    if (const ByteView part = take(borrowed, size - own.size()); !part.empty()) {
        insertions_.push_back({framing_.position(), part});
    }
}

std::span<const Outgoing::Part> Outgoing::parts() {
    parts_.clear();
    const ByteView framing = framing_.view();
    std::size_t done = 0;
    for (const auto& [offset, data] : insertions_) {
        parts_.push_back({framing.subspan(done, offset - done), false});
        parts_.push_back({data, true});
        done = offset;
    }
    if (done < framing.size()) {
        parts_.push_back({framing.subspan(done), false});
    }
    return parts_;
}

void Reassembly::add(ByteView payload, std::size_t limit) {
    if (!active_) {
        active_ = true;
        first_size_ = payload.size();
        bytes_.assign(payload.begin(), payload.end());
        return;
    }
    if (overflowed_) {
        return;
    }
    const std::size_t needed = bytes_.size() + payload.size();
    if (std::max(needed, std::min(bytes_.capacity(), 2 * needed)) > limit) {
        drop_data();
        return;
    }
    if (needed > bytes_.capacity()) {
        // The buffer becomes the message's body, so a true announcement saves its spare room. Long
        // strides towards it keep the last copy short, and only what is filled takes memory.
        constexpr std::size_t stride = 32;
        std::size_t size = Reader{bytes_, native_order}.read<CallHeader>().length + 4UL;
        size = size >= needed ? size : 2 * needed;
        while (size / stride >= needed) {
            size = (size + stride - 1) / stride;
        }
        bytes_.reserve(std::min(size, limit));
    }
    bytes_.insert(bytes_.end(), payload.begin(), payload.end());
}

void Reassembly::drop_data() {
    overflowed_ = true;
    bytes_.resize(first_size_);
    bytes_.shrink_to_fit();
}

SharedBytes Reassembly::finish() {
    return SharedBytes{std::exchange(*this, {}).bytes_};
}

}  // namespace quoin::wire
