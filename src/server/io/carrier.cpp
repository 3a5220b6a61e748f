#include "server/io/carrier.hpp"

#include <array>
#include <utility>

#include "server/io/moved_socket.hpp"

namespace quoin::server::io {

Carrier::Carrier(std::shared_ptr<Crossing> crossing, Cargo cargo)
    : crossing_(std::move(crossing)),
      stream_(*crossing_->thread.loop, std::move(cargo.socket), *this),
      compression_(std::move(cargo.compression)) {
    if (cargo.encryption) {
        encrypted_.emplace(stream_, std::move(*cargo.encryption), crossing_->thread.buffers);
    }
    if (compression_) {
        compression_->use_clock([&loop = *crossing_->thread.loop] { return loop.steady_time(); });
    }
}

Carrier::~Carrier() {
    if (closing_timer_) {
        crossing_->thread.loop->cancel(*closing_timer_);
    }
}

void Carrier::tell(auto news) {
    crossing_->engine.post([crossing = crossing_, news = std::move(news)] {
        if (crossing->near != nullptr) {
            news(*crossing->near);
        }
    });
}

void Carrier::start() {
    if (Result<void> started = stream_.start(); !started) {
        trouble_ = std::move(started.error().message);
        stream_.close();
        on_closed();
    }
}

std::size_t Carrier::backlog() const {
    return encrypted_ ? encrypted_->backlog() : stream_.backlog();
}

void Carrier::send(ByteView bytes) {
    std::array pieces{channel::Piece{bytes}};
    Bytes compressed;
    if (compression_) {
        compressed = compression_->compress(pieces);
        pieces.front().bytes = compressed;
        publish_figures();
    }
    encrypted_ ? encrypted_->send(pieces) : stream_.send(std::span<const channel::Piece>{pieces});
    unconfirmed_ += bytes.size();
    if (backlog() > 0 && !std::exchange(is_blocked_, true)) {
        tell([](MovedSocket& near) { near.on_blocked(); });
    }
    // Early, so that a run of short writes never fills the window.
    if (is_blocked_ || unconfirmed_ >= outward_window / 2) {
        confirm_when_sent();
    }
}

void Carrier::confirm_when_sent() {
    // After a failure nothing is confirmed, or the link would go on sending into the void.
    owes_confirmation_ = backlog() > 0 || !stream_.is_open();
    if (!owes_confirmation_) {
        is_blocked_ = false;
        tell([size = std::exchange(unconfirmed_, 0)](MovedSocket& near) { near.on_sent(size); });
    }
}

void Carrier::on_drained() {
    if (encrypted_) {
        encrypted_->send_waiting();
    }
    if (owes_confirmation_) {
        confirm_when_sent();
    }
    if (closing_timer_ && backlog() == 0) {
        close();
    }
}

void Carrier::on_bytes(ByteView bytes) {
    if (!encrypted_) {
        receive(bytes);
    } else if (Outcome<void> received = encrypted_->receive(bytes, *this); !received) {
        trouble_ = std::move(received.error().explanation);
        close();
    }
}

void Carrier::receive(ByteView bytes) {
    if (!compression_) {
        pass_on({bytes.begin(), bytes.end()});
        return;
    }
    const ByteView rest = unexpanded_.empty() ? expand(bytes) : bytes;
    unexpanded_.insert(unexpanded_.end(), rest.begin(), rest.end());
}

ByteView Carrier::expand(ByteView bytes) {
    wire::Compression::Buffer buffer;
    Bytes expanded;
    Result<ByteView> segment;
    while (segment && !is_malformed_ && !bytes.empty() &&
           unconsumed_ + expanded.size() < inward_window) {
        segment =
            scanner_.next_bytes(bytes, compression_->segment_limit()).and_then([&](ByteView next) {
                return next.empty() ? next : compression_->expand(next, buffer);
            });
        const ByteView whole = segment.value_or(ByteView{});
        expanded.insert(expanded.end(), whole.begin(), whole.end());
    }
    publish_figures();
    if (!expanded.empty()) {
        pass_on(std::move(expanded));
    }
    if (!segment) {
        is_malformed_ = true;
        tell([error = segment.error()](MovedSocket& near) { near.on_malformed(error); });
    }
    return is_malformed_ ? ByteView{} : bytes;
}

void Carrier::pass_on(Bytes bytes) {
    unconsumed_ += bytes.size();
    tell([bytes = std::move(bytes)](MovedSocket& near) { near.on_bytes(bytes); });
    if (unconsumed_ >= inward_window) {
        stream_.pause_reading();
    }
}

void Carrier::note_consumed(std::size_t size) {
    unconsumed_ -= size;
    if (!unexpanded_.empty()) {
        const ByteView rest = expand(unexpanded_);
        unexpanded_ = Bytes(rest.begin(), rest.end());
    }
    if (unconsumed_ < inward_window) {
        stream_.resume_reading();
    }
}

void Carrier::forget_conversation(std::uint32_t conversation) {
    if (compression_) {
        compression_->forget(conversation);
    }
}

void Carrier::publish_figures() {
    const wire::CompressionFigures figures = compression_->figures();
    const std::scoped_lock lock{crossing_->figures_mutex};
    crossing_->figures = figures;
}

void Carrier::close() {
    encrypted_ ? encrypted_->close() : stream_.close();
}

void Carrier::close_when_sent() {
    constexpr std::chrono::seconds patience{4};
    if (backlog() == 0) {
        close();
        return;
    }
    net::EventLoop& loop = *crossing_->thread.loop;
    closing_timer_ = loop.at(loop.steady_time() + patience, [this] { close(); });
}

void Carrier::on_closed() {
    unexpanded_.clear();
    tell([trouble = std::move(trouble_)](MovedSocket& near) { near.on_ended(trouble); });
}

}  // namespace quoin::server::io
