#include "store/checksum.hpp"

#include <cstring>

#include <isa-l/crc.h>

#include "base/codec.hpp"

namespace quoin::store {

std::uint32_t checksum(ByteView bytes, std::uint32_t previous) {
    // ISA-L only reads the buffer, though its declaration does not say so.
    auto* data = const_cast<unsigned char*>(reinterpret_cast<const unsigned char*>(bytes.data()));
    return ~crc32_iscsi(data, static_cast<int>(bytes.size()), ~previous);
}

void seal_with_checksum(MutableByteView record) {
    const std::uint32_t value = checksum(record.subspan(sizeof value));
    std::memcpy(record.data(), &value, sizeof value);
}

bool has_valid_checksum(ByteView record) {
    Decoder decoder{record};
    const auto expected = decoder.read<std::uint32_t>();
    return decoder.ok() && checksum(decoder.rest()) == expected;
}

}  // namespace quoin::store
