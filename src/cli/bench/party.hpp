// A requester or a responder, with a connection of its own. Only the thread that made it may use
// it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "cli/bench/workload.hpp"
#include "quoin/extensions.h"

namespace quoin::cli::bench {

using Clock = std::chrono::steady_clock;

class Party {
public:
    /// It gets from `input` and puts to `output`. The workload must outlive it.
    static Result<Party> join(const Workload& workload, const std::string& input,
                              const std::string& output);

    /// Puts a request, and compares its reply with it. False if it was stopped first.
    Result<bool> ask(std::span<char> request, const std::atomic<bool>& stop);

    /// Sends each request's bytes back, until it is stopped.
    Result<void> answer_all(const std::atomic<bool>& stop);

private:
    Party(const Workload& workload, Session session, OpenObject input, OpenObject output);

    [[nodiscard]] MQMD descriptor_for(MQLONG type) const;

    /// Puts and commits, unless `sent` is null. Then waits a moment for a message, with this
    /// CorrelId if there is one. False if none came.
    Result<bool> put_and_get(MQMD* sent, std::span<char> body, const MQBYTE* correlation);
    void make(std::span<QUOIN_CALL> calls) const;
    [[nodiscard]] tl::unexpected<Error> failure(const QUOIN_CALL& failed) const;

    const Workload& workload_;
    Session session_;
    OpenObject input_;
    OpenObject output_;

    // The last message that was got.
    MQMD descriptor_ = {MQMD_DEFAULT};
    std::string buffer_;
    std::size_t length_ = 0;
};

}  // namespace quoin::cli::bench
