// Splits a checkpoint's slice into its items, so that damage to one need not cost them all.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "store/message.hpp"

namespace quoin::store {

struct SnapshotRemnant {
    ByteView bytes;
    /// A message has a serial, and a definition has a key.
    std::optional<Serial> serial;
    std::string_view key;
};

/// Takes whole items from the front of `items`, and leaves the rest.
std::vector<SnapshotRemnant> take_leading_items(ByteView& items);

/// The longest run of whole items that ends where `tail` does.
std::vector<SnapshotRemnant> trailing_items(ByteView tail);

}  // namespace quoin::store
