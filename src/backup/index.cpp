#include "backup/index.hpp"

#include <set>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/checksum.hpp"

namespace quoin::backup {
namespace {

constexpr std::string_view signature = "QUOINBAK";
constexpr std::uint8_t backup_format = 1;

Item decode_item(Decoder& decoder) {
    Item item;
    std::string_view path;
    std::string_view target;
    decoder(item.kind, path, item.size, item.checksum, target);
    if (item.kind < Item::Kind::folder || item.kind > Item::Kind::link) {
        decoder.reject();
    }
    item.path = path;
    item.target = target;
    return item;
}

Result<void> check_paths(const std::vector<Item>& items) {
    std::set<std::string_view> paths;
    // Each but the top has a slash at its end.
    std::set<std::string> folders{""};
    for (const Item& item : items) {
        const std::size_t start = item.path.rfind('/') + 1;
        const std::string name = item.path.substr(start);
        if (name.empty() || name == "." || name == ".." || name.find('\0') != std::string::npos ||
            !folders.contains(item.path.substr(0, start)) || !paths.insert(item.path).second) {
            return fail(fmt::format("it lists '{}', which cannot be in a backup", item.path));
        }
        if (item.kind == Item::Kind::folder) {
            folders.insert(item.path + '/');
        }
    }
    return {};
}

}  // namespace

Bytes encode_index(const Index& index) {
    Bytes stored;
    Encoder encoder{stored};
    encoder.put(std::uint32_t{0});
    encoder.raw(bytes_of(signature));
    encoder(backup_format, index.name, std::int64_t{index.taken_at.time_since_epoch().count()});
    for (const Item& item : index.items) {
        encoder(item.kind, std::string_view{item.path}, item.size, item.checksum,
                std::string_view{item.target});
    }
    store::seal_with_checksum(stored);
    return stored;
}

Result<Index> decode_index(ByteView stored) {
    Decoder decoder{stored};
    decoder.read<std::uint32_t>();
    if (text_of(decoder.raw(signature.size())) != signature) {
        return fail("it is not the index of a backup");
    }
    if (!store::has_valid_checksum(stored)) {
        return fail("it fails its checksum");
    }
    if (const auto format = decoder.read<std::uint8_t>(); format != backup_format) {
        return fail(
            fmt::format("it has format version {}, and this release reads {}: use the release that "
                        "wrote it, or a later one",
                        format, backup_format));
    }
    Index index;
    decoder(index.name);
    index.taken_at = WallTime{WallTime::duration{decoder.read<std::int64_t>()}};
    while (!decoder.at_end()) {
        index.items.push_back(decode_item(decoder));
    }
    if (!decoder.ok() || !is_valid_name(index.name.view())) {
        return fail("it is malformed");
    }
    return check_paths(index.items).map([&] { return std::move(index); });
}

}  // namespace quoin::backup
