// The way that one message takes to another member of a cluster.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "engine/queue.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

/// Where else a message may go, if its channel fails while it waits.
enum class Tie : std::uint8_t {
    /// To the same member, by another channel.
    member,
    /// To any instance of its queue.
    queue,
    /// To any member that goes by its queue manager's name.
    manager,
    /// As `member`, and it is a letter from this queue manager's repository.
    letter,
};

/// What the separate descriptor says of a message on a cluster's transmission queue: the channel in
/// its CorrelId, and the tie in its ApplOriginData.
struct Label {
    /// Blank while the repositories have yet to say where it can go.
    ChannelName channel;
    Tie tie = Tie::member;

    static Label of(const message::Descriptor& separate);
    void apply_to(message::Descriptor& separate) const;
};

struct Passage {
    QueueReference queue;
    /// Unset if the queue is the local instance.
    std::optional<Destination> remote;
    Label label;
    /// Whoever gave it can tell from this whether the put has yet to be committed or backed out.
    std::shared_ptr<const void> token;
};

/// When the choice among instances is made.
enum class Binding : std::uint8_t { on_open, on_group, not_fixed };

/// What a handle on a cluster's queue, or on a queue at one of its members, keeps between puts.
struct Course {
    /// If it names no queue manager, the choice is among the instances of the queue.
    Destination sought;
    /// The instance here, if there is one.
    QueueReference local;
    Binding binding = Binding::on_open;
    /// Its messages have come by a cluster channel, and so stay if they can.
    bool has_arrived = false;
    /// Its puts are the queue manager's own, and take the same channel while they can.
    bool is_own = false;
    /// The last choice. The member is blank before the first.
    QueueManagerName member;
    ChannelName channel;
};

}  // namespace quoin::engine
