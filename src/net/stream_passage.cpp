// A stream whose bytes go through shared memory. Its socket then carries only bells, and its end.

#include "net/stream.hpp"

namespace quoin::net {

void Stream::share_memory() {
    if (closed_ || passage_ || !backlog_.empty()) {
        close();
        return;
    }
    if (auto offered = passage::End::offer(socket_.get()); !offered) {
        close();
    } else if (*offered) {
        passage_ = std::move(*offered);
        update_interest();
    }
}

passage::Wishes Stream::wishes() const {
    return (paused_ ? 0 : passage::input) | (backlog_.empty() ? 0 : passage::room);
}

bool Stream::has_work() const {
    return !closed_ && passage_->has_any(wishes());
}

bool Stream::ask_for_bell() {
    return closed_ || passage_->ask_for_bell(wishes());
}

void Stream::withdraw() {
    passage_->withdraw();
}

void Stream::work() {
    if (!closed_ && !backlog_.empty()) {
        send_backlog();
    }
    if (closed_ || paused_) {
        return;
    }
    const MutableByteView buffer = loop_.receive_buffer();
    const iovec place{buffer.data(), buffer.size()};
    if (const std::optional<std::size_t> size = passage_->read({&place, 1}); !size) {
        close();
    } else if (*size > 0) {
        handler_.on_bytes(buffer.first(*size));
    }
}

void Stream::answer_bell() {
    if (passage_->clear_bells()) {
        loop_.rota().add(*this);
        return;
    }
    // What a peer wrote before it hung up still counts, and one read takes a whole ring.
    work();
    closed_ = true;
}

}  // namespace quoin::net
