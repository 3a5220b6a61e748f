// A local socket whose bytes go through shared memory.

#include <poll.h>

#include "client/socket.hpp"

namespace quoin::client {
namespace {

tl::unexpected<Refusal> passage_closed() {
    return refuse(Reason::connection_broken, "the queue manager closed the connection");
}

}  // namespace

Outcome<void> Socket::accept_passage() {
    Result<std::unique_ptr<passage::End>> accepted = passage::End::accept(descriptor_);
    if (!accepted) {
        return refuse(Reason::resource_problem, std::move(accepted.error().message));
    }
    passage_ = std::move(*accepted);
    return {};
}

Outcome<void> Socket::check_passage_has_reader() const {
    return passage_ && has_ended() ? passage_closed() : Outcome<void>{};
}

Outcome<std::size_t> Socket::transfer_in_passage(short direction, std::span<iovec> vectors) {
    const bool is_reading = direction == POLLIN;
    while (is_reading || !is_shut_down_) {
        const std::optional<std::size_t> size =
            is_reading ? passage_->read(vectors) : passage_->write(vectors);
        if (!size) {
            return refuse(Reason::connection_broken, "the shared memory has been overwritten");
        }
        if (*size > 0) {
            return *size;
        }
        if (const auto ready = await_passage(is_reading ? passage::input : passage::room, nullptr);
            !ready) {
            return failure_of(ready);
        }
    }
    return passage_closed();
}

/// It spins, then sleeps on a futex, and then on the socket. Each costs more to wake than the one
/// before, but only the last hears of a death, a waker or the thread's cancellation.
Outcome<bool> Socket::await_passage(passage::Wishes wish, const Waker* waker) {
    constexpr std::chrono::milliseconds longest_doze{50};
    const auto is_ready = [&] { return passage_->has_any(wish); };
    if (is_ready() || spinner_.spin_until(is_ready) ||
        (waker == nullptr && passage_->doze(wish, longest_doze))) {
        return true;
    }
    Outcome<bool> has_rung = true;
    while (has_rung.value_or(false) && passage_->ask_for_bell(wish)) {
        has_rung = await_descriptor(waker);
        if (has_rung.value_or(false) && !passage_->clear_bells() && !is_ready()) {
            has_rung = passage_closed();
        }
    }
    passage_->withdraw();
    return has_rung;
}

}  // namespace quoin::client
