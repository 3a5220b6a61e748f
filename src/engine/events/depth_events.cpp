// The events that go to SYSTEM.ADMIN.PERFM.EVENT. Each disables itself and enables the others that
// may follow it, in the queue's stored definition.

#include <algorithm>
#include <chrono>

#include "engine/core.hpp"
#include "engine/events/event.hpp"
#include "engine/events/events.hpp"

namespace quoin::engine {
namespace {

std::int32_t capped(std::int64_t count) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(count, 0, 999'999'999));
}

/// Negative, zero or positive, as the depth is below, at or above a percentage of MAXDEPTH.
std::int64_t excess_over(const Queue& queue, objects::Selector percentage) {
    const objects::Definition& definition = queue.definition;
    return (std::int64_t{queue.depth} * 100) -
           (std::int64_t{definition.integer(MQIA_MAX_Q_DEPTH)} * definition.integer(percentage));
}

bool holds_events(const Queue& queue) {
    return queue.name().starts_with("SYSTEM.ADMIN.") && queue.name().ends_with(".EVENT");
}

QueueStatistics take_statistics(Queue& queue, WallTime now) {
    const QueueActivity& activity = queue.activity;
    const StatisticsInterval ended = std::exchange(
        queue.interval, {now, activity.put.messages, activity.got.messages, queue.depth});
    return {capped(std::chrono::duration_cast<std::chrono::seconds>(now - ended.began).count()),
            std::max(ended.highest_depth, queue.depth),
            capped(activity.put.messages - ended.earlier_puts),
            capped(activity.got.messages - ended.earlier_gets)};
}

objects::Definition rearmed(objects::Definition definition, std::int32_t reason) {
    const auto enable_unless = [&](objects::Selector selector, std::int32_t own_reason) {
        definition.set(selector, reason == own_reason ? MQEVR_DISABLED : MQEVR_ENABLED);
    };
    enable_unless(MQIA_Q_DEPTH_LOW_EVENT, MQRC_Q_DEPTH_LOW);
    enable_unless(MQIA_Q_DEPTH_MAX_EVENT, MQRC_Q_FULL);
    if (reason != MQRC_Q_FULL) {
        enable_unless(MQIA_Q_DEPTH_HIGH_EVENT, MQRC_Q_DEPTH_HIGH);
    }
    return definition;
}

}  // namespace

void Events::note_put(Queue& queue) {
    if (excess_over(queue, MQIA_Q_DEPTH_HIGH_LIMIT) >= 0) {
        report_depth(queue, MQRC_Q_DEPTH_HIGH);
    }
}

void Events::note_get(Queue& queue) {
    if (excess_over(queue, MQIA_Q_DEPTH_LOW_LIMIT) <= 0) {
        report_depth(queue, MQRC_Q_DEPTH_LOW);
    }
}

void Events::note_full(const QueueReference& queue) {
    if (!is_enabled(MQIA_PERFORMANCE_EVENT)) {
        return;
    }
    // The put that was refused may still be reading the definition.
    core_.runtime.soon([this, queue] {
        if (queue->definition.integer(MQIA_Q_DEPTH_MAX_EVENT) == MQEVR_ENABLED) {
            report_depth(*queue, MQRC_Q_FULL);
        }
    });
}

QueueStatistics Events::reset_statistics(std::string_view queue) {
    return take_statistics(*core_.directory.find_queue(queue), core_.runtime.wall_time());
}

void Events::report_depth(Queue& queue, std::int32_t reason) {
    if (!is_enabled(MQIA_PERFORMANCE_EVENT) || queue.deleted || holds_events(queue)) {
        return;
    }
    const QueueStatistics statistics = take_statistics(queue, core_.runtime.wall_time());
    send(begin(MQCMD_PERFM_EVENT, reason)
             .with(MQCA_BASE_OBJECT_NAME, queue.name(), MQ_Q_NAME_LENGTH)
             .with(MQIA_TIME_SINCE_RESET, statistics.seconds)
             .with(MQIA_HIGH_Q_DEPTH, statistics.highest_depth)
             .with(MQIA_MSG_ENQ_COUNT, statistics.puts)
             .with(MQIA_MSG_DEQ_COUNT, statistics.gets));
    core_.directory.save(rearmed(queue.definition, reason));
}

}  // namespace quoin::engine
