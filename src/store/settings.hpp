// The sizes that shape a store. The simulation makes them tiny, so that a short run meets every
// boundary.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "store/disk.hpp"

namespace quoin::store {

inline constexpr std::size_t kibibyte = 1024;
inline constexpr std::size_t mebibyte = 1024 * kibibyte;

/// Whether a store stands alone, or is one replica of a group.
enum class Company : bool { none, group };

struct Settings {
    /// The size of each log file. An existing store keeps the size with which it was made.
    std::uint32_t segment_bytes = 8 * mebibyte;

    /// How much log may follow a checkpoint before the next is taken, which bounds the time of a
    /// restart. A large index stretches it, so that checkpoints stay a fixed share of the writing.
    std::uint64_t checkpoint_interval_bytes = 32 * mebibyte;

    /// Memory for message bodies. The rest are on disk alone.
    std::size_t cache_bytes = 64 * mebibyte;

    /// How much log a replica keeps for another that has fallen behind, beyond the size of a whole
    /// copy. Past that, a copy is the cheaper.
    std::uint64_t kept_for_replicas_bytes = 256 * mebibyte;

    static constexpr bool is_valid_segment_size(std::size_t bytes) {
        return bytes >= 64 * kibibyte && bytes <= 16 * mebibyte && bytes % block_size == 0;
    }

    /// The most of a body, a commit or a checkpoint that goes into one log entry.
    /// It is several blocks, so that padding stays a small part of a checkpoint.
    [[nodiscard]] std::size_t piece_bytes() const {
        return std::max<std::size_t>(segment_bytes / 32, 2 * block_size);
    }

    /// How many messages a checkpoint or a compaction looks at before other work gets a turn.
    [[nodiscard]] std::size_t messages_per_step() const { return piece_bytes() / 32; }

    /// The most that one write holds. Puts wait while this much is unwritten.
    [[nodiscard]] std::size_t write_bytes() const { return 4 * piece_bytes(); }
};

}  // namespace quoin::store
