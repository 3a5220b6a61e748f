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

bool is_last_of_group(std::int32_t flags) {
    const auto is_open = [&](std::int32_t member, std::int32_t last) {
        return (flags & (member | last)) == member;
    };
    return !is_open(MQMF_MSG_IN_GROUP, MQMF_LAST_MSG_IN_GROUP) &&
           !is_open(MQMF_SEGMENT, MQMF_LAST_SEGMENT);
}

}  // namespace

void GroupPlaces::load() {
    store_.for_each_definition([&](std::string_view key, ByteView value) {
        if (key.starts_with(group_place_prefix)) {
            Memory memory{.is_stored = true};
            Decoder input{value};
            memory.worth = {input.read<std::uint8_t>() != 0, input.read<std::uint64_t>()};
            input(memory.placement.member, memory.placement.channel);
            groups_.emplace(key, memory);
            by_worth_.emplace(memory.worth, key);
            last_number_ = std::max(last_number_, memory.worth.second);
        }
    });
}

const Placement* GroupPlaces::find(const GroupId& group, std::string_view name) const {
    const auto found = groups_.find(key_of_group(group, name));
    return found == groups_.end() ? nullptr : &found->second.placement;
}

void GroupPlaces::remember(const message::Descriptor& descriptor, std::string_view name,
                           const Placement& placement) {
    const bool is_persistent = descriptor.persistence == message::Persistence::persistent;
    if (is_persistent && store_.is_full()) {
        return;  // The put is about to be refused.
    }
    const std::string key = key_of_group(descriptor.group.id, name);
    const Worth worth{!is_last_of_group(descriptor.group.flags), ++last_number_};
    Memory& memory = groups_[key];
    store::Transaction transaction;
    if (memory.is_stored ? memory.placement != placement || memory.worth.first != worth.first
                         : is_persistent) {
        Bytes value;
        Encoder{value}(static_cast<std::uint8_t>(worth.first), worth.second, placement.member,
                       placement.channel);
        transaction.define(key, value);
        memory.is_stored = true;
    }
    memory.placement = placement;
    by_worth_.erase(std::exchange(memory.worth, worth));
    by_worth_.emplace(worth, key);
    if (by_worth_.size() > most_remembered) {
        const std::string least = by_worth_.extract(by_worth_.begin()).mapped();
        if (groups_.extract(least).mapped().is_stored) {
            transaction.undefine(least);
        }
    }
    if (transaction.is_persistent()) {
        store_.commit(transaction);
    }
}

}  // namespace quoin::engine
