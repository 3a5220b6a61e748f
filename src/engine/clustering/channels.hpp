// What the engine and the mover need of each other for a cluster's channels. Engine thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/identifiers.hpp"
#include "message/transmission.hpp"
#include "objects/definition.hpp"

namespace quoin::engine {

struct Core;

/// What a cluster-sender channel is doing, as far as the choice of a destination cares.
enum class Condition : std::uint8_t {
    idle,
    /// Running, or on its first call.
    active,
    /// It has failed, and has not run since.
    retrying,
    stopped,
};

/// Starts and ends cluster-sender channels. It is called only from a job of the runtime's.
class ChannelDriver {
public:
    virtual ~ChannelDriver() = default;

    /// It is idle, and has work.
    virtual void start(const ChannelName& channel) = 0;
    /// It is retrying, and there is reason to try now.
    virtual void hasten(const ChannelName& channel) = 0;
    /// It has gone, or has another partner or transmission queue. It is to end between two batches
    /// and become idle, unless it is stopped.
    virtual void retire(const ChannelName& channel) = 0;
};

struct ClusterSender {
    /// A CLUSSDR, made from the partner's CLUSRCVR if that is known.
    objects::Definition definition;
    /// It shares this with others, and its own messages have `correlation_of` its name.
    QueueName transmission_queue;
    /// Blank until a CLUSSDR that was defined here has reached someone. Then no other will do.
    QueueManagerName partner;
    /// Why it gives the cluster nothing, though it may run, as when it points at a partial
    /// repository. It begins with the number of IBM's message.
    std::string fault;
};

/// The name, padded with blanks.
CorrelationId correlation_of(const ChannelName& channel);

/// Refuses a message for another member's repository, unless this one's repository wrote it. That
/// member would take it for this one's word. `separate` is the descriptor that a get returns.
Outcome<void> check_may_leave(const message::Descriptor& separate,
                              const message::Transmission& inside);

class ClusterChannels {
public:
    explicit ClusterChannels(Core& core) : core_(core) {}

    /// While there is none, no channel starts and no open waits for a repository.
    void drive_with(ChannelDriver* driver);

    /// What a CLUSRCVR advertises for the parts that its CONNAME leaves out.
    void use_address(std::string host, std::int32_t port);

    /// Those defined here that are in a cluster, and those for the members that are known.
    [[nodiscard]] std::vector<ChannelName> senders() const;
    [[nodiscard]] std::optional<ClusterSender> sender(const ChannelName& channel) const;

    /// Every change must be told, but a channel that was stopped before a restart is known to be.
    void note_condition(const ChannelName& channel, Condition condition);

    /// A sender has begun to run, by way of that CONNAME. `was_forgotten` if the partner has lost
    /// the channel's saved state.
    void note_reached(const ChannelName& channel, std::string_view connection_name,
                      const QueueManagerName& partner, bool was_forgotten);

    /// A CLUSRCVR has begun to run, so the way back to that partner may be open again too.
    void note_called(const QueueManagerName& partner);

private:
    Core& core_;
};

}  // namespace quoin::engine
