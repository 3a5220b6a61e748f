// What every part of a replica works with. The Replica owns it. Engine thread only.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"
#include "replica/frames.hpp"
#include "replica/setup.hpp"

namespace quoin::replica {

/// A replica measures time by counting its ticks. So a pause of its own never makes it think that
/// the others have been silent.
inline constexpr int ticks_per_timeout = 20;

struct Peer {
    std::string name;
    bool is_linked = false;
    /// The latest on the present link.
    std::optional<Status> status = {};
    /// Below 0 while it has asked for patience.
    int silent_ticks = 0;

    [[nodiscard]] bool is_member_of(std::uint64_t group) const {
        return status && status->standing == Standing::member && status->group == group;
    }
};

struct Surroundings {
    Setup setup;
    store::Disk& disk;
    Runtime& runtime;
    Diagnostics& log;
    Links& links;
    Owner& owner;

    /// The others. Each stays where it is.
    std::vector<Peer> peers = {};
    State state = {};
    /// From then on it sends nothing and heeds nothing.
    bool is_halted = false;

    [[nodiscard]] std::chrono::milliseconds tick() const {
        return setup.timeout / ticks_per_timeout;
    }

    /// The peer that is this member of our group, or null.
    [[nodiscard]] const Peer* find_member(MemberId id) const;

    /// The peer that says that it leads our group, or any if we have none. It may be out of date.
    [[nodiscard]] const Peer* claimed_leader() const;

    void send(const Peer& peer, const Frame& frame) const;

    /// For a peer that has broken the protocol.
    void disown(const Peer& peer, std::string_view cause) const;

    /// A failure is fatal, and halts the replica. Says whether it may go on.
    bool require(const Result<void>& result);
    bool save_state() { return require(write_state(disk, state)); }

    void end_life();

    /// Runs `work` on the housekeeping lane, and then hands its result to `done`, unless `token`
    /// has gone by then or the replica has halted.
    template <typename Work, typename Done>
    void offload(std::weak_ptr<const void> token, Work work, Done done) const {
        auto result = std::make_shared<std::optional<std::invoke_result_t<Work&>>>();
        runtime.offload(
            Lane::housekeeping,
            [result, work = std::move(work)]() mutable { result->emplace(work()); },
            [this, result, token = std::move(token), done = std::move(done)]() mutable {
                if (!token.expired() && !is_halted) {
                    done(std::move(result->value()));
                }
            });
    }
};

}  // namespace quoin::replica
