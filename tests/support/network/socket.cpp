#include "tests/support/network/socket.hpp"

#include <algorithm>
#include <utility>

namespace quoin::simulation {

void Socket::send(std::span<const channel::Piece> pieces) {
    if (is_closed_) {
        return;
    }
    wake_();
    const bool had_backlog = !backlog_.empty();
    for (const channel::Piece& piece : pieces) {
        backlog_.insert(backlog_.end(), piece.bytes.begin(), piece.bytes.end());
        if (medium_.tap) {
            medium_.tap(host, piece.bytes);
        }
    }
    if (!had_backlog) {
        write_backlog();
    }
}

void Socket::resume_reading() {
    wake_();
    is_paused_ = false;
}

void Socket::close() {
    wake_();
    is_closed_ = true;
    backlog_.clear();
    partner_.input_ends_ = std::min(partner_.input_ends_, medium_.now + medium_.delay);
}

void Socket::end() {
    close();
    link.reset();
}

void Socket::break_off() {
    lose_input();
    input_ends_ = medium_.now;
}

void Socket::lose_input() {
    loses_input_ = true;
    input_.resize(medium_.random.between(0, input_.size()));
    if (!input_.empty()) {
        input_.back().bytes.resize(medium_.random.between(1, input_.back().bytes.size()));
    }
}

bool Socket::has_heard_the_end() const {
    return !is_held && !misses_the_end && input_ends_ <= medium_.now;
}

bool Socket::write_backlog() {
    if (backlog_.empty()) {
        return false;
    }
    // The first write to a peer that has closed draws a reset, and the next one fails.
    if (has_heard_the_end() &&
        (std::exchange(has_been_reset_, true) || partner_.unread_ >= medium_.window)) {
        close();
        return true;
    }
    if (partner_.unread_ >= medium_.window) {
        return false;
    }
    const std::size_t size = std::min(backlog_.size(), medium_.window - partner_.unread_);
    const auto rest = backlog_.begin() + static_cast<std::ptrdiff_t>(size);
    partner_.unread_ += size;
    if (!partner_.loses_input_) {
        partner_.input_.push_back({medium_.now + medium_.delay, {backlog_.begin(), rest}});
    }
    backlog_.erase(backlog_.begin(), rest);
    return true;
}

bool Socket::read() {
    if (is_paused_ || is_held || input_.empty() || input_.front().due > medium_.now) {
        return false;
    }
    Random& random = medium_.random;
    Bytes bytes;
    do {
        bytes.insert(bytes.end(), input_.front().bytes.begin(), input_.front().bytes.end());
        input_.pop_front();
    } while (!input_.empty() && input_.front().due <= medium_.now && !random.one_in(3));
    if (bytes.size() > 1 && random.one_in(3)) {
        const auto cut =
            bytes.begin() + static_cast<std::ptrdiff_t>(random.between(1, bytes.size() - 1));
        input_.push_front({medium_.now, {cut, bytes.end()}});
        bytes.erase(cut, bytes.end());
    }
    unread_ -= bytes.size();
    link->receive(bytes);
    return true;
}

bool Socket::step() {
    if (!link) {
        return false;
    }
    if (is_closed_ || (!is_paused_ && input_.empty() && has_heard_the_end())) {
        end();
        return true;
    }
    if (medium_.random.one_in(2) && read()) {
        return true;
    }
    if (!write_backlog()) {
        return read();
    }
    if (backlog_.empty() && !is_closed_) {
        link->drained();
    }
    return true;
}

SteadyTime Socket::next_deadline() const {
    SteadyTime next = SteadyTime::max();
    for (const SteadyTime due : {input_.empty() ? next : input_.front().due, input_ends_}) {
        if (link && due > medium_.now) {
            next = std::min(next, due);
        }
    }
    return next;
}

}  // namespace quoin::simulation
