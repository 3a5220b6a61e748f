#include "store/segment_pool.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "store/files.hpp"
#include "store/sector.hpp"

namespace quoin::store {
namespace {

/// In small steps, so that a commit's sync never queues behind much of it.
DiskResult<void> write_zeros(Disk& disk, std::uint32_t size) {
    const BlockBuffer zeros = BlockBuffer::zeroed(std::min<std::size_t>(size, 256 * kibibyte));
    return disk.open(unfinished_file, Access::synced_blocks)
        .and_then([&](std::unique_ptr<File> file) {
            DiskResult<void> result;
            const std::size_t step = zeros.bytes().size();
            for (std::size_t offset = 0; result && offset < size; offset += step) {
                result = file->write(offset, zeros.bytes().first(std::min(step, size - offset)));
            }
            return result;
        });
}

/// Nothing says when a pin has ended, since its holder may have been killed.
constexpr std::chrono::milliseconds pin_interval{250};

enum class Fate : std::uint8_t { reused, removed, pinned };

/// Each change of a name is synced before the next, so that a crash leaves no gap in the numbers of
/// the segments ahead, and recovery can treat a gap as damage.
DiskResult<Fate> rename_or_remove(Disk& disk, SegmentNumber segment,
                                  std::optional<SegmentNumber> reuse_as) {
    // On a full disk even a rename can fail.
    if (reuse_as && disk.rename(segment_file(segment), segment_file(*reuse_as))) {
        return disk.sync_folder().map([] { return Fate::reused; });
    }
    return disk.remove(segment_file(segment)).and_then([&] { return disk.sync_folder(); }).map([] {
        return Fate::removed;
    });
}

}  // namespace

DiskResult<void> create_segment(Disk& disk, SegmentNumber segment, std::uint32_t size,
                                Prewrite prewrite) {
    auto result =
        disk.open(unfinished_file, Access::create).and_then([&](std::unique_ptr<File> file) {
            return file->allocate(size)
                .and_then([&] {
                    return prewrite == Prewrite::yes ? write_zeros(disk, size) : DiskResult<void>{};
                })
                .and_then([&] { return finish_file(disk, *file, segment_file(segment)); });
        });
    if (!result) {
        // Give back what space it got. If this fails too, the next attempt takes the file over.
        static_cast<void>(disk.remove(unfinished_file));
    }
    return result;
}

void SegmentPool::work_towards(const Demand& demand) {
    if (busy_) {
        return;
    }
    for (; !retired_.empty() && retired_.front() >= first_kept_; retired_.pop_front()) {
        kept_.insert(retired_.front());
    }
    if (!retired_.empty()) {
        const SegmentNumber segment = retired_.front();
        retired_.pop_front();
        give_up(segment, last_ready_ < demand.kept ? std::optional{last_ready_ + 1} : std::nullopt,
                Pin::respected);
    } else if (last_ready_ < demand.wanted && may_create_) {
        create(last_ready_ < demand.needed ? Prewrite::no : Prewrite::yes);
    } else if (last_ready_ < demand.wanted && !kept_.empty()) {
        // A replica that misses it is given a whole copy.
        give_up(kept_.extract(kept_.begin()).value(), last_ready_ + 1, Pin::respected);
    } else if (last_ready_ < demand.wanted && !pinned_.empty()) {
        take_back_pinned();
    } else if (last_ready_ > demand.kept + 1) {
        give_up(last_ready_--, std::nullopt, Pin::ignored);
    }
}

void SegmentPool::keep_from(SegmentNumber first) {
    first_kept_ = first;
    while (!kept_.empty() && *kept_.begin() < first) {
        retire(kept_.extract(kept_.begin()).value());
    }
}

/// The reserve counts on every retired segment. The backup checks all that it reads, and so fails.
void SegmentPool::take_back_pinned() {
    const SegmentNumber segment = pinned_.extract(pinned_.begin()).value();
    surroundings_.diagnostics.warning(
        fmt::format("The disk is full, so {} is reused though a backup may need it",
                    surroundings_.disk.path_of(segment_file(segment))));
    give_up(segment, last_ready_ + 1, Pin::ignored);
}

void SegmentPool::look_at_pins_later() {
    if (pinned_.empty() || std::exchange(is_watching_pins_, true)) {
        return;
    }
    Runtime& runtime = surroundings_.runtime;
    runtime.at(runtime.steady_time() + pin_interval, [this] {
        surroundings_.offload(
            Lane::housekeeping,
            [&disk = surroundings_.disk, segments = pinned_]() mutable {
                std::erase_if(segments, [&](SegmentNumber each) { return disk.is_pinned(each); });
                return std::move(segments);
            },
            [this](const std::set<SegmentNumber>& released) {
                for (const SegmentNumber segment : released) {
                    if (pinned_.erase(segment) != 0) {
                        retire(segment);
                    }
                }
                is_watching_pins_ = false;
                look_at_pins_later();
            });
    });
}

void SegmentPool::create(Prewrite prewrite) {
    busy_ = true;
    surroundings_.offload(
        Lane::housekeeping,
        [&disk = surroundings_.disk, segment = last_ready_ + 1,
         size = surroundings_.settings.segment_bytes,
         prewrite] { return create_segment(disk, segment, size, prewrite); },
        [this](const DiskResult<void>& result) { note_creation(result); });
}

void SegmentPool::note_creation(const DiskResult<void>& result) {
    busy_ = false;
    if (result) {
        ++last_ready_;
        if (std::exchange(failure_, std::nullopt)) {
            surroundings_.diagnostics.information("The log can grow again");
        }
        return;
    }
    may_create_ = false;
    if (!std::exchange(failure_, result.error().message)) {
        surroundings_.diagnostics.warning(fmt::format(
            "The log cannot grow: {}. Persistent puts will be refused once only its reserve is "
            "left; gets will go on",
            result.error().message));
    }
}

void SegmentPool::give_up(SegmentNumber segment, std::optional<SegmentNumber> reuse_as, Pin pin) {
    busy_ = true;
    surroundings_.offload(
        Lane::housekeeping,
        [&disk = surroundings_.disk, segment, reuse_as, pin]() -> DiskResult<Fate> {
            // A backup that begins just after this look finds a log that has no use for the file.
            if (pin == Pin::respected && disk.is_pinned(segment)) {
                return Fate::pinned;
            }
            return rename_or_remove(disk, segment, reuse_as);
        },
        [this, segment](const DiskResult<Fate>& fate) {
            if (!fate) {
                surroundings_.diagnostics.fatal(fate.error().message);
                return;
            }
            busy_ = false;
            if (*fate == Fate::reused) {
                ++last_ready_;
            } else if (*fate == Fate::pinned) {
                pinned_.insert(segment);
                look_at_pins_later();
            } else {
                may_create_ = true;
            }
        });
}

}  // namespace quoin::store
