#include "net/stream.hpp"

#include <sys/socket.h>

namespace quoin::net {
namespace {

bool may_try_again(int error) {
    return error == EAGAIN || error == EINTR;
}

}  // namespace

Stream::Stream(EventLoop& loop, Descriptor socket, Handler& handler)
    : loop_(loop), socket_(std::move(socket)), handler_(handler) {}

Stream::~Stream() {
    loop_.forget(socket_.get(), *this);
    if (passage_) {
        loop_.rota().remove(*this);
        fail_for_good();
    }
}

Result<void> Stream::start() {
    return loop_.watch(socket_.get(), *this, interest_);
}

void Stream::send_copy(ByteView bytes) {
    struct Piece {
        ByteView bytes;
        const SharedBytes* owner = nullptr;
    };
    if (!bytes.empty()) {
        const Piece piece{bytes};
        send(std::span{&piece, 1});
    }
}

void Stream::pause_reading() {
    paused_ = true;
    update_interest();
}

void Stream::resume_reading() {
    paused_ = false;
    update_interest();
}

Descriptor Stream::release() {
    loop_.forget(socket_.get(), *this);
    return std::move(socket_);
}

void Stream::close() {
    backlog_.clear();
    backlog_bytes_ = 0;
    fail_for_good();
}

/// It leaves the backlog, which the caller may be walking.
void Stream::fail_for_good() {
    closed_ = true;
    // Now epoll reports a hang-up, which tells the handler from outside whatever call this is.
    shutdown(socket_.get(), SHUT_RDWR);
    if (passage_) {
        passage_->rouse();
    }
}

std::size_t Stream::write_once(std::span<iovec> vectors) {
    if (closed_) {
        return 0;
    }
    if (passage_) {
        const std::optional<std::size_t> written = passage_->write(vectors);
        if (!written) {
            fail_for_good();
        }
        return written.value_or(0);
    }
    const msghdr message{.msg_iov = vectors.data(), .msg_iovlen = vectors.size()};
    const ssize_t sent = sendmsg(socket_.get(), &message, MSG_NOSIGNAL);
    if (sent >= 0) {
        return static_cast<std::size_t>(sent);
    }
    if (!may_try_again(errno)) {
        fail_for_good();
    }
    return 0;
}

void Stream::keep(ByteView bytes, const SharedBytes* owner) {
    if (closed_) {
        return;
    }
    if (owner == nullptr) {
        backlog_.push_back(SharedBytes::copy_of(bytes));
    } else {
        const auto offset = static_cast<std::size_t>(bytes.data() - owner->view().data());
        backlog_.push_back(owner->slice(offset, bytes.size()));
    }
    backlog_bytes_ += bytes.size();
}

void Stream::send_backlog() {
    std::size_t sent = write(backlog_, &SharedBytes::view);
    backlog_bytes_ -= sent;
    while (!backlog_.empty() && sent >= backlog_.front().size()) {
        sent -= backlog_.front().size();
        backlog_.pop_front();
    }
    if (backlog_.empty()) {
        handler_.on_drained();
        update_interest();
    } else {
        backlog_.front() = backlog_.front().slice(sent, backlog_.front().size() - sent);
    }
}

/// One read in each turn, so that a fast sender cannot starve the others. If more is waiting, epoll
/// says so again.
void Stream::receive() {
    // A long message goes into new memory, whose first touch can be slow. Others wait that long.
    constexpr std::size_t most_in_a_turn = 64 * 1024;
    const MutableByteView buffer = loop_.receive_buffer().first(most_in_a_turn);
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size > 0) {
        handler_.on_bytes(buffer.first(static_cast<std::size_t>(size)));
    } else if (size == 0 || !may_try_again(errno)) {
        closed_ = true;
    }
}

void Stream::update_interest() {
    std::uint32_t wanted = EPOLLIN;
    if (passage_) {
        loop_.rota().add(*this);
    } else {
        wanted = (paused_ ? 0U : wanted) | (backlog_.empty() ? 0U : std::uint32_t{EPOLLOUT});
    }
    if (wanted != interest_ && !closed_) {
        interest_ = wanted;
        loop_.change(socket_.get(), *this, wanted);
    }
}

void Stream::on_ready(std::uint32_t events) {
    passage_ ? answer_bell() : serve_socket(events);
    if (closed_) {
        loop_.forget(socket_.get(), *this);
        handler_.on_closed();
    }
}

void Stream::serve_socket(std::uint32_t events) {
    if (!closed_ && (events & EPOLLOUT) != 0 && !backlog_.empty()) {
        send_backlog();
    }
    // What a peer sent before it hung up still counts: the end comes when a read finds it.
    const bool hung_up = (events & (EPOLLHUP | EPOLLERR)) != 0;
    if (!closed_ && !paused_ && (hung_up || (events & EPOLLIN) != 0)) {
        receive();
    } else if (hung_up) {
        closed_ = true;
    }
}

}  // namespace quoin::net
