// What a peer may cost. docs/rest.md states these.
#pragma once

#include <chrono>
#include <cstddef>

namespace quoin::http::limits {

/// The request line and the headers together.
inline constexpr std::size_t head_bytes = 32 * 1024;

/// Reading pauses while this much is held that nobody has asked for yet.
inline constexpr std::size_t unasked_bytes = 64 * 1024;

inline constexpr std::size_t connections = 512;

/// Between requests.
inline constexpr std::chrono::seconds idle_time{60};

/// From the first byte of a request to the end of its headers.
inline constexpr std::chrono::seconds head_time{10};

/// For a body to make any progress, in either direction.
inline constexpr std::chrono::seconds stall_time{30};

/// How long the rest of a refused request is read and dropped. To close at once would reset the
/// connection, and the peer might never see why.
inline constexpr std::chrono::seconds linger_time{2};

}  // namespace quoin::http::limits
