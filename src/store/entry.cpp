#include "store/entry.hpp"

#include <cstring>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/checksum.hpp"

namespace quoin::store {

std::size_t entry_size(RecordParts record) {
    std::size_t size = entry_header_size;
    for (const ByteView part : record) {
        size += part.size();
    }
    return size;
}

std::array<std::byte, entry_header_size> entry_header(EntryKind kind, EntryNumber number,
                                                      RecordParts record) {
    std::array<std::byte, entry_header_size> header{};
    const auto place = [&header](std::size_t offset, auto value) {
        std::memcpy(&header.at(offset), &value, sizeof value);
    };
    place(4, static_cast<std::uint32_t>(entry_size(record)));
    place(8, number.index);
    place(16, number.term);
    place(24, format_version);
    place(25, kind);

    std::uint32_t sum = checksum(ByteView{header}.subspan(sizeof sum));
    for (const ByteView part : record) {
        sum = checksum(part, sum);
    }
    place(0, sum);
    return header;
}

Result<Entry> decode_entry(ByteView bytes) {
    Entry entry{};
    std::uint32_t sum = 0;
    std::uint32_t length = 0;
    std::uint8_t version = 0;
    Decoder decoder{bytes};
    decoder(sum, length, entry.number.index, entry.number.term, version, entry.kind);
    if (!decoder.ok() || length < entry_header_size || length > bytes.size()) {
        return fail("an entry has an impossible length");
    }
    if (!has_valid_checksum(bytes.first(length))) {
        return fail("an entry fails its checksum");
    }
    if (!is_readable_version(version)) {
        return fail(fmt::format("an entry has format version {}, and this release reads 1 to {}",
                                version, format_version));
    }
    entry.record = bytes.subspan(entry_header_size, length - entry_header_size);
    return entry;
}

}  // namespace quoin::store
