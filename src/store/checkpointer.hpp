// Takes checkpoints, which bound the time of a restart and let old segments go.
//
// A checkpoint restates the catalog in the log itself, one slice to a write, among the ordinary
// entries. So it never stops the queue manager, needs no copy of the catalog, and uses the space
// that the log has reserved. Each slice is true at its own place in the log, which is all that
// recovery needs. Engine thread only.
#pragma once

#include <memory>
#include <optional>

#include "store/catalog.hpp"
#include "store/log.hpp"
#include "store/manifest.hpp"
#include "store/records.hpp"

namespace quoin::store {

/// What recovery found.
struct CheckpointState {
    Manifest published;
    /// Open for Access::synced_blocks.
    std::unique_ptr<File> manifest_file;
    std::optional<CheckpointProgress> unfinished;
};

class Checkpointer {
public:
    Checkpointer(const Surroundings& surroundings, Catalog& catalog, Log& log,
                 CheckpointState state)
        : surroundings_(surroundings), catalog_(catalog), log_(log), state_(std::move(state)) {}

    [[nodiscard]] bool is_busy() const { return busy_; }

    /// The checkpoint from which a restart would begin.
    [[nodiscard]] const Manifest& published() const { return state_.published; }

    [[nodiscard]] bool has_unfinished() const { return state_.unfinished.has_value(); }

    /// The most log that a checkpoint would take now, with its padding.
    [[nodiscard]] std::uint64_t cost() const;

    /// Goes on with the unfinished checkpoint, or else starts one.
    void begin();

    /// Whether the last slice is durable, and `write_slice` is to be called for the next.
    [[nodiscard]] bool awaits_turn() const { return awaits_turn_; }
    void write_slice();

private:
    // These say whether they reached the end before the slice was full.
    bool add_definitions(Bytes& slice);
    bool add_messages(Bytes& slice);
    void publish(Position end);

    const Surroundings& surroundings_;
    Catalog& catalog_;
    Log& log_;
    CheckpointState state_;
    bool busy_ = false;
    bool awaits_turn_ = false;
};

}  // namespace quoin::store
