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
    std::string_view format;
    /// Zero if the header has a StrucLength, which follows its StrucId and Version.
    std::size_t fixed_size;
    /// Of the Encoding, CodedCharSetId and Format of what follows, which lie together.
    std::size_t next_offset;
};

constexpr std::size_t length_offset = offsetof(MQRFH2, StrucLength);
constexpr std::size_t usual_offset = offsetof(MQRFH2, Encoding);
constexpr std::size_t next_size = 16;

constexpr auto layouts = std::to_array<Layout>({
    {MQFMT_RF_HEADER_2, 0, usual_offset},
    {MQFMT_RF_HEADER_1, 0, usual_offset},
    {MQFMT_MD_EXTENSION, 0, usual_offset},
    {MQFMT_DIST_HEADER, 0, usual_offset},
    {MQFMT_REF_MSG_HEADER, 0, usual_offset},
    {MQFMT_WORK_INFO_HEADER, 0, usual_offset},
    {MQFMT_EMBEDDED_PCF, 0, usual_offset},
    {MQFMT_CICS, 0, usual_offset},
    {MQFMT_IMS, 0, usual_offset},
    {MQFMT_DEAD_LETTER_HEADER, sizeof(MQDLH), offsetof(MQDLH, Encoding)},
    {MQFMT_XMIT_Q_HEADER, sizeof(MQXQH), offsetof(MQXQH, MsgDesc) + offsetof(MQMD1, Encoding)},
});

const Layout* layout_of(const Format& format) {
    const auto* found = std::ranges::find(
        layouts, format.view(), [](const Layout& layout) { return unpadded(layout.format); });
    return found == layouts.end() ? nullptr : found;
}

std::uint32_t integer_at(ByteView header, std::size_t offset, std::int32_t encoding) {
    const auto value = Decoder{header.subspan(offset)}.read<std::uint32_t>();
    return (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_NORMAL ? __builtin_bswap32(value)
                                                                   : value;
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
    return {.format = Format{text_of(header.subspan(layout.next_offset + 8, Format::capacity))},
            .ccsid = ccsid > 0 ? ccsid : own.ccsid,
            .encoding = encoding > 0 ? encoding : own.encoding};
}

}  // namespace

Result<Payload> find_payload(const Representation& first, ByteView data) {
    Payload payload{.representation = first};
    while (const Layout* layout = layout_of(payload.representation.format)) {
        const ByteView rest = data.subspan(payload.offset);
        const std::size_t least = layout->next_offset + next_size;
        std::size_t size = layout->fixed_size;
        if (size == 0 && rest.size() >= least) {
            size = integer_at(rest, length_offset, payload.representation.encoding);
        }
        if (size < least || size > rest.size()) {
            return fail("the " + std::string{payload.representation.format.view()} +
                        " header at offset " + std::to_string(payload.offset) +
                        " has an impossible length");
        }
        payload = {payload.offset + size,
                   next_representation(*layout, rest, payload.representation)};
    }
    return payload;
}

}  // namespace quoin::message
