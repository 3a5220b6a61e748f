#include "engine/marks.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

namespace quoin::engine {

struct SharedMarks {
    MessageSet marked;
    /// Tells each handle which messages to consider again.
    RankJournal unmarkings;
    std::size_t handle_count = 0;
    std::optional<TimerId> lapse_timer;
};

namespace {

/// A sweep visits every mark, so this bounds how often each is visited.
constexpr int sweeps_per_interval = 10;

std::chrono::milliseconds mark_interval(const Core& core) {
    return std::chrono::milliseconds{core.attribute(MQIA_MSG_MARK_BROWSE_INTERVAL)};
}

void announce_unmarking(Core& core, const QueueReference& queue, Rank rank) {
    if (const store::Message* message = queue->available.find({.rank = rank})) {
        queue->shared_marks->unmarkings.add(rank, queue->available);
        core.wakeups.note_arrival(queue, *message);
    }
}

void arrange_sweep(Core& core, const QueueReference& queue, SteadyTime deadline);

void sweep(Core& core, const QueueReference& queue) {
    SharedMarks& shared = *queue->shared_marks;
    shared.lapse_timer.reset();
    const SteadyTime now = core.runtime.steady_time();
    const SteadyTime next =
        shared.marked.lapse(now, [&](Rank rank) { announce_unmarking(core, queue, rank); });
    arrange_sweep(core, queue, std::max(next, now + (mark_interval(core) / sweeps_per_interval)));
    core.wakeups.run();
}

void arrange_sweep(Core& core, const QueueReference& queue, SteadyTime deadline) {
    std::optional<TimerId>& timer = queue->shared_marks->lapse_timer;
    if (deadline >= (timer ? timer->deadline : SteadyTime::max())) {
        return;
    }
    if (timer) {
        core.runtime.cancel(*timer);
    }
    timer = core.runtime.at(deadline, [&core, weak_queue = std::weak_ptr{queue}] {
        if (const QueueReference alive = weak_queue.lock()) {
            sweep(core, alive);
        }
    });
}

Outcome<void> mark_for_all(Core& core, const QueueReference& queue, const store::Message& message) {
    MessageSet& marked = queue->shared_marks->marked;
    if (marked.contains(message)) {
        return refuse(Reason::msg_marked_browse_co_op,
                      fmt::format("message {} on {} has a co-operative mark already; pass over "
                                  "such messages with MQGMO_UNMARKED_BROWSE_MSG",
                                  to_hex(message.summary.message_id.bytes), queue->name()));
    }
    const std::chrono::milliseconds interval = mark_interval(core);
    const SteadyTime until = interval.count() == MQMMBI_UNLIMITED
                                 ? SteadyTime::max()
                                 : core.runtime.steady_time() + interval;
    marked.add(message, queue->available, until);
    arrange_sweep(core, queue, until);
    return {};
}

}  // namespace

Marks::Marks(QueueReference queue, OpenOptions options) : queue_(std::move(queue)) {
    if (!options.has(MQOO_CO_OP)) {
        return;
    }
    if (!queue_->shared_marks) {
        queue_->shared_marks = std::make_shared<SharedMarks>();
    }
    shared_ = queue_->shared_marks;
    ++shared_->handle_count;
}

Marks::~Marks() {
    if (shared_ && --shared_->handle_count == 0) {
        shared_->marked.clear();
    }
}

const store::Message* Marks::find_unmarked(absl::FunctionRef<const store::Message*(Rank)> next,
                                           bool is_exhaustive, Rank after) {
    if (shared_) {
        marked_.reopen(shared_->unmarkings.read(unmarkings_seen_));
    }
    const auto is_marked = [this](const store::Message& message) {
        return own_.contains(message) || (shared_ && shared_->marked.contains(message));
    };
    return marked_.find(queue_->available, {next, is_marked, is_exhaustive}, after);
}

Outcome<void> Marks::apply(Core& core, GetOptions options, const store::Message& message) {
    const Rank rank = rank_of(message);
    if (options.has(MQGMO_MARK_BROWSE_CO_OP)) {
        if (Outcome<void> marked = mark_for_all(core, queue_, message); !marked) {
            return marked;
        }
    } else if (options.has(MQGMO_UNMARK_BROWSE_CO_OP) && shared_->marked.contains(message)) {
        shared_->marked.erase(rank);
        announce_unmarking(core, queue_, rank);
    }
    if (options.has(MQGMO_MARK_BROWSE_HANDLE)) {
        own_.add(message, queue_->available);
    } else if (options.has(MQGMO_UNMARK_BROWSE_HANDLE)) {
        own_.erase(rank);
        marked_.reopen(rank);
    }
    return {};
}

}  // namespace quoin::engine
