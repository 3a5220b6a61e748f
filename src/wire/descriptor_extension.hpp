// The MQMDE, which carries the fields of a version 2 MQMD at the front of a message's data, for an
// application that has a version 1 MQMD.
#pragma once

#include <cstdint>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "message/descriptor.hpp"

namespace quoin::wire {

inline constexpr std::uint32_t descriptor_extension_size = 72;

/// For a put. If `data` starts with an extension, moves its fields into `descriptor`, and returns
/// the data after it. One that would override group fields already set, or is of a version that we
/// do not know, stays in the data. A malformed one is refused with 2248.
Outcome<ByteView> absorb_extension(message::Descriptor& descriptor, ByteView data);

/// For a get with a version 1 MQMD. If any group field is set, returns the extension that goes in
/// front of the data, and makes `descriptor` describe it. Otherwise returns no bytes.
Bytes extract_extension(message::Descriptor& descriptor);

}  // namespace quoin::wire
