#include "net/signals.hpp"

#include <sys/signalfd.h>

namespace quoin::net {

Signals::Signals(EventLoop& loop, Callback<int> received)
    : loop_(loop), received_(std::move(received)) {}

Signals::~Signals() {
    loop_.forget(source_.get(), *this);
}

sigset_t Signals::hold(std::span<const int> numbers) {
    sigset_t set{};
    sigemptyset(&set);
    for (const int number : numbers) {
        sigaddset(&set, number);
    }
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    return set;
}

Result<void> Signals::start(std::span<const int> numbers) {
    const sigset_t set = hold(numbers);
    source_ = Descriptor{signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC)};
    if (!source_.valid()) {
        return cannot("receive", "signals");
    }
    return loop_.watch(source_.get(), *this, EPOLLIN);
}

void Signals::on_ready(std::uint32_t /*events*/) {
    signalfd_siginfo signal{};
    if (read(source_.get(), &signal, sizeof signal) == sizeof signal) {
        received_(static_cast<int>(signal.ssi_signo));
    }
}

}  // namespace quoin::net
