#include "engine/unit_of_work.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "engine/triggering.hpp"

namespace quoin::engine {
namespace {

void when_durable_if(bool is_persistent, Core& core, Job job) {
    if (is_persistent) {
        core.store.when_durable(std::move(job));
    } else {
        job();
    }
}

}  // namespace

Outcome<void> UnitOfWork::check_room(const Core& core, std::size_t count,
                                     const GroupProgress::Manner& manner) const {
    if (!manner.is_in_syncpoint && (count == 1 || !manner.is_persistent)) {
        return {};
    }
    if (!manner.is_in_syncpoint && !steps_.empty()) {
        return refuse(Reason::uow_not_available,
                      "splitting or joining a persistent message needs a unit of work, and the "
                      "connection has one open; use syncpoint, or commit first");
    }
    const std::int32_t limit = core.attribute(MQIA_MAX_UNCOMMITTED_MSGS);
    if (std::cmp_greater(steps_.size() - copy_count_ + count, limit)) {
        return refuse(Reason::syncpoint_limit_reached,
                      fmt::format("the unit of work would pass MAXUMSGS({}); commit more often, "
                                  "or raise it with ALTER QMGR MAXUMSGS(n)",
                                  limit));
    }
    return {};
}

void UnitOfWork::add_put(QueueReference queue, const store::Message& message) {
    queue->tally(message, +1);
    steps_.push_back({Verb::put, std::move(queue), &message});
}

void UnitOfWork::add_get(QueueReference queue, const store::Message& message) {
    queue->take(message);
    ++queue->uncommitted;
    add_taken(std::move(queue), message);
}

bool UnitOfWork::keeps(const std::shared_ptr<const void>& token) const {
    return std::ranges::count(tokens_, token) > 0;
}

void UnitOfWork::keep(std::shared_ptr<const void> token) {
    if (!keeps(token)) {
        tokens_.push_back(std::move(token));
    }
}

void UnitOfWork::excuse_gets_from(const Queue& queue) {
    for (Step& step : steps_) {
        if (step.verb == Verb::get && step.queue.get() == &queue) {
            step.verb = Verb::excused_get;
        }
    }
}

void UnitOfWork::absorb(UnitOfWork& other) {
    std::ranges::move(other.steps_, std::back_inserter(steps_));
    other.steps_.clear();
    std::ranges::move(other.triggers_, std::back_inserter(triggers_));
    other.triggers_.clear();
    copy_count_ += std::exchange(other.copy_count_, 0);
    for (std::shared_ptr<const void>& token : std::exchange(other.tokens_, {})) {
        keep(std::move(token));
    }
}

/// Hands a message over to its queue, unless that was a temporary one that has gone meanwhile.
void UnitOfWork::release(Core& core, const Step& step) {
    if (step.queue->deleted) {
        core.store.discard(*step.message);
    } else {
        core.make_available(step.queue, *step.message);
    }
}

void UnitOfWork::commit(Core& core, Job done, store::Transaction transaction) {
    for (const Step& step : steps_) {
        if (step.verb == Verb::put) {
            transaction.enqueue(*step.message);
        } else {
            transaction.remove(*step.message);
        }
    }
    core.store.commit(transaction);
    copy_count_ = 0;

    // Non-persistent puts wait with the rest, so that nobody sees part of a unit of work.
    when_durable_if(
        transaction.is_persistent(), core,
        [&core, steps = std::exchange(steps_, {}), triggers = std::exchange(triggers_, {}),
         tokens = std::exchange(tokens_, {}), done = std::move(done)]() mutable {
            for (const Step& step : steps) {
                --step.queue->uncommitted;
                if (step.verb == Verb::put) {
                    release(core, step);
                }
            }
            for (Trigger& trigger : triggers) {
                send_trigger(core, std::move(trigger));
            }
            core.wakeups.run();
            done();
        });
}

void UnitOfWork::back_out(Core& core, Job done) {
    bool counts_must_be_durable = false;
    copy_count_ = 0;
    tokens_.clear();
    // Messages go back at once, before any later one on their queues can overtake them.
    for (const Step& step : std::exchange(steps_, {})) {
        --step.queue->uncommitted;
        if (step.verb == Verb::put) {
            --step.queue->depth;
            step.queue->tally(*step.message, -1);
            core.store.discard(*step.message);
        } else {
            if (step.verb == Verb::excused_get) {
                core.store.forget_delivery(*step.message);
            }
            counts_must_be_durable = counts_must_be_durable || step.message->is_persistent();
            ++step.queue->depth;
            step.queue->tally(*step.message, +1);
            trigger_after_return(core, *step.queue, *step.message);
            release(core, step);
        }
    }
    for (Trigger& trigger : std::exchange(triggers_, {})) {
        if (trigger.survives_backout) {
            send_trigger(core, std::move(trigger));
        }
    }
    core.wakeups.run();
    when_durable_if(counts_must_be_durable, core, std::move(done));
}

}  // namespace quoin::engine
