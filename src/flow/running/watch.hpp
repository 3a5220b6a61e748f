// Browses the reply and state queues of one junction, to keep its agenda. Replies stay where they
// are until their round can end, so each is written once and no instance waits for any.
//
// The junction's collectors take turns at it. For any thread.
#pragma once

#include <mutex>
#include <optional>

#include "flow/junction.hpp"
#include "flow/running/agenda.hpp"
#include "flow/running/link.hpp"
#include "kit/stop_signals.hpp"

namespace quoin::flow {

class Watch {
public:
    /// The references outlive it. `own_run` is as for Agenda.
    Watch(const QueueManagerChoice& queue_manager, const Junction& junction,
          std::optional<std::uint64_t> own_run)
        : queue_manager_(queue_manager), junction_(junction), own_run_(own_run), agenda_(own_run) {}

    /// Waits until something is due, or the process is to stop. Throws Outage.
    std::optional<Due> next(const kit::StopSignals& stop);

    /// For replies whose state is not to be had. It may have ended, or another may have it in hand.
    void look_again(Due due);

private:
    std::optional<Due> look();
    void start_over();

    const QueueManagerChoice& queue_manager_;
    const Junction& junction_;
    std::optional<std::uint64_t> own_run_;

    /// Held while browsing, which may wait.
    std::mutex turn_;
    std::optional<Link> link_;
    std::chrono::steady_clock::time_point connected_at_;
    std::chrono::steady_clock::time_point next_sweep_;

    std::mutex agenda_mutex_;
    Agenda agenda_;
};

}  // namespace quoin::flow
