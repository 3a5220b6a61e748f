#include "store/checkpointer.hpp"

namespace quoin::store {

void Checkpointer::begin() {
    busy_ = true;
    next_ = published_;
    ++next_.generation;
    next_.start = log_.start_new_write();
    next_.last_entry = log_.last_entry();
    next_.next_serial = catalog_.next_serial();
    next_key_ = "";
    next_serial_ = {};
    write_slice();
}

void Checkpointer::write_slice() {
    Bytes slice;
    const bool is_last = add_definitions(slice) && add_messages(slice);
    // Even an empty slice is written: waiting for it is what gives other work its turn.
    log_.append(EntryKind::snapshot, {slice});
    if (is_last) {
        next_.end = log_.end();
        log_.when_durable([this] { publish(); });
    } else {
        log_.when_durable([this] { write_slice(); });
    }
}

bool Checkpointer::add_definitions(Bytes& slice) {
    if (!next_key_) {
        return true;
    }
    Encoder encoder{slice};
    const Catalog::Definitions& definitions = catalog_.definitions();
    for (auto next = definitions.lower_bound(*next_key_); next != definitions.end(); ++next) {
        if (slice.size() >= surroundings_.settings.piece_bytes()) {
            next_key_ = next->first;
            return false;
        }
        Catalog::snapshot_definition(encoder, next->first, next->second);
    }
    next_key_.reset();
    return true;
}

bool Checkpointer::add_messages(Bytes& slice) {
    const Settings& settings = surroundings_.settings;
    Encoder encoder{slice};
    const Catalog::Messages& messages = catalog_.messages();
    std::size_t visited = 0;
    // Messages put since the start are described by their own entries.
    for (auto next = messages.lower_bound(next_serial_);
         next != messages.end() && next->first < next_.next_serial; ++next) {
        if (slice.size() >= settings.piece_bytes() || ++visited > settings.messages_per_step()) {
            next_serial_ = next->first;
            return false;
        }
        if (next->second->is_persistent()) {
            catalog_.snapshot_message(encoder, *next->second);
        }
    }
    return true;
}

void Checkpointer::publish() {
    surroundings_.offload(
        Lane::housekeeping,
        [&file = *manifest_file_, manifest = next_] { return write_manifest(file, manifest); },
        [this](const DiskResult<void>& result) {
            if (!result) {
                surroundings_.diagnostics.fatal(result.error().message);
                return;
            }
            published_ = next_;
            busy_ = false;
            catalog_.usage().replay_starts_at(published_.start.segment);
        });
}

}  // namespace quoin::store
