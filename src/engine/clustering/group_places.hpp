// Where the latest groups and segmented messages have gone, so that the rest of each can follow. A
// persistent one's place is stored before its first message is, and so outlives a restart.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "message/descriptor.hpp"

namespace quoin::store {
class Store;
}

namespace quoin::engine {

/// One instance, and the way there.
struct Placement {
    QueueManagerName member;
    ChannelName channel;

    friend bool operator==(const Placement&, const Placement&) = default;
};

class GroupPlaces {
public:
    /// Those that have had their last message are forgotten first.
    static constexpr std::size_t most_remembered = 4'096;

    explicit GroupPlaces(store::Store& store) : store_(store) {}

    void load();

    /// `name` is what the group is put to. Null if it is not remembered.
    [[nodiscard]] const Placement* find(const GroupId& group, std::string_view name) const;
    void remember(const message::Descriptor& descriptor, std::string_view name,
                  const Placement& placement);

private:
    /// Whether it is unfinished, and the number of its latest message.
    using Worth = std::pair<bool, std::uint64_t>;

    struct Memory {
        Placement placement;
        Worth worth;
        bool is_stored = false;
    };

    store::Store& store_;
    /// By their keys in the store.
    std::map<std::string, Memory> groups_;
    std::map<Worth, std::string> by_worth_;
    std::uint64_t last_number_ = 0;
};

}  // namespace quoin::engine
