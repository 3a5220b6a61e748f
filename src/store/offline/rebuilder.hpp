// Replays what is left of a damaged log, and keeps account of what it could not know. Where Replay
// would stop, this goes on. A commit is still applied whole or not at all.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "store/catalog.hpp"
#include "store/manifest.hpp"
#include "store/offline/log_walker.hpp"
#include "store/offline/losses.hpp"
#include "store/records.hpp"

namespace quoin::store {

struct SnapshotRemnant;

struct Rebuilt {
    /// It includes messages that are not committed, and those whose content is damaged.
    Catalog catalog;
    std::vector<Gap> gaps;
    std::vector<Hole> holes;
    /// Messages that a commit has put and none has removed, of which nothing else is known.
    std::set<Serial> absent;
    std::vector<BrokenUnit> units;
};

class Rebuilder final : public LogVisitor {
public:
    /// It notes each unit of work that put one of `sought`.
    explicit Rebuilder(const Manifest& manifest, std::set<Serial> sought = {});

    void on_entry(const Entry& entry, Extent extent) override;
    void on_broken_entry(const BrokenEntry& entry, Extent extent) override;
    void on_gap() override;

    Rebuilt finish() &&;

private:
    struct Step {
        Effect effect;
        Serial serial;
    };

    /// All that is missing between one known message and the next.
    struct Interruption {
        Position start;
        std::uint64_t entries = 0;
        bool ends_the_log = false;
        /// Those of the entries that have turned out to be these messages, and so no commits.
        std::set<Serial> stages;
    };

    static std::optional<std::vector<Step>> steps_of(ByteView effects);

    void arrive_at(const Entry& entry, Extent extent);
    Interruption& interruption_here();
    void apply_stage(ByteView record, Extent extent);
    void apply_piece(const Entry& entry, Extent extent);
    void apply_commit(ByteView record);
    void note_stranger(const Step& step);
    void note_unit(const std::vector<Step>& steps);
    void apply_snapshot(ByteView record);
    void restore(const SnapshotRemnant& item);
    void open_hole();
    void close_hole(const SnapshotRemnant& next);

    Manifest manifest_;
    Rebuilt rebuilt_;
    std::set<Serial> sought_;

    /// Of the last entry.
    Position end_;
    EntryNumber number_;
    bool is_interrupted_ = false;
    /// By the next serial at the time.
    std::map<Serial, Interruption> interruptions_;

    /// The parts so far of a commit that spans entries. Nothing if its first part is missing.
    std::optional<Bytes> effects_;
    /// Absent messages that only a prepared transaction has put.
    std::set<Serial> absent_and_held_;

    /// The hole that there would be if the checkpoint's next item were missing.
    Hole hole_{.has_definitions = true, .first_serial = Serial{1}};
    bool is_in_hole_ = false;
};

}  // namespace quoin::store
