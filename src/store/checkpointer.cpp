#include "store/checkpointer.hpp"

namespace quoin::store {

std::uint64_t Checkpointer::cost() const {
    const Settings& settings = surroundings_.settings;
    // A slice is padded to whole blocks, and the end of a segment may be too short for one.
    const std::uint64_t padded_slice = settings.piece_bytes() + block_size;
    const std::uint64_t capacity = payload_capacity(settings.segment_bytes);
    const std::uint64_t slices = 1 + (catalog_.snapshot_bytes() / settings.piece_bytes()) +
                                 (catalog_.messages().size() / settings.messages_per_step());
    return slices * capacity / (capacity / padded_slice);
}

void Checkpointer::begin() {
    busy_ = true;
    if (!state_.unfinished) {
        state_.unfinished = {.start = log_.start_new_write(),
                             .last_entry = log_.last_entry(),
                             .next_serial = catalog_.next_logged_serial()};
    }
    write_slice();
}

void Checkpointer::write_slice() {
    awaits_turn_ = false;
    Bytes slice;
    const bool is_last = add_definitions(slice) && add_messages(slice);
    Bytes progress;
    Encoder encoder{progress};
    encode_progress(encoder, *state_.unfinished);
    // Even an empty slice is written: waiting for it is what gives other work its turn.
    log_.append(EntryKind::snapshot, {progress, slice});
    if (is_last) {
        log_.when_durable([this, end = log_.end()] { publish(end); });
    } else {
        log_.when_durable([this] { awaits_turn_ = true; });
    }
}

bool Checkpointer::add_definitions(Bytes& slice) {
    std::optional<std::string>& next_key = state_.unfinished->next_definition;
    if (!next_key) {
        return true;
    }
    Encoder encoder{slice};
    const Catalog::Definitions& definitions = catalog_.definitions();
    for (auto next = definitions.lower_bound(*next_key); next != definitions.end(); ++next) {
        if (slice.size() >= surroundings_.settings.piece_bytes()) {
            next_key = next->first;
            return false;
        }
        Catalog::snapshot_definition(encoder, next->first, next->second);
    }
    next_key.reset();
    return true;
}

bool Checkpointer::add_messages(Bytes& slice) {
    const Settings& settings = surroundings_.settings;
    Encoder encoder{slice};
    const Catalog::Messages& messages = catalog_.messages();
    CheckpointProgress& progress = *state_.unfinished;
    std::size_t visited = 0;
    // Messages put since the start are described by their own entries.
    for (auto next = messages.lower_bound(progress.next_message);
         next != messages.end() && next->first < progress.next_serial; ++next) {
        if (slice.size() >= settings.piece_bytes() || ++visited > settings.messages_per_step()) {
            progress.next_message = next->first;
            return false;
        }
        if (next->second->is_persistent()) {
            catalog_.snapshot_message(encoder, *next->second);
        }
    }
    progress.next_message = progress.next_serial;
    return true;
}

void Checkpointer::publish(Position end) {
    const CheckpointProgress& progress = *state_.unfinished;
    const Manifest manifest{.segment_bytes = state_.published.segment_bytes,
                            .generation = state_.published.generation + 1,
                            .start = progress.start,
                            .end = end,
                            .last_entry = progress.last_entry,
                            .next_serial = progress.next_serial};
    surroundings_.offload(
        Lane::housekeeping,
        [&file = *state_.manifest_file, manifest] { return write_manifest(file, manifest); },
        [this, manifest](const DiskResult<void>& result) {
            if (!result) {
                surroundings_.diagnostics.fatal(result.error().message);
                return;
            }
            state_.published = manifest;
            state_.unfinished.reset();
            busy_ = false;
        });
}

}  // namespace quoin::store
