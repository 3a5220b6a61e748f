#include "cli/terminal/interruption.hpp"

#include <csignal>
#include <initializer_list>

namespace quoin::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void note_interruptions() {
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { interrupted = 1; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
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

}  // namespace quoin::cli
