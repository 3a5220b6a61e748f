#include "store/intake.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "store/records.hpp"

namespace quoin::store {
namespace {

template <typename T>
T take_front(std::deque<T>& line) {
    T front = std::move(line.front());
    line.pop_front();
    return front;
}

}  // namespace

void Intake::stage(Summary summary, Durability durability, Content content, Staged done) {
    invariant(content.header.size() <= Content::header_limit && content.body.size() <= UINT32_MAX,
              "content is within the store's limits");
    Message message{.summary = std::move(summary),
                    .body_size = static_cast<std::uint32_t>(content.body.size()),
                    .durability = durability};
    (durability == Durability::persistent ? persistent_ : transient_)
        .push_back({.message = std::move(message),
                    .content = std::move(content),
                    .done = std::move(done)});
    advance();
}

void Intake::advance() {
    // A completion may put again. That arrival joins the line, and the loop below reaches it.
    if (std::exchange(advancing_, true)) {
        return;
    }
    while (step_persistent() || step_transient()) {
    }
    advancing_ = false;
}

bool Intake::step_persistent() {
    if (persistent_.empty() || parts_.log.is_behind()) {
        return false;
    }
    const Room room = lack_of_room_elsewhere ? Room::none : parts_.housekeeper.room();
    if (room == Room::none) {
        refuse_all(persistent_,
                   lack_of_room_elsewhere.value_or(parts_.pool.failure().value_or("")));
    } else if (room == Room::available) {
        const auto next = next_persistent();
        if (next == persistent_.end()) {
            return false;
        }
        Arrival arrival = std::move(*next);
        persistent_.erase(next);
        if (is_short(arrival)) {
            last_short_put_ = parts_.log.end().segment;
        }
        if (append_piece(arrival)) {
            accept(arrival);
        } else {
            persistent_.push_back(std::move(arrival));
        }
    }
    return room != Room::coming;
}

std::deque<Intake::Arrival>::iterator Intake::next_persistent() {
    // A commit waits for all that is unwritten. Without company, longer writes are quicker.
    const bool has_company = last_short_put_ && parts_.log.end().segment <= *last_short_put_ + 1;
    const bool is_in_the_way = has_company && parts_.log.unwritten() >= 2 * settings_.piece_bytes();
    if (!is_in_the_way && !parts_.housekeeper.should_bulk_wait()) {
        return persistent_.begin();
    }
    return std::ranges::find_if(persistent_, [&](const Arrival& each) { return is_short(each); });
}

bool Intake::step_transient() {
    if (transient_.empty()) {
        return false;
    }
    const Room room = parts_.scratch.room();
    if (room == Room::none) {
        refuse_all(transient_, parts_.scratch.failure());
    } else if (room == Room::available) {
        Arrival arrival = take_front(transient_);
        arrival.message.serial = parts_.catalog.next_serial();
        arrival.added = &parts_.catalog.add(std::move(arrival.message));
        accept(arrival);
    }
    return room != Room::coming;
}

/// Says whether that was the last.
bool Intake::append_piece(Arrival& arrival) {
    const std::uint32_t number = arrival.pieces_written++;
    const ByteView rest = arrival.content.body.view().subspan(number * settings_.piece_bytes());
    const ByteView body = rest.first(std::min(rest.size(), settings_.piece_bytes()));

    heading_.clear();
    Encoder encoder{heading_};
    if (number == 0) {
        Message& message = arrival.message;
        message.serial = parts_.catalog.next_serial();
        encode_identity(encoder, message);
        encode_piece_heading(encoder, {message.serial, number, arrival.content.header.view()});
        message.first_piece = parts_.log.append(EntryKind::stage, {heading_, body});
        arrival.added = &parts_.catalog.add(std::move(message));
    } else {
        const Message& message = *arrival.added;
        encode_piece_heading(encoder, {message.serial, number});
        parts_.catalog.add_piece(message, parts_.log.append(EntryKind::piece, {heading_, body}));
    }
    return body.size() == rest.size();
}

void Intake::accept(Arrival& arrival) {
    if (arrival.content.body.size() > settings_.cache_bytes) {
        // The cache drops it at once, and to unmap so much takes milliseconds. By the next turn the
        // caller has let go of it too.
        parts_.runtime.soon([&runtime = parts_.runtime, body = arrival.content.body]() mutable {
            runtime.offload(Lane::bodies, [body = std::move(body)]() mutable { body = {}; }, [] {});
        });
    }
    parts_.cache.add(*arrival.added, std::move(arrival.content));
    arrival.done(arrival.added);
}

void Intake::refuse_all(std::deque<Arrival>& line, const std::string& cause) {
    for (Arrival& arrival : std::exchange(line, {})) {
        if (arrival.added != nullptr) {
            parts_.discard(*arrival.added);
        }
        arrival.done(refuse(
            Reason::q_space_not_available,
            fmt::format("there is no room on the disk ({}); get or clear messages, or free space",
                        cause)));
    }
    // A large message that got part of the way may have left whole segments to give back.
    parts_.housekeeper.advance();
}

}  // namespace quoin::store
