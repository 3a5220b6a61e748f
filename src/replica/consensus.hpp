// One server of the consensus library. It decides, and does nothing: its caller writes the entries
// and the vote, and sends the messages.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/result.hpp"
#include "replica/membership.hpp"
#include "replica/raft/shim.h"

namespace quoin::replica {

/// Fails, and says what to install, if Quoin was built without the library.
Result<void> check_consensus_library();

struct Decision : RaftOutcome {
    std::vector<RaftMessage> messages;
};

class Consensus {
public:
    /// Requires the library.
    explicit Consensus(const RaftSetup& setup);

    /// Fills in the event's time, runs and members.
    Decision step(RaftEvent event, std::span<const RaftRun> runs = {},
                  const Membership* membership = nullptr);

    /// As the last step left it.
    [[nodiscard]] const RaftOutcome& standing() const { return standing_; }

    /// The library has no other clock. Says whether its timeout is due.
    bool pass(std::chrono::milliseconds time);

private:
    std::unique_ptr<RaftServer, void (*)(RaftServer*)> server_;
    RaftOutcome standing_{};
    std::uint64_t milliseconds_ = 0;
};

}  // namespace quoin::replica
