#include "store/offline/rebuilder.hpp"

#include <utility>

#include "store/offline/snapshot_remains.hpp"

namespace quoin::store {
namespace {

/// Far above any that a queue manager reaches, and far enough below the largest to add to.
constexpr Serial serial_limit{std::uint64_t{1} << 62U};

}  // namespace

Rebuilder::Rebuilder(const Manifest& manifest, std::set<Serial> sought)
    : manifest_(manifest),
      rebuilt_{.catalog = Catalog{manifest.next_serial}},
      sought_(std::move(sought)),
      end_(manifest.start),
      number_(manifest.last_entry) {}

void Rebuilder::on_entry(const Entry& entry, Extent extent) {
    arrive_at(entry, extent);
    switch (entry.kind) {
        case EntryKind::stage:
            apply_stage(entry.record, extent);
            return;
        case EntryKind::piece:
        case EntryKind::moved_piece:
            apply_piece(entry, extent);
            return;
        case EntryKind::commit:
            apply_commit(entry.record);
            return;
        case EntryKind::snapshot:
            if (extent.start < manifest_.end) {
                apply_snapshot(entry.record);
            }
            return;
        case EntryKind::withdrawal:
            return;
    }
    ++interruption_here().entries;
}

void Rebuilder::on_broken_entry(const BrokenEntry& entry, Extent extent) {
    const EntryKind kind = entry.head.kind;
    if (kind == EntryKind::commit || kind == EntryKind::withdrawal) {
        on_gap();
        return;
    }
    // The message is lost, but its name is not. A moved piece may still be where it was before.
    if (kind == EntryKind::moved_piece) {
        arrive_at(entry.head, extent);
    } else {
        on_entry(entry.head, extent);
    }
    if (kind == EntryKind::snapshot && extent.start < manifest_.end) {
        open_hole();
        for (const SnapshotRemnant& item : trailing_items(entry.tail)) {
            restore(item);
        }
    }
}

void Rebuilder::on_gap() {
    is_interrupted_ = true;
    effects_.reset();
    if (end_ < manifest_.end) {
        open_hole();
    }
}

/// Entries are numbered, so the first after a gap says how many it took.
void Rebuilder::arrive_at(const Entry& entry, Extent extent) {
    const std::uint64_t expected = number_.next(entry.kind).index;
    if (entry.number.index != expected) {
        effects_.reset();
        interruption_here().entries +=
            entry.number.index > expected ? entry.number.index - expected : 1;
    }
    is_interrupted_ = false;
    number_ = entry.number;
    end_ = {extent.start.segment, extent.start.offset + extent.length};
}

Rebuilder::Interruption& Rebuilder::interruption_here() {
    return interruptions_.try_emplace(rebuilt_.catalog.next_serial(), Interruption{.start = end_})
        .first->second;
}

void Rebuilder::apply_stage(ByteView record, Extent extent) {
    Decoder decoder{record};
    Message message = decode_identity(decoder);
    if (!decoder.ok() || message.serial >= serial_limit ||
        rebuilt_.catalog.find(message.serial) != nullptr) {
        ++interruption_here().entries;
        return;
    }
    message.first_piece = extent;
    rebuilt_.catalog.add(std::move(message));
}

/// A piece that is passed over leaves its message short, which the check of its content finds.
void Rebuilder::apply_piece(const Entry& entry, Extent extent) {
    Catalog& catalog = rebuilt_.catalog;
    const Result<Piece> piece = piece_in(entry);
    Message* message = piece ? catalog.find(piece->serial) : nullptr;
    if (message == nullptr) {
        return;
    }
    const std::uint32_t count = catalog.piece_count(*message);
    if (entry.kind == EntryKind::piece && piece->number == count) {
        catalog.add_piece(*message, extent);
    } else if (entry.kind == EntryKind::moved_piece && piece->number < count) {
        catalog.move_piece(*message, piece->number, extent);
    }
}

/// The effects that name messages. Nothing if any effect is malformed.
std::optional<std::vector<Rebuilder::Step>> Rebuilder::steps_of(ByteView effects) {
    std::vector<Step> steps;
    Decoder decoder{effects};
    while (!decoder.at_end()) {
        switch (const auto effect = decoder.read<Effect>()) {
            case Effect::define:
                decoder.read<ByteView>();
                [[fallthrough]];
            case Effect::undefine:
                decoder.read<ByteView>();
                break;
            case Effect::enqueue:
            case Effect::remove:
            case Effect::release:
                steps.push_back({effect, decoder.read<Serial>()});
                break;
            case Effect::set_delivery_count:
            case Effect::hold:
                steps.push_back({effect, decoder.read<Serial>()});
                decoder.raw(effect == Effect::hold ? sizeof(Holder) : sizeof(std::uint32_t));
                break;
            default:
                decoder.reject();
        }
    }
    return decoder.ok() ? std::optional{std::move(steps)} : std::nullopt;
}

void Rebuilder::apply_commit(ByteView record) {
    Decoder decoder{record};
    const auto part = decoder.read<std::uint8_t>();
    if ((part & CommitPart::first) != 0) {
        effects_.emplace();
    }
    if (effects_) {
        Encoder{*effects_}.raw(decoder.rest());
    }
    if ((part & CommitPart::last) == 0) {
        return;
    }
    const std::optional<Bytes> effects = std::exchange(effects_, std::nullopt);
    const auto steps = effects ? steps_of(*effects) : std::nullopt;
    if (!steps) {
        ++interruption_here().entries;
        return;
    }
    for (const Step& step : *steps) {
        if (rebuilt_.catalog.find(step.serial) == nullptr) {
            note_stranger(step);
        }
    }
    note_unit(*steps);
    static_cast<void>(rebuilt_.catalog.apply(*effects, Unknown::is_expected));
}

void Rebuilder::note_stranger(const Step& step) {
    // Serials rise through the log, so it can have been staged in only one place.
    if (const auto after = interruptions_.upper_bound(step.serial);
        after != interruptions_.begin()) {
        std::prev(after)->second.stages.insert(step.serial);
    }
    if (step.effect == Effect::enqueue) {
        rebuilt_.absent.insert(step.serial);
    } else if (step.effect == Effect::remove) {
        rebuilt_.absent.erase(step.serial);
    }
    if (step.effect == Effect::hold) {
        absent_and_held_.insert(step.serial);
    } else {
        absent_and_held_.erase(step.serial);
    }
}

void Rebuilder::note_unit(const std::vector<Step>& steps) {
    BrokenUnit unit;
    for (const auto& [effect, serial] : steps) {
        const Message* message = rebuilt_.catalog.find(serial);
        const bool holds_a_get = effect == Effect::hold && message != nullptr && message->committed;
        if (effect == Effect::remove || holds_a_get) {
            ++unit.gets;
        } else if (effect == Effect::enqueue || effect == Effect::hold) {
            (sought_.erase(serial) != 0 ? unit.lost : unit.other_puts).push_back(serial);
        }
    }
    if (!unit.lost.empty()) {
        rebuilt_.units.push_back(std::move(unit));
    }
}

void Rebuilder::apply_snapshot(ByteView record) {
    Decoder decoder{record};
    decode_progress(decoder);
    ByteView items = decoder.rest();
    for (const SnapshotRemnant& item : take_leading_items(items)) {
        restore(item);
    }
    if (!decoder.ok() || !items.empty()) {
        open_hole();
    }
}

void Rebuilder::restore(const SnapshotRemnant& item) {
    if (item.serial >= serial_limit) {
        open_hole();
        return;
    }
    close_hole(item);
    if (item.serial) {
        hole_ = {.first_serial = successor(*item.serial)};
        rebuilt_.absent.erase(*item.serial);
        absent_and_held_.erase(*item.serial);
    } else {
        hole_.key_before = item.key;
    }
    // It refuses a message that it has already, and is then none the worse.
    static_cast<void>(rebuilt_.catalog.restore(item.bytes));
}

void Rebuilder::open_hole() {
    if (!std::exchange(is_in_hole_, true)) {
        hole_.start = end_;
    }
}

void Rebuilder::close_hole(const SnapshotRemnant& next) {
    if (!std::exchange(is_in_hole_, false)) {
        return;
    }
    Hole hole = hole_;
    hole.key_after = next.key;
    hole.end_serial = next.serial.value_or(Serial{});
    if (hole.has_definitions || hole.has_messages()) {
        rebuilt_.holes.push_back(std::move(hole));
    }
}

Rebuilt Rebuilder::finish() && {
    if (end_ < manifest_.end) {
        on_gap();
    }
    close_hole({.serial = manifest_.next_serial});
    if (is_interrupted_) {
        interruption_here().ends_the_log = true;
    }
    for (const auto& [next_serial, each] : interruptions_) {
        if (each.ends_the_log) {
            rebuilt_.gaps.push_back({each.start, std::nullopt, next_serial});
        } else if (each.entries > each.stages.size()) {
            rebuilt_.gaps.push_back({each.start, each.entries - each.stages.size(), next_serial});
        }
    }
    rebuilt_.absent.merge(absent_and_held_);
    return std::move(rebuilt_);
}

}  // namespace quoin::store
