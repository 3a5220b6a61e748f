#include "store/loader.hpp"

#include <ranges>

#include "store/piece_reader.hpp"

namespace quoin::store {

void Loader::load(const Message& wanted, std::span<const Message* const> likely_next, Loaded done) {
    const bool is_under_way = reading_.contains(wanted.serial);
    reading_[wanted.serial].push_back(std::move(done));
    if (is_under_way) {
        return;
    }
    auto batch = std::make_shared<std::vector<Read>>();
    batch->push_back(plan(wanted));
    if (!is_readable(wanted)) {
        log_.when_durable([this, batch] { start(batch); });
        return;
    }

    std::size_t bytes = wanted.body_size;
    for (const Message* next : likely_next) {
        bytes += next->body_size;
        if (bytes > surroundings_.settings.piece_bytes()) {
            break;
        }
        if (cache_.find(next->serial) == nullptr && is_readable(*next) &&
            reading_.try_emplace(next->serial).second) {
            batch->push_back(plan(*next));
        }
    }
    start(batch);
}

/// A piece that compaction has just moved is not in its new place until the log is written.
bool Loader::is_readable(const Message& message) const {
    const std::uint32_t count = message.is_persistent() ? catalog_.piece_count(message) : 0;
    for (std::uint32_t number = 0; number < count; ++number) {
        if (!log_.is_durable(catalog_.piece(message, number))) {
            return false;
        }
    }
    return true;
}

Loader::Read Loader::plan(const Message& message) {
    Read read{.serial = message.serial, .body_size = message.body_size};
    if (!message.is_persistent()) {
        read.slot = scratch_.slot_of(message.serial);
        return read;
    }
    for (std::uint32_t number = 0; number < catalog_.piece_count(message); ++number) {
        catalog_.usage().add(read.pieces.emplace_back(catalog_.piece(message, number)));
    }
    return read;
}

void Loader::start(const Batch& batch) {
    surroundings_.offload(
        Lane::bodies,
        [this, batch] {
            PieceReader reader{surroundings_.disk};
            for (Read& read : *batch) {
                read.result = read.slot
                                  ? scratch_.read(*read.slot)
                                  : reader.read_content(read.serial, read.body_size, read.pieces);
            }
            return batch;
        },
        [this](const Batch& finished) {
            // The wanted one last, so that the others are in the cache when its reader goes on.
            for (Read& read : std::views::reverse(*finished)) {
                finish(read);
            }
        });
}

void Loader::finish(Read& read) {
    for (const Extent& extent : read.pieces) {
        catalog_.usage().subtract(extent);
    }
    if (const Message* message = catalog_.find(read.serial); message != nullptr && read.result) {
        cache_.add(*message, *read.result);
    }
    if (!read.slot && !read.result && read.result.error().reason == Reason::object_damaged) {
        surroundings_.found_damage();
    }
    const auto waiting = reading_.extract(read.serial);
    for (Loaded& done : waiting.mapped()) {
        done(read.result);
    }
}

}  // namespace quoin::store
