#include "store/log.hpp"

#include <array>
#include <bit>

#include "store/files.hpp"

namespace quoin::store {
namespace {

constexpr std::size_t buffers_kept = 2;
constexpr std::size_t most_lone_bytes = 16 * kibibyte;
constexpr std::size_t lone_streak = 8;
constexpr int gathering_turns = 8;

}  // namespace

Log::Log(const Surroundings& surroundings, const SegmentPool& pool, LogEnd end)
    : surroundings_(surroundings),
      pool_(pool),
      durable_end_(end.position),
      last_entry_(end.last_entry) {}

Extent Log::append(EntryKind kind, RecordParts record) {
    const EntryNumber number = last_entry_.next(kind);
    const auto header = entry_header(kind, number, record);
    const Extent extent = add(number, header, record);
    if (partner_ != nullptr && !is_housekeeping(kind)) {
        partner_->on_appended(number, extent, header, record);
    }
    return extent;
}

Extent Log::append_copy(EntryNumber number, ByteView whole) {
    return add(number, whole.first(entry_header_size), {whole.subspan(entry_header_size)});
}

Extent Log::add(EntryNumber number, ByteView header, RecordParts record) {
    const std::size_t size = entry_size(record);
    SectorWriter& sectors = writer_with_room(size);
    const Extent extent{.start = sectors.end(), .length = static_cast<std::uint32_t>(size)};

    last_entry_ = number;
    writes_.back().last_index = number.index;
    sectors.append(header);
    for (const ByteView part : record) {
        sectors.append(part);
    }
    unwritten_bytes_ += size;
    advance();
    return extent;
}

SectorWriter& Log::writer_with_room(std::size_t size) {
    if (last_write_is_open_ && writes_.back().sectors.room() >= size) {
        return writes_.back().sectors;
    }
    const Settings& settings = surroundings_.settings;
    const Position previous_end = start_new_write();
    Position start = previous_end;
    if (start.offset + write_link_size + size > payload_capacity(settings.segment_bytes)) {
        start = {.segment = start.segment + 1, .offset = 0};
    }

    if (free_buffers_.empty()) {
        free_buffers_.emplace_back(settings.write_bytes());
    }
    writes_.push_back({.sectors = SectorWriter{std::move(free_buffers_.back()), start,
                                               settings.segment_bytes - file_offset(start)},
                       .waiting = {}});
    free_buffers_.pop_back();
    last_write_is_open_ = true;

    SectorWriter& sectors = writes_.back().sectors;
    sectors.append(std::bit_cast<std::array<std::byte, write_link_size>>(previous_end));
    unwritten_bytes_ += write_link_size;
    return sectors;
}

Position Log::start_new_write() {
    last_write_is_open_ = false;
    return writes_.empty() ? durable_end_ : writes_.back().sectors.padded_end();
}

Position Log::end() const {
    return writes_.empty() ? durable_end_ : writes_.back().sectors.end();
}

void Log::when_durable(Job job) {
    if (writes_.empty()) {
        confirm(last_entry_.index, std::move(job));
        return;
    }
    writes_.back().waiting.push_back(std::move(job));
    hurry();
}

void Log::when_written(Job job) {
    if (writes_.empty()) {
        job();
        return;
    }
    writes_.back().waiting_here.push_back(std::move(job));
    hurry();
}

void Log::confirm(std::uint64_t index, Job job) {
    partner_ == nullptr ? job() : partner_->when_agreed(index, std::move(job));
}

void Log::hurry() {
    if (!writes_.empty()) {
        writes_.back().is_hurried = true;
        advance();
    }
}

void Log::close(Job done) {
    writes_.back().after_closing = std::move(done);
    last_write_is_open_ = false;
    hurry();
}

bool Log::is_behind() const {
    return unwritten_bytes_ >= surroundings_.settings.write_bytes();
}

bool Log::is_write_due() const {
    return !writes_.empty() && (writes_.size() > 1 || writes_.front().is_hurried ||
                                unwritten_bytes_ >= surroundings_.settings.piece_bytes());
}

void Log::advance() {
    if (activity_ == Activity::idle && is_write_due() && !is_out_of_segments()) {
        activity_ = Activity::write_arranged;
        gather(gathering_turns);
    }
}

/// A write costs as much CPU as several commits, so it waits while they keep arriving.
void Log::gather(int turns_left) {
    surroundings_.runtime.soon([this, turns_left, before = unwritten_bytes_] {
        const bool has_grown = unwritten_bytes_ > before && writes_.size() == 1;
        has_grown&& turns_left > 0 ? gather(turns_left - 1) : begin_write();
    });
}

bool Log::is_out_of_segments() const {
    return !writes_.empty() && writes_.front().sectors.start().segment > pool_.last_ready();
}

void Log::begin_write() {
    activity_ = Activity::writing;
    if (writes_.size() == 1) {
        last_write_is_open_ = false;
    }
    // A deque's elements stay where they are while others are added behind them.
    Write& write = writes_.front();
    const auto work = [this, &sectors = write.sectors] { return write_to_file(sectors); };
    const auto done = [this](const DiskResult<void>& result) { finish_write(result); };
    // While commits come one at a time, the engine has nobody else to serve during a write.
    const bool is_lone = write.waiting.size() == 1 && unwritten_bytes_ <= most_lone_bytes;
    lone_writes_ = is_lone ? lone_writes_ + 1 : 0;
    if (lone_writes_ > lone_streak && partner_ == nullptr) {
        surroundings_.offload<&Runtime::offload_if_slow>(Lane::log, work, done);
    } else {
        surroundings_.offload(Lane::log, work, done);
    }
    if (partner_ != nullptr) {
        partner_->on_write_begun();
    }
}

DiskResult<void> Log::write_to_file(SectorWriter& sectors) {
    const Position start = sectors.start();
    if (file_segment_ != start.segment) {
        // Closing first leaves a descriptor free, however many the connections have taken.
        file_.reset();
        auto opened = surroundings_.disk.open(segment_file(start.segment), Access::synced_blocks);
        if (!opened) {
            return tl::unexpected{opened.error()};
        }
        file_ = std::move(*opened);
        file_segment_ = start.segment;
    }
    return file_->write(file_offset(start), sectors.seal());
}

void Log::finish_write(const DiskResult<void>& result) {
    if (!result) {
        // Nobody knows what a failed write left on the disk, and trying again can report success
        // for data that is gone. Only recovery can tell.
        activity_ = Activity::ended;
        surroundings_.diagnostics.fatal(result.error().message);
        return;
    }
    Write write = std::move(writes_.front());
    writes_.pop_front();
    durable_end_ = write.sectors.padded_end();
    unwritten_bytes_ -= write.sectors.size();
    if (free_buffers_.size() < buffers_kept) {
        free_buffers_.push_back(std::move(write.sectors).release());
    }
    if (write.after_closing) {
        activity_ = Activity::ended;
        write.after_closing();
        return;
    }
    activity_ = Activity::idle;
    for (Job& job : write.waiting_here) {
        job();
    }
    for (Job& job : write.waiting) {
        confirm(write.last_index, std::move(job));
    }
    if (partner_ != nullptr) {
        partner_->on_written(write.last_index);
    }
}

}  // namespace quoin::store
