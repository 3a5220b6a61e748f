#include "kit/stop_signals.hpp"

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

namespace quoin::kit {
namespace {

struct Caught {
    int number;
    struct sigaction former;
};

std::atomic<unsigned> signal_count;
std::mutex mutex;
int listeners = 0;
Caught caught[] = {{SIGTERM}, {SIGINT}};

}  // namespace

StopSignals::StopSignals() : count_at_start_(signal_count) {
    const std::scoped_lock lock{mutex};
    if (listeners++ > 0) {
        return;
    }
    struct sigaction action{};
    action.sa_handler = [](int) { ++signal_count; };
    action.sa_flags = SA_RESTART;
    for (Caught& each : caught) {
        sigaction(each.number, &action, &each.former);
    }
}

StopSignals::~StopSignals() {
    const std::scoped_lock lock{mutex};
    if (--listeners == 0) {
        for (const Caught& each : caught) {
            sigaction(each.number, &each.former, nullptr);
        }
    }
}

bool StopSignals::is_raised() const {
    return signal_count != count_at_start_;
}

void StopSignals::sleep(std::chrono::milliseconds time) const {
    for (; time.count() > 0 && !is_raised(); time -= interval) {
        std::this_thread::sleep_for(interval);
    }
}

}  // namespace quoin::kit
