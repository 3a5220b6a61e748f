#include "message/headers.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include <cmqcfc.h>

#include "base/codec.hpp"

namespace quoin::message {
namespace {

struct Layout {
    Format format;
    /// Zero if the header has a StrucLength, which follows its StrucId and Version.
    std::size_t fixed_size;
    /// Of the Encoding, CodedCharSetId and Format of what follows, which lie together.
    std::size_t next_offset;
};

constexpr std::size_t length_offset = offsetof(MQRFH2, StrucLength);
constexpr std::size_t usual_offset = offsetof(MQRFH2, Encoding);
constexpr std::size_t next_size = 16;

constexpr auto layouts = std::to_array<Layout>({
    {Format{MQFMT_RF_HEADER_2}, 0, usual_offset},
    {Format{MQFMT_RF_HEADER_1}, 0, usual_offset},
    {Format{MQFMT_MD_EXTENSION}, 0, usual_offset},
    {Format{MQFMT_DIST_HEADER}, 0, usual_offset},
    {Format{MQFMT_REF_MSG_HEADER}, 0, usual_offset},
    {Format{MQFMT_WORK_INFO_HEADER}, 0, usual_offset},
    {Format{MQFMT_EMBEDDED_PCF}, 0, usual_offset},
    {Format{MQFMT_CICS}, 0, usual_offset},
    {Format{MQFMT_IMS}, 0, usual_offset},
    {Format{MQFMT_DEAD_LETTER_HEADER}, sizeof(MQDLH), offsetof(MQDLH, Encoding)},
    {Format{MQFMT_XMIT_Q_HEADER}, sizeof(MQXQH),
     offsetof(MQXQH, MsgDesc) + offsetof(MQMD1, Encoding)},
});

const Layout* layout_of(const Format& format) {
    const auto* found = std::ranges::find(layouts, format, &Layout::format);
    return found == layouts.end() ? nullptr : found;
}

struct Range {
    unsigned char code;
    std::string_view letters;
};

/// The characters of a format's name lie in the same places in all EBCDIC code pages.
constexpr auto ebcdic_ranges = std::to_array<Range>({
    {0x00, {"\0", 1}},
    {0x40, " "},
    {0x4B, "."},
    {0x60, "-/"},
    {0x6D, "_"},
    {0x81, "abcdefghi"},
    {0x91, "jklmnopqr"},
    {0xA2, "stuvwxyz"},
    {0xC1, "ABCDEFGHI"},
    {0xD1, "JKLMNOPQR"},
    {0xE2, "STUVWXYZ"},
    {0xF0, "0123456789"},
});

char from_ebcdic(char code) {
    for (const Range& range : ebcdic_ranges) {
        const auto index = static_cast<std::size_t>(static_cast<unsigned char>(code) - range.code);
        if (index < range.letters.size()) {
            return range.letters[index];
        }
    }
    return '?';
}

char to_ebcdic(char letter) {
    for (const Range& range : ebcdic_ranges) {
        if (const std::size_t index = range.letters.find(letter); index < range.letters.size()) {
            return static_cast<char>(range.code + index);
        }
    }
    return '\x6F';
}

/// Every StrucId begins with a capital letter, which only EBCDIC puts this high.
bool is_ebcdic(ByteView header) {
    return header.front() >= std::byte{0xC1};
}

Representation next_representation(const Layout& layout, ByteView header,
                                   const Representation& own) {
    const auto field = [&](std::size_t offset) {
        return static_cast<std::int32_t>(
            integer_at(header, layout.next_offset + offset, own.encoding));
    };
    // Some headers leave these fields unused, which means the same as inheriting.
    const std::int32_t encoding = field(0);
    const std::int32_t ccsid = field(4);
    return {.format = Format{header_text(header, layout.next_offset + 8, Format::capacity)},
            .ccsid = ccsid > 0 ? ccsid : own.ccsid,
            .encoding = encoding > 0 ? encoding : own.encoding};
}

}  // namespace

bool is_header(const Format& format) {
    return layout_of(format) != nullptr;
}

Result<std::optional<Header>> read_header(const Representation& own, ByteView data) {
    const Layout* layout = layout_of(own.format);
    if (layout == nullptr) {
        return std::nullopt;
    }
    const std::size_t least = layout->next_offset + next_size;
    std::size_t size = layout->fixed_size;
    if (size == 0 && data.size() >= least) {
        size = integer_at(data, length_offset, own.encoding);
    }
    if (size < least || size > data.size()) {
        return fail("has an impossible length");
    }
    return Header{size, layout->next_offset, next_representation(*layout, data, own)};
}

Result<Payload> find_payload(const Representation& first, ByteView data) {
    Payload payload{.representation = first};
    while (true) {
        const auto header = read_header(payload.representation, data.subspan(payload.offset));
        if (!header) {
            return fail("the " + std::string{payload.representation.format.view()} +
                        " header at offset " + std::to_string(payload.offset) + " " +
                        header.error().message);
        }
        if (!*header) {
            return payload;
        }
        payload = {payload.offset + (*header)->size, (*header)->next};
    }
}

std::uint32_t integer_at(ByteView header, std::size_t offset, std::int32_t encoding) {
    const auto value = Decoder{header.subspan(offset)}.read<std::uint32_t>();
    return is_big_endian(encoding) ? __builtin_bswap32(value) : value;
}

void set_integer_at(MutableByteView header, std::size_t offset, std::int32_t encoding,
                    std::int32_t value) {
    const auto bits = static_cast<std::uint32_t>(value);
    const std::uint32_t ordered = is_big_endian(encoding) ? __builtin_bswap32(bits) : bits;
    copy_bytes(std::as_bytes(std::span{&ordered, 1}), header.subspan(offset));
}

std::string header_text(ByteView header, std::size_t offset, std::size_t size) {
    std::string text{text_of(header.subspan(offset, size))};
    if (is_ebcdic(header)) {
        std::ranges::transform(text, text.begin(), from_ebcdic);
    }
    return text;
}

void describe_next(MutableByteView header, std::size_t next_offset, std::int32_t encoding,
                   const Representation& next) {
    set_integer_at(header, next_offset, encoding, next.encoding);
    set_integer_at(header, next_offset + 4, encoding, next.ccsid);
    std::array<char, Format::capacity> name{};
    pad_into(name, next.format.view());
    if (is_ebcdic(header)) {
        std::ranges::transform(name, name.begin(), to_ebcdic);
    }
    copy_bytes(std::as_bytes(std::span{name}), header.subspan(next_offset + 8));
}

}  // namespace quoin::message
