// How two ends come from their lists to one way of compressing headers, and one for data.
#pragma once

#include <cstdint>
#include <span>

#include "wire/compression/methods.hpp"
#include "wire/control.hpp"

namespace quoin::wire {

/// From COMPHDR and COMPMSG. ANY becomes every method, and a value that names none is left out.
CompressionLists compression_lists(std::span<const std::int32_t> header,
                                   std::span<const std::int32_t> message);

CompressionLists compression_in(const InitialData& terms);
void set_compression(InitialData& terms, const CompressionLists& lists);

/// Of each list, the first method offered that is also allowed, or else none. Methods that only
/// Quoin is known to frame as we do are chosen only if `peer` says that it is Quoin's. Its
/// capabilities say whether this is a client channel.
CompressionLists choose_compression(const CompressionLists& offered,
                                    const CompressionLists& allowed, const InitialData& peer);

}  // namespace quoin::wire
