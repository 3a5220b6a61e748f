#include "server/io/moved_socket.hpp"

#include <utility>

#include "server/io/carrier.hpp"

namespace quoin::server::io {

MovedSocket::MovedSocket(net::EventLoop& engine, Thread& thread, Cargo cargo, Owner& owner)
    : crossing_(new Crossing{engine, thread, this}), owner_(owner) {
    ++thread.sockets;
    if (cargo.compression) {
        crossing_->figures = cargo.compression->figures();
    }
    thread.loop->post([crossing = crossing_, cargo = std::move(cargo)]() mutable {
        crossing->far = std::make_shared<Carrier>(crossing, std::move(cargo));
        crossing->far->start();
    });
}

MovedSocket::~MovedSocket() {
    crossing_->near = nullptr;
    --crossing_->thread.sockets;
    crossing_->thread.loop->post([crossing = crossing_] { crossing->far.reset(); });
}

/// The carrier lasts until the destructor's job, which follows all of these.
void MovedSocket::tell(auto order) {
    crossing_->thread.loop->post(
        [crossing = crossing_.get(), order = std::move(order)] { order(*crossing->far); });
}

void MovedSocket::send(std::span<const channel::Piece> pieces) {
    if (has_ended_ || is_abandoned_) {
        close();
        return;
    }
    std::size_t size = 0;
    for (const channel::Piece& piece : pieces) {
        size += piece.bytes.size();
    }
    Bytes bytes;
    bytes.reserve(size);
    for (const channel::Piece& piece : pieces) {
        bytes.insert(bytes.end(), piece.bytes.begin(), piece.bytes.end());
    }
    unconfirmed_ += size;
    tell([bytes = std::move(bytes)](Carrier& far) { far.send(bytes); });
}

std::size_t MovedSocket::backlog() const {
    return is_blocked_ || unconfirmed_ >= outward_window ? unconfirmed_ : 0;
}

bool MovedSocket::may_have_unsent() {
    if (unconfirmed_ == 0 || has_ended_) {
        return false;
    }
    tell([](Carrier& far) { far.confirm_when_sent(); });
    return true;
}

void MovedSocket::on_sent(std::size_t size) {
    const bool had_backlog = backlog() > 0;
    unconfirmed_ -= size;
    is_blocked_ = false;
    if (had_backlog && backlog() == 0 && !is_abandoned_) {
        owner_.on_drained();
    }
}

void MovedSocket::resume_reading() {
    is_paused_ = false;
    if (!held_.empty() || malformation_ || has_ended_) {
        catch_up_soon();
    }
}

void MovedSocket::close() {
    if (std::exchange(is_abandoned_, true)) {
        return;
    }
    if (has_ended_) {
        catch_up_soon();
    } else {
        tell([waits = backlog() == 0](Carrier& far) {
            waits ? far.close_when_sent() : far.close();
        });
    }
}

void MovedSocket::on_bytes(ByteView bytes) {
    if (is_paused_ || !held_.empty()) {
        held_.insert(held_.end(), bytes.begin(), bytes.end());
    } else if (!is_abandoned_) {
        deliver(bytes);
    }
}

void MovedSocket::deliver(ByteView bytes) {
    consumed_ += bytes.size();
    if (consumed_ >= inward_window / 4) {
        tell([size = std::exchange(consumed_, 0)](Carrier& far) { far.note_consumed(size); });
    }
    owner_.on_bytes(bytes);
}

void MovedSocket::on_malformed(const Error& error) {
    malformation_ = error;
    catch_up();
}

void MovedSocket::on_ended(std::string_view trouble) {
    if (!trouble.empty()) {
        owner_.on_trouble(trouble);
    }
    has_ended_ = true;
    // A link that waits for its backlog to go would wait for ever.
    is_abandoned_ |= backlog() > 0;
    catch_up();
}

void MovedSocket::catch_up() {
    if (!held_.empty() && !is_paused_ && !is_abandoned_) {
        deliver(std::exchange(held_, {}));
    }
    if (malformation_ && !is_paused_ && !is_abandoned_) {
        owner_.on_malformed(*std::exchange(malformation_, std::nullopt));
    }
    // What a peer sent before it hung up still counts, even if the link has yet to get to it.
    if (has_ended_ && (is_abandoned_ || !is_paused_)) {
        owner_.on_closed();
    }
}

void MovedSocket::catch_up_soon() {
    crossing_->engine.soon([crossing = crossing_] {
        if (crossing->near != nullptr) {
            crossing->near->catch_up();
        }
    });
}

std::optional<wire::CompressionFigures> MovedSocket::compression_figures() const {
    const std::scoped_lock lock{crossing_->figures_mutex};
    return crossing_->figures;
}

void MovedSocket::forget_conversation(std::uint32_t conversation) {
    tell([conversation](Carrier& far) { far.forget_conversation(conversation); });
}

}  // namespace quoin::server::io
