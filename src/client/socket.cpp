#include "client/socket.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

#include "client/encryption.hpp"

namespace quoin::client {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

std::string describe(int error) {
    return std::generic_category().message(error);
}

tl::unexpected<Refusal> broken(int error) {
    return refuse(Reason::connection_broken,
                  error == EAGAIN
                      ? "the queue manager has stopped answering"
                      : "the connection to the queue manager failed: " + describe(error));
}

template <typename T>
void set_option(int descriptor, int level, int option, const T& value) {
    setsockopt(descriptor, level, option, &value, sizeof value);
}

/// Waits until any deadline, which signals do not move. Returns 0, or an errno.
int await(std::span<pollfd> watched, std::optional<Clock::time_point> deadline) {
    const auto left = [&] {
        if (!deadline) {
            return -1;
        }
        const auto time = std::chrono::ceil<milliseconds>(*deadline - Clock::now());
        return static_cast<int>(std::clamp<milliseconds::rep>(time.count(), 0, INT_MAX));
    };
    const auto ready = TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), left()));
    if (ready < 0) {
        return errno;
    }
    return ready == 0 ? ETIMEDOUT : 0;
}

int await(int descriptor, short events, Clock::time_point deadline) {
    pollfd watched{.fd = descriptor, .events = events};
    return await({&watched, 1}, deadline);
}

/// A thread that was cancelled within a destructor, or under a lock, would abort the application.
void without_cancellation(auto system_call) {
    int state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    system_call();
    pthread_setcancelstate(state, nullptr);
}

/// Returns 0, or an errno.
int connect_to(int descriptor, const addrinfo& address, std::chrono::seconds timeout) {
    const Clock::time_point deadline = Clock::now() + timeout;
    set_option(descriptor, SOL_SOCKET, SO_SNDTIMEO, timeval{.tv_sec = timeout.count()});
    if (connect(descriptor, address.ai_addr, address.ai_addrlen) == 0) {
        return 0;
    }
    if (errno != EINTR && errno != EINPROGRESS) {
        return errno;
    }
    int error = await(descriptor, POLLOUT, deadline);
    if (socklen_t size = sizeof error; error == 0) {
        getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size);
    }
    return error;
}

/// Drops the first `size` bytes.
void advance(std::span<iovec>& vectors, std::size_t size) {
    while (!vectors.empty() && size >= vectors.front().iov_len) {
        size -= vectors.front().iov_len;
        vectors = vectors.subspan(1);
    }
    if (size > 0) {
        vectors.front().iov_base = static_cast<std::byte*>(vectors.front().iov_base) + size;
        vectors.front().iov_len -= size;
    }
}

}  // namespace

Result<int> connect_tcp(const std::string& host, const std::string& port,
                        std::chrono::seconds timeout) {
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found); error != 0) {
        return fail(gai_strerror(error));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses{found, freeaddrinfo};
    int error = 0;
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
        const int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (descriptor < 0) {
            error = errno;
            continue;
        }
        error = connect_to(descriptor, *address, timeout);
        if (error == 0) {
            set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
            set_option(descriptor, SOL_SOCKET, SO_KEEPALIVE, 1);
            return descriptor;
        }
        ::close(descriptor);
    }
    return fail(describe(error));
}

Waker::~Waker() {
    if (descriptor_ >= 0) {
        without_cancellation([&] { ::close(descriptor_); });
    }
}

Outcome<void> Waker::reset() {
    if (eventfd_t count = 0; descriptor_ >= 0) {
        eventfd_read(descriptor_, &count);
        return {};
    }
    descriptor_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (descriptor_ < 0) {
        return refuse(Reason::resource_problem, "cannot make an eventfd: " + describe(errno));
    }
    return {};
}

void Waker::wake() const {
    without_cancellation([&] { eventfd_write(descriptor_, 1); });
}

Socket::Socket() : buffer_(std::make_unique_for_overwrite<std::byte[]>(buffer_size)) {}

Socket::~Socket() {
    close();
}

void Socket::attach(int descriptor) {
    start_ = end_ = 0;
    put_back_ = {};
    encryption_.reset();
    passage_.reset();
    is_shut_down_ = false;
    if (descriptor_ < 0) {
        descriptor_ = descriptor;
        return;
    }
    // The number stays the same, because another thread may be about to shut it down.
    without_cancellation([&] {
        TEMP_FAILURE_RETRY(dup3(descriptor, descriptor_, O_CLOEXEC));
        ::close(descriptor);
    });
}

void Socket::set_patience(std::chrono::seconds patience) {
    patience_ = patience;
    const timeval time{.tv_sec = patience.count()};
    set_option(descriptor_, SOL_SOCKET, SO_RCVTIMEO, time);
    set_option(descriptor_, SOL_SOCKET, SO_SNDTIMEO, time);
}

Outcome<std::size_t> Socket::transfer(short direction, std::span<iovec> vectors) {
    if (passage_) {
        return transfer_in_passage(direction, vectors);
    }
    msghdr message{.msg_iov = vectors.data(),
                   .msg_iovlen = std::min<std::size_t>(vectors.size(), IOV_MAX)};
    for (;;) {
        const ssize_t size = direction == POLLIN ? recvmsg(descriptor_, &message, 0)
                                                 : sendmsg(descriptor_, &message, MSG_NOSIGNAL);
        if (size > 0) {
            return static_cast<std::size_t>(size);
        }
        if (size == 0) {
            return refuse(Reason::connection_broken, "the queue manager closed the connection");
        }
        if (errno != EINTR) {
            return broken(errno);
        }
        // A retry would restart the timeout, so regular signals could put it off for ever.
        if (patience_.count() > 0 &&
            await(descriptor_, direction, Clock::now() + patience_) == ETIMEDOUT) {
            return broken(EAGAIN);
        }
    }
}

Outcome<std::size_t> Socket::receive(std::span<iovec> places) {
    const iovec& first = places.front();
    return encryption_
               ? encryption_->receive({static_cast<std::byte*>(first.iov_base), first.iov_len})
               : transfer(POLLIN, places);
}

Outcome<void> Socket::send(std::span<const wire::Outgoing::Part> parts) {
    if (encryption_) {
        return encryption_->send(parts);
    }
    vectors_.clear();
    for (const wire::Outgoing::Part& part : parts) {
        vectors_.push_back({const_cast<std::byte*>(part.bytes.data()), part.bytes.size()});
    }
    for (std::span<iovec> left = vectors_; !left.empty();) {
        const Outcome<std::size_t> sent = transfer(POLLOUT, left);
        if (!sent) {
            return failure_of(sent);
        }
        advance(left, *sent);
    }
    return {};
}

Outcome<bool> Socket::await_input(const Waker& waker) {
    if (has_put_back()) {
        return true;
    }
    // A TLS record may have been read already, or may turn out to hold nothing for us.
    while (start_ == end_ && encryption_) {
        const Outcome<std::size_t> size = encryption_->decrypt({buffer_.get(), buffer_size});
        if (!size) {
            return failure_of(size);
        }
        start_ = 0;
        end_ = *size;
        if (*size == 0) {
            if (Outcome<bool> is_ready = await_descriptor(&waker); !is_ready.value_or(false)) {
                return is_ready;
            }
            if (const Outcome<void> read = encryption_->read_more(); !read) {
                return failure_of(read);
            }
        }
    }
    if (start_ < end_) {
        return true;
    }
    return passage_ ? await_passage(passage::input, &waker) : await_descriptor(&waker);
}

Outcome<bool> Socket::await_descriptor(const Waker* waker) const {
    std::array watched{pollfd{.fd = descriptor_, .events = POLLIN},
                       pollfd{.fd = waker != nullptr ? waker->descriptor_ : -1, .events = POLLIN}};
    const int error = await(
        watched, patience_.count() > 0 ? std::optional{Clock::now() + patience_} : std::nullopt);
    if (error != 0) {
        return broken(error == ETIMEDOUT ? EAGAIN : error);
    }
    return watched.front().revents != 0;
}

Outcome<ByteView> Socket::peek(std::size_t size) {
    if (has_put_back()) {
        return put_back_.first(size);
    }
    if (end_ - start_ < size) {
        std::memmove(buffer_.get(), buffer_.get() + start_, end_ - start_);
        end_ -= std::exchange(start_, 0);
    }
    while (end_ - start_ < size) {
        iovec place{buffer_.get() + end_, buffer_size - end_};
        const Outcome<std::size_t> received = receive({&place, 1});
        if (!received) {
            return failure_of(received);
        }
        end_ += *received;
    }
    return ByteView{buffer_.get() + start_, size};
}

void Socket::skip(std::size_t size) {
    if (has_put_back()) {
        put_back_ = put_back_.subspan(size);
    } else {
        start_ += size;
    }
}

Outcome<void> Socket::read(MutableByteView destination) {
    if (has_put_back()) {
        copy_bytes(put_back_.first(destination.size()), destination);
        skip(destination.size());
        return {};
    }
    const std::size_t buffered = std::min(destination.size(), end_ - start_);
    std::copy_n(buffer_.get() + start_, buffered, destination.data());
    start_ += buffered;
    for (MutableByteView left = destination.subspan(buffered); !left.empty();) {
        // The next segment's header comes in the same call, and none of its data.
        std::array places{iovec{left.data(), left.size()},
                          iovec{buffer_.get(), wire::header_size(wire::HeaderKind::plain)}};
        const Outcome<std::size_t> received = receive(places);
        if (!received) {
            return failure_of(received);
        }
        const std::size_t direct = std::min(*received, left.size());
        left = left.subspan(direct);
        start_ = 0;
        end_ = *received - direct;
    }
    return {};
}

bool Socket::has_ended() const {
    return await(descriptor_, POLLRDHUP, Clock::now()) == 0;
}

void Socket::await_end(std::chrono::seconds longest) const {
    await(descriptor_, POLLRDHUP, Clock::now() + longest);
}

void Socket::shut_down() const {
    is_shut_down_ = true;
    shutdown(descriptor_, SHUT_RDWR);
}

void Socket::close() {
    passage_.reset();
    if (descriptor_ >= 0) {
        without_cancellation([&] { ::close(std::exchange(descriptor_, -1)); });
    }
}

}  // namespace quoin::client
