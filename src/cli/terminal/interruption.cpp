#include "cli/terminal/interruption.hpp"

#include <poll.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace quoin::cli {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void note_interruptions() {
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { interrupted = 1; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (const int signal : stop_signals) {
        // One that is ignored, as by nohup, stays so.
        if (struct sigaction old{};
            ::sigaction(signal, nullptr, &old) == 0 && old.sa_handler != SIG_IGN) {
            ::sigaction(signal, &action, nullptr);
        }
    }
}

bool was_interrupted() {
    return interrupted != 0;
}

bool await_input(int descriptor) {
    // They are held back until the wait begins, or one that came just before it would not end it.
    sigset_t held;
    sigset_t usual;
    sigemptyset(&held);
    for (const int signal : stop_signals) {
        sigaddset(&held, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &held, &usual);
    pollfd input{descriptor, POLLIN, 0};
    const timespec no_time{};
    int ready = 0;
    do {
        ready = ::ppoll(&input, 1, was_interrupted() ? &no_time : nullptr, &usual);
    } while (ready < 0 && errno == EINTR);
    ::pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    return ready != 0;
}

}  // namespace quoin::cli
