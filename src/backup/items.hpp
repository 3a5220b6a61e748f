// Listing, checking and copying the files in a queue manager's folder. These block.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "backup/index.hpp"

namespace quoin::backup {

/// All that the queue manager needs beside its store: not its lock, socket and logs. Sizes and
/// checksums are left for `copy_items`.
Result<std::vector<Item>> list_other_items(const std::filesystem::path& folder);

/// The folder `store`, and each file in it with its size and checksum.
Result<std::vector<Item>> measure_store(const std::filesystem::path& folder);

bool is_of_store(const Item& item);

/// Fails unless each file has its size and checksum.
Result<void> check_items(std::span<const Item> items, const std::filesystem::path& folder);

/// Copies folders and files durably, for their owner alone, and notes sizes and checksums.
Result<void> copy_items(std::span<Item> items, const std::filesystem::path& from,
                        const std::filesystem::path& to);

/// Only in a queue manager's own folder. In a backup, a link would lead an archiver astray.
Result<void> make_links(std::span<const Item> items, const std::filesystem::path& to);

/// Fails if `path` lies in the queue manager's folder or store, however it is spelt.
Result<void> expect_outside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace quoin::backup
