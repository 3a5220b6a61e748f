#pragma once

#include <chrono>

namespace quoin::kit {

/// While any exists, SIGTERM and SIGINT do not end the process but are noted. Any thread may have
/// one, and all hear the same signal.
class StopSignals {
public:
    StopSignals();
    ~StopSignals();

    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;

    /// No signal interrupts an MQI call, so a wait is made of pieces this long.
    static constexpr std::chrono::milliseconds interval{200};

    [[nodiscard]] bool is_raised() const;

    /// Returns early if a signal comes.
    void sleep(std::chrono::milliseconds time) const;

private:
    unsigned count_at_start_;
};

}  // namespace quoin::kit
