// A channel that has been started and has not ended since: it calls its partner, and after a
// failure calls again, as SHORTRTY and LONGRTY allow. Engine thread only.
#pragma once

#include "mover/profile.hpp"
#include "mover/status.hpp"
#include "mover/surroundings.hpp"

namespace quoin::mover {

class Switchboard;
struct Ending;

/// The switchboard may destroy it within any call that it makes there.
class StartedChannel final : private Dialer::Caller {
public:
    StartedChannel(Switchboard& switchboard, Profile channel);

    /// Calls now, even if it is waiting to.
    void dial();

    /// If it is waiting, makes an extra call, which uses up no retry.
    void hasten();

    /// Arranges the next call. False if there are no more.
    bool retry(const Ending& ending);

    /// As it is while it has no socket.
    [[nodiscard]] const Status& status() const { return status_; }

private:
    std::unique_ptr<channel::Link> on_connected(channel::Transport& transport,
                                                channel::Peer peer) override;
    void on_failed(int number, std::string cause) override;
    void renew_retries();
    [[nodiscard]] bool has_gone_well(const Ending& ending) const;
    void wait(SteadyTime::duration pause);
    [[nodiscard]] SteadyTime now() const;

    Switchboard& switchboard_;
    Profile profile_;
    Status status_;
    /// The next of the pauses that come before the short retries.
    std::chrono::milliseconds early_pause_;
    SteadyTime last_call_;
    /// When the next call is due, but for `hasten`.
    SteadyTime next_call_;
    bool is_hastened_ = false;
    Dialer::Attempt attempt_;
    Timer timer_;
};

}  // namespace quoin::mover
