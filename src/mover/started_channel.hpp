// A channel that has been started and has not ended since: it calls its partner, and after a
// failure calls again, as SHORTRTY and LONGRTY allow. Engine thread only.
#pragma once

#include "mover/settings.hpp"
#include "mover/status.hpp"
#include "mover/surroundings.hpp"

namespace quoin::mover {

class Switchboard;

/// The switchboard may destroy it within any call that it makes there.
class StartedChannel final : private Dialer::Caller {
public:
    StartedChannel(Switchboard& switchboard, const objects::Definition& channel);

    /// Calls now, even if it is waiting to.
    void dial();

    /// Arranges the next call. False if there are no more.
    bool retry(bool has_moved_messages);

    /// As it is while it has no socket.
    [[nodiscard]] const Status& status() const { return status_; }

private:
    std::unique_ptr<channel::Link> on_connected(channel::Transport& transport,
                                                channel::Peer peer) override;
    void on_failed(int number, std::string cause) override;
    void renew_retries();
    void wait(std::chrono::milliseconds pause);

    Switchboard& switchboard_;
    objects::Definition definition_;
    Settings settings_;
    Status status_;
    Dialer::Attempt attempt_;
    Timer timer_;
};

}  // namespace quoin::mover
