#include "store/replicated_log.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "store/piece_reader.hpp"
#include "store/withdrawals.hpp"

namespace quoin::store {
namespace {

Outcome<Bytes> read_entries(Disk& disk, const std::vector<Extent>& extents) {
    PieceReader reader{disk};
    Bytes entries;
    for (const Extent& extent : extents) {
        const Outcome<ByteView> bytes = reader.gather(extent);
        if (!bytes) {
            return failure_of(bytes);
        }
        Encoder{entries}.raw(bytes->first(std::min<std::size_t>(bytes->size(), extent.length)));
    }
    return entries;
}

}  // namespace

ReplicatedLog::ReplicatedLog(const Parts& parts, History history, Bytes unfinished_commit)
    : parts_(parts),
      history_(std::move(history)),
      replay_(parts.catalog, {}, std::move(unfinished_commit)),
      written_(history_.last_index()),
      agreed_(history_.base().index) {
    parts_.log.share_with(*this);
    parts_.surroundings.found_damage = [this] {
        if (listener_ != nullptr) {
            listener_->on_damage();
        }
    };
    keep_files();
}

std::uint64_t ReplicatedLog::bytes_after(std::uint64_t index) const {
    const std::uint64_t first = std::max(index, history_.base().index) + 1;
    if (first > history_.last_index()) {
        return 0;
    }
    const Position from = history_.extent_of(first).start;
    const Extent to = history_.extent_of(history_.last_index());
    return ((to.start.segment - from.segment) * payload_capacity(settings().segment_bytes)) +
           to.start.offset + to.length - from.offset;
}

void ReplicatedLog::agree(std::uint64_t index) {
    if (index <= agreed_) {
        return;
    }
    agreed_ = index;
    while (!awaiting_agreement_.empty() && awaiting_agreement_.front().first <= agreed_) {
        Job job = std::move(awaiting_agreement_.front().second);
        awaiting_agreement_.pop_front();
        job();
    }
    parts_.surroundings.changed();
}

void ReplicatedLog::when_agreed(std::uint64_t index, Job job) {
    if (awaiting_agreement_.empty() && index <= agreed_) {
        job();
    } else {
        awaiting_agreement_.emplace_back(index, std::move(job));
    }
}

void ReplicatedLog::keep_after(std::uint64_t index) {
    kept_after_ = std::clamp(index, history_.base().index, history_.last_index());
    const std::uint64_t allowed = settings().kept_for_replicas_bytes;
    if (bytes_after(kept_after_) > allowed &&
        bytes_after(kept_after_) > allowed + parts_.catalog.usage().total_live_bytes()) {
        kept_after_ = history_.last_index();
    }
    // What follows the checkpoint is on the disk in any case.
    history_.forget_through(std::min(kept_after_, parts_.housekeeper.published().last_entry.index));
    keep_files();
    parts_.surroundings.changed();
}

void ReplicatedLog::keep_files() {
    const std::uint64_t next = std::max(kept_after_, history_.base().index) + 1;
    SegmentNumber first = next <= history_.last_index() ? history_.extent_of(next).start.segment
                                                        : parts_.log.end().segment;
    std::erase_if(images_, [](const auto& image) { return image.expired(); });
    for (const auto& image : images_) {
        first = std::min(first, image.lock()->segments.front());
    }
    parts_.pool.keep_from(first);
}

Result<void> ReplicatedLog::accept(const Entry& entry, ByteView whole) {
    invariant(entry.number.index == history_.last_index() + 1, "entries are accepted in order");
    const Extent extent = parts_.log.append_copy(entry.number, whole);
    history_.add(entry.number.term, extent);
    return replay_.apply(entry, extent);
}

void ReplicatedLog::withdraw_from(std::uint64_t index, Job done) {
    invariant(index > agreed_, "what the group has agreed on is never withdrawn");
    parts_.log.continue_from(history_.number_of(index - 1));
    parts_.log.append(EntryKind::withdrawal,
                      {Withdrawals::record_of(history_.extent_of(index).start)});
    close(std::move(done));
}

void ReplicatedLog::begin_term(std::uint64_t term) {
    recent_.clear();
    recent_starts_.clear();
    first_recent_ = history_.last_index() + 1;
    parts_.log.continue_from({history_.last_index(), term});
    append_nothing();
}

void ReplicatedLog::append_nothing() {
    const std::byte flags{CommitPart::first | CommitPart::last};
    const ByteView record{&flags, 1};
    const Extent extent = parts_.log.append(EntryKind::commit, {record});
    invariant(
        replay_.apply({EntryKind::commit, parts_.log.last_entry(), record}, extent).has_value(),
        "an empty commit can be applied");
    parts_.log.hurry();
}

void ReplicatedLog::on_appended(EntryNumber number, Extent extent, ByteView header,
                                RecordParts record) {
    history_.add(number.term, extent);
    recent_starts_.push_back(recent_.size());
    Encoder encoder{recent_};
    encoder.raw(header);
    for (const ByteView part : record) {
        encoder.raw(part);
    }
}

void ReplicatedLog::on_write_begun() {
    if (listener_ != nullptr) {
        listener_->on_write_begun();
    }
}

void ReplicatedLog::on_written(std::uint64_t last_index) {
    written_ = last_index;
    drop_old_recent();
    if (listener_ != nullptr) {
        listener_->on_written();
    }
}

/// Most of it goes at once, so that little is ever moved.
void ReplicatedLog::drop_old_recent() {
    const std::size_t kept = settings().write_bytes();
    if (recent_.size() < 4 * kept || written_ < first_recent_) {
        return;
    }
    const auto old = std::ranges::upper_bound(recent_starts_, recent_.size() - kept) - 1;
    const auto count = std::min(old - recent_starts_.begin(),
                                static_cast<std::ptrdiff_t>(written_ + 1 - first_recent_));
    recent_starts_.erase(recent_starts_.begin(), recent_starts_.begin() + count);
    const std::size_t size = recent_starts_.front();
    recent_.erase(recent_.begin(), recent_.begin() + static_cast<std::ptrdiff_t>(size));
    for (std::size_t& start : recent_starts_) {
        start -= size;
    }
    first_recent_ += static_cast<std::uint64_t>(count);
}

std::optional<ByteView> ReplicatedLog::recent(std::uint64_t first, std::uint64_t last) const {
    if (first < first_recent_) {
        return std::nullopt;
    }
    const std::size_t start = recent_starts_.at(first - first_recent_);
    const std::size_t end =
        recent_starts_.at(last - first_recent_) + history_.extent_of(last).length;
    return ByteView{recent_}.subspan(start, end - start);
}

void ReplicatedLog::read(std::uint64_t first, std::uint64_t last, Callback<Result<Bytes>> done) {
    std::vector<Extent> extents;
    for (std::uint64_t index = first; index <= last; ++index) {
        extents.push_back(history_.extent_of(index));
    }
    parts_.surroundings.offload(
        Lane::bodies,
        [&disk = parts_.surroundings.disk, extents = std::move(extents)] {
            return read_entries(disk, extents);
        },
        [this, last, done = std::move(done)](Outcome<Bytes> entries) mutable {
            if (entries) {
                done(std::move(*entries));
                return;
            }
            // Before the checkpoint, a full disk may have taken the segment back.
            if (entries.error().reason == Reason::object_damaged &&
                last > parts_.housekeeper.published().last_entry.index) {
                parts_.surroundings.found_damage();
            }
            history_.forget_through(std::min({last, agreed_, written_}));
            done(fail(entries.error().explanation));
        });
}

void ReplicatedLog::capture(Callback<std::shared_ptr<const Image>> done) {
    const Position end = parts_.log.start_new_write();
    const auto image =
        std::make_shared<Image>(Image{.manifest = parts_.housekeeper.published(),
                                      .last_bytes = static_cast<std::uint32_t>(file_offset(end)),
                                      .last_entry = parts_.log.last_entry()});
    const SegmentNumber first_replayed = image->manifest.start.segment;
    const auto old_segments = parts_.housekeeper.old_segments_needed();
    image->segments.assign(old_segments.begin(), old_segments.end());
    for (SegmentNumber segment = first_replayed; segment <= end.segment; ++segment) {
        image->segments.push_back(segment);
    }
    images_.push_back(image);
    keep_files();
    parts_.log.when_written([image, done = std::move(done)]() mutable { done(image); });
}

}  // namespace quoin::store
