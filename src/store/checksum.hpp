// CRC-32C, the checksum of everything that the store writes.
#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace quoin::store {

/// Pass an earlier result as `previous` to go on from where it stopped.
std::uint32_t checksum(ByteView bytes, std::uint32_t previous = 0);

/// Writes, into the first four bytes of `record`, the checksum of the rest.
void seal_with_checksum(MutableByteView record);

/// Whether `record` is as `seal_with_checksum` left it.
bool has_valid_checksum(ByteView record);

}  // namespace quoin::store
