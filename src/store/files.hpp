// The names of a store's files, and how damage to one is reported.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/btree_set.h>

#include "base/result.hpp"
#include "store/disk.hpp"
#include "store/position.hpp"

namespace quoin::store {

inline constexpr std::string_view manifest_file = "manifest";

/// Non-persistent bodies that do not fit in memory. It means nothing after a restart.
inline constexpr std::string_view scratch_file = "scratch";

/// Is there if the store is one replica of a group. src/replica writes it.
inline constexpr std::string_view replica_file = "replica";

/// A file is made under this name and then renamed, so that no other name is ever half made.
inline constexpr std::string_view unfinished_file = "unfinished";

/// `0000000007.log`
std::string segment_file(SegmentNumber segment);

std::optional<SegmentNumber> segment_of_file(std::string_view name);

using Segments = absl::btree_set<SegmentNumber>;

Segments segments_among(const std::vector<std::string>& names);

template <typename T>
Result<T> as_result(DiskResult<T> result) {
    return std::move(result).map_error([](const DiskError& error) { return Error{error.message}; });
}

std::string describe_damage(const Disk& disk, std::string_view file, std::uint64_t offset,
                            std::string_view what);

std::string describe_damage(const Disk& disk, Position position, std::string_view what);

/// Gives the unfinished file its real name, durably.
DiskResult<void> finish_file(Disk& disk, File& unfinished, std::string_view name);

}  // namespace quoin::store
