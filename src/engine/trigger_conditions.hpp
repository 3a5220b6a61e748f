// When a queue triggers. One list of conditions both decides that and explains it. Nothing here
// changes anything.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/core.hpp"
#include "engine/trigger_finding.hpp"

namespace quoin::engine {

/// Whether trigger messages could be put to this queue, and got from it.
bool serves_as_initiation_queue(const objects::Definition& definition);

/// A local queue, and the objects that its trigger attributes name. Valid until anything changes.
struct TriggerState {
    TriggerState(const Core& shared, const Queue& local);

    const Core& core;
    const Queue& queue;
    /// An MQTT_ constant.
    std::int32_t type;
    // These are null if there is none.
    QueueReference initiation_queue;
    const objects::Definition* process;
    /// The messages that count: those of at least TRIGMPRI, committed or not.
    std::int32_t waiting;
    /// How many of those it takes.
    std::int32_t needed;

    /// The conditions that every trigger must meet, whatever its occasion.
    [[nodiscard]] bool is_ready() const;

    /// Whether a put of a message that counts is an occasion, if it makes this many.
    [[nodiscard]] bool put_is_occasion(std::int32_t count) const;

    [[nodiscard]] std::vector<TriggerFinding> explain() const;
};

}  // namespace quoin::engine
