#include "wire/compression/layout.hpp"

#include <initializer_list>

#include "wire/pushing.hpp"
#include "wire/splitting.hpp"
#include "wire/transfer.hpp"

namespace quoin::wire {
namespace {

using Stretch = HeaderLayout::Stretch;

/// A structure's identifier and version, which tell its length.
constexpr std::size_t identity_size = 8;

/// Passes over a structure, which has one of `sizes` by its version.
Stretch skip_structure(Reader& reader, std::string_view tag,
                       std::initializer_list<std::size_t> sizes) {
    std::int32_t version = 0;
    transfer_version(reader, tag, version, static_cast<std::int32_t>(sizes.size()));
    const std::size_t offset = reader.position();
    return {offset,
            reader.ok() ? reader.raw(sizes.begin()[version - 1] - identity_size).size() : 0};
}

Stretch skip_descriptor(Reader& reader) {
    return skip_structure(reader, "MD  ", {324, 364});
}

Stretch skip_put_options(Reader& reader) {
    return skip_structure(reader, "PMO ", {128, 152, 176});
}

Stretch skip_get_options(Reader& reader) {
    return skip_structure(reader, "GMO ", {72, 80, 100, 112});
}

/// Those of PushedFields that come before its descriptor.
void skip_pushed_fields(Reader& reader) {
    reader.unused(30);
    reader.unused(reader.read<std::uint8_t>());  // The queue's name.
    reader.unused(padding_after(reader.position()));
}

bool has_trailing_parts(const ObjectDescriptor& object) {
    return !object.destinations.empty() || !object.object_string.text.empty() ||
           !object.selection.text.empty() || !object.resolved_object_string.text.empty();
}

bool is_put_reply(SegmentType type) {
    return type == reply_to(SegmentType::put) || type == reply_to(SegmentType::put_one);
}

bool is_type(SegmentType type, SegmentType call) {
    return type == call || type == reply_to(call);
}

}  // namespace

Series series_of(SegmentType type) {
    if (is_type(type, SegmentType::put) || is_type(type, SegmentType::put_one)) {
        return Series::puts;
    }
    if (is_type(type, SegmentType::get)) {
        return Series::gets;
    }
    if (type == SegmentType::pushed_message) {
        return Series::pushes;
    }
    return type == SegmentType::message ? Series::transfers : Series::none;
}

bool carries_message(const Segment& segment) {
    const SegmentType type = segment.header.type;
    if (type == reply_to(SegmentType::get)) {
        return !segment.header.has(flag::first) ||
               segment.reader().read<CallHeader>().completion != MQCC_FAILED;
    }
    return type == SegmentType::put || type == SegmentType::put_one ||
           type == SegmentType::pushed_message || type == SegmentType::message;
}

std::size_t clear_size(const SegmentHeader& header) {
    if (header.type == SegmentType::pushed_message) {
        return PushHeader::size;
    }
    return header.type >= SegmentType::connect && header.has(flag::first) ? CallHeader::size : 0;
}

std::optional<HeaderLayout> header_layout(const Segment& segment) {
    const SegmentHeader& header = segment.header;
    const std::size_t clear = clear_size(header);
    if (!header.has(flag::first) || segment.payload.size() < clear) {
        return std::nullopt;
    }
    Reader reader{segment.payload.subspan(clear), header.order};
    HeaderLayout layout;
    auto& [descriptor, options] = layout.compared;
    switch (const Series series = series_of(header.type)) {
        case Series::puts:
        case Series::gets:
            if (is_type(header.type, SegmentType::put_one)) {
                layout.has_appendix = has_trailing_parts(reader.read<ObjectDescriptor>());
            }
            descriptor = skip_descriptor(reader);
            options = series == Series::puts ? skip_put_options(reader) : skip_get_options(reader);
            reader.unused(4);  // The data's length, or the start of a distribution list's records.
            layout.has_appendix |= is_put_reply(header.type) && !reader.at_end();
            break;
        case Series::pushes:
            skip_pushed_fields(reader);
            descriptor = skip_descriptor(reader);
            if (segment.reader().read<PushHeader>().version == push_version_with_options) {
                options = skip_get_options(reader);
            }
            break;
        case Series::transfers:
            descriptor.size = reader.raw(MessageHeader::size + sizeof(MQXQH)).size();
            break;
        case Series::none:
            return std::nullopt;
    }
    layout.size = reader.position();
    return reader.ok() ? std::optional{layout} : std::nullopt;
}

}  // namespace quoin::wire
