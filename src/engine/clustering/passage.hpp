// The way that one message takes to another member of a cluster.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "engine/queue.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

inline constexpr std::string_view shared_transmission_queue = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";
inline constexpr std::string_view letter_queue_name = "SYSTEM.CLUSTER.COMMAND.QUEUE";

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

    /// Nothing if it is no channel's name, and not blank.
    static std::optional<ChannelName> channel_in(const CorrelationId& correlation_id);
    /// A letter has its mark in its MsgId too, so that this needs no reading.
    static bool is_of_letter(const store::Summary& summary);
    static Tie tie_in(const message::Descriptor& separate);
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

inline std::string_view name_in(const Destination& sought) {
    return sought.queue_manager.empty() ? sought.name.view() : sought.queue_manager.view();
}

/// When the choice among instances is made.
enum class Binding : std::uint8_t { on_open, on_group, not_fixed };

/// What a handle on a cluster's queue, or on a queue at one of its members, keeps between puts.
struct Course {
    /// If it names no queue manager, the choice is among the instances of the queue.
    Destination sought;
    Binding binding = Binding::on_open;
    /// Its messages have come by a cluster channel, and so stay if they can.
    bool has_arrived = false;
    /// Their queue here has refused them. They go on once more and no further, since two members
    /// may each think that the other can take them.
    bool is_passed_on = false;
    /// Its puts are the queue manager's own, and take the same channel while they can.
    bool is_own = false;
    /// If the repositories have yet to answer, its messages wait for them instead of being refused.
    bool may_wait = false;
    /// The last choice. The member is blank before the first.
    QueueManagerName member;
    ChannelName channel;

    /// What the repositories must be asked about.
    [[nodiscard]] std::string_view name() const { return name_in(sought); }
};

}  // namespace quoin::engine
