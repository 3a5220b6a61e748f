// A round is one job's wait at a junction. Its identifier is the MsgId of its state, and with the
// number of a leg it is the MsgId and CorrelId of that leg's request. It says how many replies are
// due and by when, so that a glance at a reply's descriptor tells whether its round can end.
// docs/storage-format.md has the layout.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "quoin/messaging.hpp"

namespace quoin::flow {

using Moment = std::chrono::sys_time<std::chrono::milliseconds>;

inline Moment present_moment() {
    return std::chrono::floor<Moment::duration>(std::chrono::system_clock::now());
}

struct Round {
    Moment deadline;
    /// Chosen at random by each process.
    std::uint64_t run = 0;
    std::uint64_t number = 0;
    std::size_t leg_count = 0;

    [[nodiscard]] kit::MessageId identifier(std::size_t leg = 0) const;

    friend auto operator<=>(const Round&, const Round&) = default;
};

struct RoundLeg {
    Round round;
    std::size_t leg;

    /// Nothing if no flow can have made the identifier.
    static std::optional<RoundLeg> of(const kit::MessageId& identifier);
};

/// One for a process. For any thread.
class Rounds {
public:
    Rounds();

    Round begin(std::chrono::milliseconds timeout, std::size_t leg_count) {
        return {present_moment() + timeout, run_, ++count_, leg_count};
    }

    [[nodiscard]] std::uint64_t run() const { return run_; }

private:
    std::uint64_t run_;
    std::atomic<std::uint64_t> count_ = 0;
};

}  // namespace quoin::flow
