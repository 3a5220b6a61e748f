// What a replica is given by whoever runs it.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "store/settings.hpp"

namespace quoin::store {
class Store;
}

namespace quoin::replica {

inline constexpr std::chrono::milliseconds usual_timeout{500};

struct Setup {
    std::string name;
    /// All of the group, in order of name.
    std::vector<std::string> names;
    /// A leader is replaced when it has been silent for between once and twice this.
    std::chrono::milliseconds timeout = usual_timeout;
    store::Settings store = {};
    /// Drawn anew for each life. It must not be 0.
    std::uint64_t randomness = 0;
};

/// Connections to the other replicas, which keep frames whole and in order until they end. No call
/// on a replica is made from within one of these.
class Links {
public:
    /// The frame is `head` and then `body`. Without a link it is dropped.
    virtual void send(std::string_view peer, ByteView head, ByteView body) = 0;

    /// Ends the link, so that another will be made.
    virtual void drop(std::string_view peer) = 0;

protected:
    ~Links() = default;
};

class Owner {
public:
    /// This replica leads, and has all that was ever confirmed: start a queue manager on `store`.
    virtual void on_active(store::Store& store) = 0;

    /// Another would be a better leader. Wind the queue manager down, and call `resign`.
    virtual void on_unfit() = 0;

    /// This life is over, and nothing more will be confirmed. Stop the runtime, end the links and
    /// destroy the replica. A new one then goes on from what is on the disk.
    virtual void on_ended() = 0;

protected:
    ~Owner() = default;
};

}  // namespace quoin::replica
