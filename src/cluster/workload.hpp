// The choice among the instances of a queue: IBM's workload algorithm, as a pure function that also
// says why each of the others was passed over.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "cluster/record.hpp"

namespace quoin::cluster {

/// Of the channel that leads to a candidate, from the best to the worst.
enum class Health : std::uint8_t { ready, retrying, stopped };

/// What removes a candidate, in the order of the algorithm.
enum class Step : std::uint8_t {
    none,
    /// A newer queue manager has its owner's name.
    superseded,
    no_channel,
    channel_rank,
    queue_rank,
    put_inhibited,
    local_instance,
    suspended,
    channel_state,
    network_priority,
    channel_priority,
    queue_priority,
    recently_used,
    /// It is as good as the one chosen, and its turn will come.
    turn,
};

/// How much a channel has been chosen, for any queue.
struct Usage {
    /// Each choice adds in inverse proportion to the weight, and the lowest is next.
    std::uint64_t load = 0;
    /// The number of the last choice that fell on it.
    std::uint64_t last_choice = 0;
};

/// One way to one instance.
struct Candidate {
    ClusterName cluster;
    Member member;
    ChannelName channel;
    bool is_local = false;
    bool is_superseded = false;
    bool allows_puts = true;
    bool is_suspended = false;
    Health health = Health::ready;
    std::int32_t channel_rank = 0;
    std::int32_t queue_rank = 0;
    std::int32_t network_priority = 0;
    std::int32_t channel_priority = 0;
    std::int32_t queue_priority = 0;
    /// From 1 to 99.
    std::int32_t weight = 50;
    /// Null if there is no channel to it that can be used.
    Usage* usage = nullptr;
    Step removed_by = Step::none;
};

struct Policy {
    /// CLWLUSEQ(LOCAL), or the message has come by a cluster channel.
    bool prefers_local = true;
    /// CLWLMRUC.
    std::int32_t most_channels = INT32_MAX;
};

/// Sets `removed_by` in all, and gives the one that is left. Null if none can be reached.
Candidate* choose(std::span<Candidate> candidates, const Policy& policy);

/// Counts the choice that `choose` has just made. Numbers rise from 1.
void note_choice(std::span<const Candidate> candidates, std::uint64_t number);

}  // namespace quoin::cluster
