#include "store/catalog.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "store/records.hpp"

namespace quoin::store {
namespace {

// What each thing adds to a snapshot.
constexpr std::uint64_t later_piece_bytes = 12;
constexpr std::uint64_t definition_bytes = 9;
constexpr std::uint64_t hold_bytes = 8;

// The bits of a message's state in a snapshot.
constexpr unsigned committed_bit = 1;
constexpr unsigned held_bit = 2;

std::uint64_t message_bytes(const Message& message) {
    const Summary& summary = message.summary;
    return 96 + (summary.grouping ? 36 : 0) + (summary.place().report ? 8 : 0);
}

Extent decode_extent(Decoder& decoder) {
    Extent extent;
    decoder(extent.start.segment, extent.start.offset, extent.length);
    return extent;
}

}  // namespace

Message* Catalog::find(Serial serial) const {
    const auto found = messages_.find(serial);
    return found == messages_.end() ? nullptr : found->second.get();
}

Message& Catalog::add(Message message) {
    // Serials mostly rise, and the hint then saves the search.
    return *add_before(messages_.end(), std::move(message))->second;
}

Catalog::Cursor Catalog::add_before(Cursor hint, Message message) {
    const std::size_t count = messages_.size();
    const Serial serial = message.serial;
    const auto place =
        messages_.try_emplace(hint, serial, std::make_unique<Message>(std::move(message)));
    const Message& added = *place->second;
    invariant(messages_.size() > count, "a serial is used once");
    next_serial_ = std::max(next_serial_, successor(serial));
    if (added.is_persistent()) {
        skip_serials_before(successor(serial));
        usage_.add(added.first_piece);
        snapshot_bytes_ += message_bytes(added);
    }
    return place;
}

/// Commits and checkpoints mostly name messages in order, which then needs no search.
Catalog::Cursor Catalog::seek(Cursor guess, Serial serial) const {
    const bool is_right = (guess == messages_.end() || guess->first >= serial) &&
                          (guess == messages_.begin() || std::prev(guess)->first < serial);
    return is_right ? guess : messages_.lower_bound(serial);
}

void Catalog::erase(Serial serial) {
    const auto found = messages_.find(serial);
    if (found == messages_.end()) {
        return;
    }
    if (found->second->is_persistent()) {
        release(*found->second);
        usage_.subtract(found->second->first_piece);
        snapshot_bytes_ -= message_bytes(*found->second);
        if (auto later = later_pieces_.extract(serial)) {
            for (const Extent& extent : later.mapped()) {
                usage_.subtract(extent);
                snapshot_bytes_ -= later_piece_bytes;
            }
        }
    }
    messages_.erase(found);
}

std::uint32_t Catalog::piece_count(const Message& message) const {
    const auto later = later_pieces_.find(message.serial);
    return later == later_pieces_.end() ? 1 : static_cast<std::uint32_t>(1 + later->second.size());
}

Extent Catalog::piece(const Message& message, std::uint32_t number) const {
    return number == 0 ? message.first_piece : later_pieces_.at(message.serial).at(number - 1);
}

void Catalog::add_piece(const Message& message, Extent extent) {
    later_pieces_[message.serial].push_back(extent);
    usage_.add(extent);
    snapshot_bytes_ += later_piece_bytes;
}

void Catalog::move_piece(Message& message, std::uint32_t number, Extent extent) {
    Extent& place =
        number == 0 ? message.first_piece : later_pieces_.at(message.serial).at(number - 1);
    usage_.add(extent);
    usage_.subtract(std::exchange(place, extent));
}

void Catalog::define(std::string_view key, ByteView value) {
    undefine(key);
    definitions_.emplace(std::string{key}, Bytes{value.begin(), value.end()});
    snapshot_bytes_ += definition_bytes + key.size() + value.size();
}

void Catalog::undefine(std::string_view key) {
    if (const auto found = definitions_.find(key); found != definitions_.end()) {
        snapshot_bytes_ -= definition_bytes + key.size() + found->second.size();
        definitions_.erase(found);
    }
}

void Catalog::hold(Message& message, Holder holder) {
    release(message);
    message.is_held = true;
    holds_.emplace(message.serial, holder);
    snapshot_bytes_ += hold_bytes;
}

void Catalog::release(Message& message) {
    if (std::exchange(message.is_held, false)) {
        holds_.erase(message.serial);
        snapshot_bytes_ -= hold_bytes;
    }
}

Result<void> Catalog::apply(ByteView effects, Unknown unknown) {
    Decoder decoder{effects};
    for (Cursor next = messages_.end(); !decoder.at_end();) {
        apply_next(decoder, unknown, next);
    }
    if (!decoder.ok()) {
        return fail("a commit is malformed, or names a message that does not exist");
    }
    return {};
}

void Catalog::apply_next(Decoder& effects, Unknown unknown, Cursor& next) {
    // Effects on a message that is not known land here, and so change nothing.
    Message stranger;
    const auto named_message = [&]() -> Message& {
        const auto serial = effects.read<Serial>();
        next = seek(next, serial);
        Message* message =
            next != messages_.end() && next->first == serial ? (next++)->second.get() : nullptr;
        if (message == nullptr && unknown == Unknown::is_an_error) {
            effects.reject();
        }
        return message == nullptr ? stranger : *message;
    };

    switch (effects.read<Effect>()) {
        case Effect::enqueue: {
            Message& message = named_message();
            message.committed = true;
            release(message);
            return;
        }
        case Effect::hold: {
            Message& message = named_message();
            const auto holder = effects.read<Holder>();
            if (&message != &stranger) {
                hold(message, holder);
            }
            return;
        }
        case Effect::release:
            release(named_message());
            return;
        case Effect::remove:
            erase(named_message().serial);
            next = messages_.begin();  // The erasure has spoilt it.
            return;
        case Effect::set_delivery_count:
            effects(named_message().delivery_count);
            return;
        case Effect::define: {
            const auto key = effects.read<std::string_view>();
            define(key, effects.read<ByteView>());
            return;
        }
        case Effect::undefine:
            undefine(effects.read<std::string_view>());
            return;
    }
    effects.reject();
}

void Catalog::snapshot_definition(Encoder& encoder, std::string_view key, ByteView value) {
    encoder(SnapshotItem::definition, key, value);
}

void Catalog::snapshot_message(Encoder& encoder, const Message& message) const {
    const std::uint32_t count = piece_count(message);
    encoder(SnapshotItem::message);
    encode_identity(encoder, message);
    encoder(static_cast<std::uint8_t>((message.committed ? committed_bit : 0) |
                                      (message.is_held ? held_bit : 0)));
    if (message.is_held) {
        encoder(holds_.at(message.serial));
    }
    encoder(message.delivery_count, count);
    for (std::uint32_t number = 0; number < count; ++number) {
        const Extent extent = piece(message, number);
        encoder(extent.start.segment, extent.start.offset, extent.length);
    }
}

Result<void> Catalog::restore(ByteView snapshot) {
    Decoder decoder{snapshot};
    for (Cursor next = messages_.end(); !decoder.at_end();) {
        const auto item = decoder.read<SnapshotItem>();
        if (item == SnapshotItem::definition) {
            const auto key = decoder.read<std::string_view>();
            define(key, decoder.read<ByteView>());
        } else if (item == SnapshotItem::message) {
            restore_message(decoder, next);
        } else {
            decoder.reject();
        }
    }
    if (!decoder.ok()) {
        return fail("a checkpoint is malformed");
    }
    return {};
}

void Catalog::restore_message(Decoder& snapshot, Cursor& next) {
    Message message = decode_identity(snapshot);
    const unsigned state = snapshot.read<std::uint8_t>();
    message.committed = (state & committed_bit) != 0;
    const bool is_held = (state & held_bit) != 0;
    const Holder holder = is_held ? snapshot.read<Holder>() : Holder{};
    snapshot(message.delivery_count);
    const auto count = snapshot.read<std::uint32_t>();
    message.first_piece = decode_extent(snapshot);
    next = seek(next, message.serial);
    if (!snapshot.ok() || (next != messages_.end() && next->first == message.serial)) {
        snapshot.reject();
        return;
    }
    next = add_before(next, std::move(message));
    Message& added = *(next++)->second;
    if (is_held) {
        hold(added, holder);
    }
    for (std::uint32_t number = 1; number < count && snapshot.ok(); ++number) {
        add_piece(added, decode_extent(snapshot));
    }
}

std::vector<Serial> Catalog::uncommitted() const {
    std::vector<Serial> found;
    for (const auto& [serial, message] : messages_) {
        if (!message->committed && !message->is_held) {
            found.push_back(serial);
        }
    }
    return found;
}

void Catalog::erase_uncommitted() {
    for (const Serial serial : uncommitted()) {
        erase(serial);
    }
}

}  // namespace quoin::store
