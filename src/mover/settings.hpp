// A message channel's definition, as one start of the channel reads it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/identifiers.hpp"
#include "mover/dialer.hpp"
#include "mover/status.hpp"
#include "mover/trouble.hpp"
#include "objects/definition.hpp"

namespace quoin::mover {

/// A number of tries, and the pause before each.
struct Retries {
    std::int32_t count = 0;
    std::chrono::milliseconds pause{};
};

struct Settings {
    ChannelName channel;
    objects::Kind kind{};
    Dialing dialing;
    /// The only queue manager that it will talk to. Blank for any.
    QueueManagerName partner;
    /// MCAUSER.
    std::string user;
    bool uses_dead_letter_queue = true;

    // Only for sending.
    QueueName transmission_queue;
    /// What marks its messages on a queue that it shares. None if it has the queue to itself.
    CorrelationId correlation_id;
    std::chrono::milliseconds batch_interval{};
    /// Zero turns off each of these three.
    std::size_t batch_bytes = 0;
    std::chrono::milliseconds batch_heartbeat{};
    std::chrono::seconds disconnect_interval{};
    bool converts = false;
    /// The first of the pauses that double until they would reach SHORTTMR. Zero if there are none.
    std::chrono::milliseconds early_pause{};
    Retries short_retries;
    Retries long_retries;

    // Only for receiving.
    Retries message_retries;
    bool checks_context_user = false;

    [[nodiscard]] bool shares_queue() const { return !correlation_id.is_none(); }
};

constexpr bool sends(objects::Kind kind) {
    return kind == objects::Kind::sender_channel || kind == objects::Kind::server_channel ||
           kind == objects::Kind::cluster_sender_channel;
}

constexpr bool receives(objects::Kind kind) {
    return kind == objects::Kind::receiver_channel || kind == objects::Kind::requester_channel ||
           kind == objects::Kind::cluster_receiver_channel;
}

constexpr bool only_answers(objects::Kind kind) {
    return kind == objects::Kind::receiver_channel ||
           kind == objects::Kind::cluster_receiver_channel;
}

constexpr bool is_clustered(objects::Kind kind) {
    return kind == objects::Kind::cluster_sender_channel ||
           kind == objects::Kind::cluster_receiver_channel;
}

/// The channel sends or receives. What a cluster adds to a CLUSSDR is left out: see profile.hpp.
Settings settings_of(const objects::Definition& channel);

/// Of an instance that has not begun.
Status status_at_rest(const Settings& settings);

/// Refuses a channel that asks for what Quoin lacks.
Checked<void> check_usable(const objects::Definition& channel);

}  // namespace quoin::mover
