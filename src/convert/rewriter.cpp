#include "convert/rewriter.hpp"

#include <algorithm>
#include <array>

#include "base/codec.hpp"

namespace quoin::convert {
namespace {

void store(MutableByteView place, std::uint64_t value, const Form& form) {
    copy_bytes(std::as_bytes(std::span{&value, 1}).first(place.size()), place);
    if (form.is_big_endian()) {
        std::ranges::reverse(place);
    }
}

ByteView without_trailing(ByteView blank, ByteView text) {
    while (text_of(text).ends_with(text_of(blank))) {
        text = text.first(text.size() - blank.size());
    }
    return text;
}

}  // namespace

void set_integer(Bytes& output, std::size_t offset, std::int32_t value, const Form& form) {
    store(std::span{output}.subspan(offset, sizeof value), static_cast<std::uint32_t>(value), form);
}

void Rewriter::fail(Reason reason) {
    failure_ = ok() ? reason : failure_;
    rest_ = {};
}

ByteView Rewriter::take(std::size_t size) {
    if (size > rest_.size()) {
        fail(Reason::format_error);
        return {};
    }
    return std::exchange(rest_, rest_.subspan(size)).first(size);
}

void Rewriter::bytes(std::size_t size) {
    Encoder{output_}.raw(take(size));
}

void Rewriter::integers(std::size_t count, std::size_t size) {
    if (!from_.has_byte_order()) {
        fail(Reason::source_integer_enc_error);
    } else if (!to_.has_byte_order()) {
        fail(Reason::target_integer_enc_error);
    }
    std::size_t next = position();
    bytes(count * size);
    for (; from_.is_big_endian() != to_.is_big_endian() && next < position(); next += size) {
        std::ranges::reverse(std::span{output_}.subspan(next, size));
    }
}

std::uint32_t Rewriter::integer(std::size_t size) {
    integers(1, size);
    std::uint32_t value = 0;
    for (std::size_t index = 0; ok() && index < size; ++index) {
        const std::size_t from_end = to_.is_big_endian() ? size - index : index + 1;
        value = value << 8U | std::to_integer<std::uint32_t>(output_[position() - from_end]);
    }
    return value;
}

std::int32_t Rewriter::ccsid() {
    const auto value = static_cast<std::int32_t>(integer());
    if (value != MQCCSI_DEFAULT) {
        set_integer(output_, position() - sizeof value, to_.ccsid, to_);
    }
    return value;
}

void Rewriter::set_length(std::size_t position, std::size_t length, std::size_t size) {
    if (length >> (8 * size) != 0) {
        fail(Reason::converted_string_too_big);
    }
    if (ok()) {
        store(std::span{output_}.subspan(position, size), length, to_);
    }
}

void Rewriter::align(std::size_t start) {
    output_.resize(start + (position() - start + 3) / 4 * 4);
}

Form Rewriter::source_form(std::int32_t ccsid) const {
    return {ccsid == MQCCSI_DEFAULT ? from_.ccsid : ccsid, from_.encoding};
}

Transcoder* Rewriter::transcoder_from(const Form& source) {
    if (ok() && (!transcoder_ || transcoder_source_ != source)) {
        if (Outcome<Transcoder> opened = Transcoder::open(source, to_)) {
            transcoder_ = std::move(*opened);
            transcoder_source_ = source;
        } else {
            fail(opened.error().reason);
        }
    }
    return ok() ? &*transcoder_ : nullptr;
}

void Rewriter::append(Transcoder& transcoder, ByteView text) {
    if (const Outcome<void> done = transcoder.append(text, output_, limit_); !done) {
        fail(done.error().reason);
    }
}

void Rewriter::pad(ByteView filler, std::size_t end) {
    while (position() < end) {
        Encoder{output_}.raw(filler);
    }
    if (position() > end) {
        fail(Reason::converted_string_too_big);
    }
}

void Rewriter::text(std::size_t size, std::int32_t ccsid) {
    const Form source = source_form(ccsid);
    if (source.writes_text_like(to_)) {
        bytes(size);
    } else if (Transcoder* transcoder = transcoder_from(source)) {
        append(*transcoder, take(size));
    }
}

void Rewriter::field(std::size_t width) {
    if (from_.writes_text_like(to_)) {
        bytes(width);
        return;
    }
    Transcoder* transcoder = transcoder_from(from_);
    if (transcoder == nullptr) {
        return;
    }
    // A structure's fields have room only for sets in which a letter takes one byte.
    if (transcoder->source_blank().size() > 1) {
        fail(Reason::source_ccsid_error);
    } else if (transcoder->target_blank().size() > 1) {
        fail(Reason::target_ccsid_error);
    }
    const std::size_t end = position() + width;
    const ByteView whole = take(width);
    // What follows a NUL is whatever lay in the sender's memory, and need not be text.
    if (const std::size_t nul = text_of(whole).find('\0'); nul != std::string_view::npos) {
        append(*transcoder, whole.first(nul));
        pad(std::array{std::byte{0}}, end);
    } else {
        append(*transcoder, without_trailing(transcoder->source_blank(), whole));
        pad(transcoder->target_blank(), end);
    }
}

std::size_t Rewriter::text_list(std::size_t count, std::size_t width, std::int32_t ccsid) {
    const Form source = source_form(ccsid);
    if (count * width == 0 || source.writes_text_like(to_)) {
        bytes(count * width);
        return width;
    }
    const ByteView all = take(count * width);
    Transcoder* transcoder = transcoder_from(source);
    if (transcoder == nullptr) {
        return 0;
    }
    const ByteView old_blank = transcoder->source_blank();
    const ByteView new_blank = transcoder->target_blank();
    const auto append_one = [&](std::size_t index) {
        append(*transcoder, without_trailing(old_blank, all.subspan(index * width, width)));
    };
    // Once to find the longest, and once to write them.
    const std::size_t start = position();
    std::size_t new_width = width / old_blank.size() * new_blank.size();
    for (std::size_t index = 0; index < count && ok(); ++index) {
        append_one(index);
        new_width = std::max(new_width, position() - start);
        output_.resize(start);
    }
    if (start + count * new_width > limit_) {
        fail(Reason::converted_msg_too_big);
    }
    for (std::size_t index = 0; index < count && ok(); ++index) {
        append_one(index);
        pad(new_blank, start + (index + 1) * new_width);
    }
    return new_width;
}

}  // namespace quoin::convert
