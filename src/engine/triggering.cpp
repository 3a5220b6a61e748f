#include "engine/triggering.hpp"

#include <algorithm>
#include <array>

#include "engine/handle.hpp"
#include "engine/trigger_conditions.hpp"

namespace quoin::engine {
namespace {

void store_trigger_control(Core& core, Queue& queue, std::int32_t control) {
    objects::Definition changed = queue.definition;
    changed.set(MQIA_TRIGGER_CONTROL, control);
    core.directory.save(std::move(changed));
    queue.was_disarmed_by_trigger = control == MQTC_OFF;
}

/// Triggers the queue if it is ready, and `is_occasion` accepts its state.
template <typename Predicate>
std::optional<Trigger> fire_if(Core& core, Queue& queue, Predicate is_occasion) {
    // A stop closes every handle. Nobody would see those triggers, and DEPTH's NOTRIGGER would
    // last.
    if (!queue.is_triggered() || queue.deleted || core.is_stopping) {
        return std::nullopt;
    }
    const TriggerState state{core, queue};
    if (!is_occasion(state) || !state.is_ready()) {
        return std::nullopt;
    }
    Trigger trigger{.initiation_queue = state.initiation_queue,
                    .body = trigger_body(queue.definition, state.process),
                    .survives_backout = state.type != MQTT_EVERY};
    queue.last_triggered = core.runtime.steady_time();
    if (state.type == MQTT_DEPTH) {
        store_trigger_control(core, queue, MQTC_OFF);
    }
    return trigger;
}

template <typename Predicate>
void send_if(Core& core, Queue& queue, Predicate is_occasion) {
    if (std::optional<Trigger> trigger = fire_if(core, queue, is_occasion)) {
        send_trigger(core, std::move(*trigger));
    }
}

bool always(const TriggerState& /*state*/) {
    return true;
}

bool counts(const Queue& queue, const store::Message& message) {
    return message.summary.priority >= queue.definition.integer(MQIA_TRIGGER_MSG_PRIORITY);
}

void trigger_all_served_by(Core& core, const Queue& initiation_queue) {
    for (const QueueReference& queue : core.directory.queues_served_by(initiation_queue.name())) {
        send_if(core, *queue, always);
    }
}

bool changes_triggering(const objects::Definition& before, const objects::Definition& after) {
    constexpr std::array selectors{MQIA_TRIGGER_CONTROL,      MQIA_TRIGGER_TYPE,
                                   MQIA_TRIGGER_MSG_PRIORITY, MQIA_INHIBIT_GET,
                                   MQCA_INITIATION_Q_NAME,    MQCA_PROCESS_NAME};
    const auto differs = [&](objects::Selector selector) {
        return before.value(selector) != after.value(selector);
    };
    return std::ranges::any_of(selectors, differs) ||
           (after.integer(MQIA_TRIGGER_TYPE) == MQTT_DEPTH && differs(MQIA_TRIGGER_DEPTH));
}

}  // namespace

std::optional<Trigger> trigger_for_put(Core& core, Queue& queue, const store::Message& message) {
    return fire_if(core, queue, [&](const TriggerState& state) {
        return counts(queue, message) && state.put_is_occasion(state.waiting);
    });
}

std::optional<Trigger> trigger_for_recovered_put(Core& core, Queue& queue,
                                                 const store::Message& message, bool is_first) {
    return fire_if(core, queue, [&](const TriggerState& state) {
        return state.type == MQTT_EVERY ? counts(queue, message) : is_first;
    });
}

void trigger_after_return(Core& core, Queue& queue, const store::Message& message) {
    // With more waiting, the close has triggered already.
    send_if(core, queue, [&](const TriggerState& state) {
        return state.type != MQTT_EVERY && counts(queue, message) && state.waiting == state.needed;
    });
}

void trigger_after_open(Core& core, const Queue& queue) {
    if (queue.input_count == 1) {
        trigger_all_served_by(core, queue);
    }
}

void trigger_after_close(Core& core, Queue& queue) {
    send_if(core, queue, [](const TriggerState& state) { return state.type != MQTT_EVERY; });
}

void hold_triggering(Core& core, const Handle& handle) {
    Queue& queue = *handle.named();
    if (std::ranges::count(queue.trigger_holders, &handle) == 0) {
        queue.trigger_holders.push_back(&handle);
    }
    if (queue.was_disarmed_by_trigger) {
        store_trigger_control(core, queue, MQTC_ON);
    }
}

void release_triggering(Core& core, const Handle& handle) {
    const QueueReference& queue = handle.named();
    if (!queue) {
        return;
    }
    const auto holder = std::ranges::find(queue->trigger_holders, &handle);
    if (holder == queue->trigger_holders.end()) {
        return;
    }
    // The hold outlasts its handle until the wakeups run. By then a lost connection has closed its
    // other handles and given back its gets, so one trigger covers all that it left.
    *holder = nullptr;
    core.wakeups.note_job([&core, queue] {
        queue->trigger_holders.erase(std::ranges::find(queue->trigger_holders, nullptr));
        send_if(core, *queue, always);
    });
}

void trigger_after_change(Core& core, Queue& queue, const objects::Definition& before) {
    if (!queue.is(objects::Kind::local_queue)) {
        return;
    }
    queue.was_disarmed_by_trigger = false;
    if (changes_triggering(before, queue.definition)) {
        send_if(core, queue, always);
    }
    if (!serves_as_initiation_queue(before)) {
        trigger_all_served_by(core, queue);
    }
}

}  // namespace quoin::engine
