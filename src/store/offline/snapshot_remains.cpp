#include "store/offline/snapshot_remains.hpp"

#include <algorithm>
#include <tuple>

#include "base/codec.hpp"
#include "store/records.hpp"

namespace quoin::store {
namespace {

constexpr std::size_t extent_bytes = 12;
constexpr unsigned held_state_bit = 2;
constexpr unsigned highest_state = 3;

Serial skip_message(Decoder& decoder) {
    const Serial serial = decode_identity(decoder).serial;
    const unsigned state = decoder.read<std::uint8_t>();
    if ((state & held_state_bit) != 0) {
        decoder.read<Holder>();
    }
    decoder.read<std::uint32_t>();  // The count of gets.
    const auto pieces = decoder.read<std::uint32_t>();
    decoder.raw(pieces * extent_bytes);
    if (state > highest_state || pieces == 0) {
        decoder.reject();
    }
    return serial;
}

std::optional<SnapshotRemnant> first_item(ByteView items) {
    Decoder decoder{items};
    SnapshotRemnant item;
    const auto kind = decoder.read<SnapshotItem>();
    if (kind == SnapshotItem::message) {
        item.serial = skip_message(decoder);
    } else if (kind == SnapshotItem::definition) {
        decoder(item.key);
        decoder.read<ByteView>();
    } else {
        decoder.reject();
    }
    item.bytes = items.first(items.size() - decoder.rest().size());
    return decoder.ok() ? std::optional{item} : std::nullopt;
}

/// Bytes in the middle of an item can parse as one by chance, but hardly as one that fits in.
bool is_plausible(const std::vector<SnapshotRemnant>& items) {
    const SnapshotRemnant& first = items.front();
    const auto is_control = [](char each) { return static_cast<unsigned char>(each) < ' '; };
    if (!first.serial && (first.key.empty() || std::ranges::any_of(first.key, is_control))) {
        return false;
    }
    return items.size() == 1 ||
           std::tie(first.serial, first.key) < std::tie(items[1].serial, items[1].key);
}

}  // namespace

std::vector<SnapshotRemnant> take_leading_items(ByteView& items) {
    std::vector<SnapshotRemnant> found;
    while (const std::optional<SnapshotRemnant> item = first_item(items)) {
        found.push_back(*item);
        items = items.subspan(item->bytes.size());
    }
    return found;
}

std::vector<SnapshotRemnant> trailing_items(ByteView tail) {
    for (; !tail.empty(); tail = tail.subspan(1)) {
        ByteView rest = tail;
        std::vector<SnapshotRemnant> found = take_leading_items(rest);
        if (rest.empty() && is_plausible(found)) {
            return found;
        }
    }
    return {};
}

}  // namespace quoin::store
