#include "engine/clustering/group_places.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/store.hpp"

namespace quoin::engine {
namespace {

constexpr std::string_view group_place_prefix = "cluster-group/";

std::string key_of_group(const GroupId& group, std::string_view name) {
    return fmt::format("{}{} {}", group_place_prefix, to_hex(group.bytes), name);
}

}  // namespace

void GroupPlaces::load() {
    store_.for_each_definition([&](std::string_view key, ByteView value) {
        if (key.starts_with(group_place_prefix)) {
            Memory memory{.is_stored = true};
            Decoder{value}(memory.number, memory.placement.member, memory.placement.channel);
            groups_.emplace(key, memory);
            by_age_.emplace(memory.number, key);
            last_number_ = std::max(last_number_, memory.number);
        }
    });
}

const Placement* GroupPlaces::find(const GroupId& group, std::string_view name) const {
    const auto found = groups_.find(key_of_group(group, name));
    return found == groups_.end() ? nullptr : &found->second.placement;
}

void GroupPlaces::remember(const GroupId& group, std::string_view name, const Placement& placement,
                           bool is_persistent) {
    const std::string key = key_of_group(group, name);
    Memory& memory = groups_[key];
    by_age_.erase(std::exchange(memory.number, ++last_number_));
    by_age_.emplace(memory.number, key);
    store::Transaction transaction;
    if (memory.is_stored ? memory.placement != placement : is_persistent) {
        Bytes value;
        Encoder{value}(memory.number, placement.member, placement.channel);
        transaction.define(key, value);
        memory.is_stored = true;
    }
    memory.placement = placement;
    if (by_age_.size() > most_remembered) {
        const std::string oldest = by_age_.extract(by_age_.begin()).mapped();
        if (groups_.extract(oldest).mapped().is_stored) {
            transaction.undefine(oldest);
        }
    }
    if (transaction.is_persistent()) {
        store_.commit(transaction);
    }
}

}  // namespace quoin::engine
