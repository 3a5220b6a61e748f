// DISPLAY QSTATUS TYPE(QUEUE).
#include <cmqcfc.h>

#include "admin/status/records.hpp"
#include "engine/queue_manager.hpp"
#include "engine/status.hpp"

namespace quoin::admin::status {
namespace {

objects::Definition record_of(const Context& context, const engine::QueueStatus& queue) {
    objects::Definition record{objects::Kind::queue_status, queue.name.view()};
    record.set(MQIA_CURRENT_Q_DEPTH, queue.depth);
    record.set(MQIA_OPEN_INPUT_COUNT, queue.input_count);
    record.set(MQIA_OPEN_OUTPUT_COUNT, queue.output_count);
    record.set(MQIACF_UNCOMMITTED_MSGS, capped(queue.uncommitted));
    set_moment(record, MQCACF_LAST_PUT_DATE, MQCACF_LAST_PUT_TIME, queue.activity.put.last_at);
    set_moment(record, MQCACF_LAST_GET_DATE, MQCACF_LAST_GET_TIME, queue.activity.got.last_at);
    if (queue.oldest_age) {
        record.set(MQIACF_OLDEST_MSG_AGE, capped(queue.oldest_age->count()));
    }
    const auto& time = queue.activity.queue_time;
    record.set(MQIACF_Q_TIME_INDICATOR,
               time ? std::vector{capped(time->recent.count()), capped(time->long_term.count())}
                    : std::vector<std::int32_t>(2, MQMON_NOT_AVAILABLE));
    set_monitoring(record, MQIA_MONITORING_Q,
                   *context.queue_manager.stored(objects::Family::queue, queue.name.view()),
                   context);
    return record;
}

}  // namespace

Records queues(const Context& context, std::string_view pattern) {
    Records found;
    for (const engine::QueueStatus& queue : context.queue_manager.monitor().queues(pattern)) {
        found.push_back(record_of(context, queue));
    }
    return found;
}

}  // namespace quoin::admin::status
