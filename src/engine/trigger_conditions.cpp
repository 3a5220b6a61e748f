#include "engine/trigger_conditions.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>

#include <fmt/core.h>

namespace quoin::engine {
namespace {

using objects::Definition;
using State = const TriggerState&;

bool is_normal_local_queue(const Definition& definition) {
    return definition.kind() == objects::Kind::local_queue &&
           definition.integer(MQIA_USAGE) == MQUS_NORMAL;
}

std::string cure(State state, std::string_view setting) {
    return "use " + state.queue.alter_command(setting);
}

std::string about_process(State state) {
    const std::string_view name = state.queue.definition.text(MQCA_PROCESS_NAME);
    return name.empty() ? "it is blank; " + cure(state, "PROCESS(name)")
                        : fmt::format("use DEFINE PROCESS('{}') APPLICID('program')", name);
}

std::string about_initiation_queue(State state) {
    const std::string_view name = state.queue.definition.text(MQCA_INITIATION_Q_NAME);
    if (!name.empty() && !state.initiation_queue) {
        return fmt::format("use DEFINE QLOCAL('{}')", name);
    }
    return fmt::format("it is {}; {}", name.empty() ? "blank" : name,
                       cure(state, "INITQ(SYSTEM.DEFAULT.INITIATION.QUEUE)"));
}

bool has_initiation_queue(State state) {
    return state.initiation_queue && is_normal_local_queue(state.initiation_queue->definition);
}

constexpr std::string_view no_initiation_queue = "there is no such queue";

std::string about_inhibits(State state) {
    return has_initiation_queue(state)
               ? "use " + state.initiation_queue->alter_command("PUT(ENABLED) GET(ENABLED)")
               : std::string{no_initiation_queue};
}

std::string about_monitor(State state) {
    return has_initiation_queue(state)
               ? fmt::format("start runmqtrm -m {} -q {}", state.core.name.view(),
                             state.initiation_queue->name())
               : std::string{no_initiation_queue};
}

std::string about_next_put(State state) {
    if (state.type == MQTT_DEPTH) {
        return "TRIGDPTH has been reached already; set NOTRIGGER, and then TRIGGER";
    }
    return fmt::format(
        "the queue is not empty, and has triggered within TRIGINT({}) milliseconds; if the "
        "program never opened it, set NOTRIGGER, and then TRIGGER",
        state.core.attribute(MQIA_TRIGGER_INTERVAL));
}

struct TriggerCondition {
    std::string_view text;
    bool (*holds)(State);
    std::string (*advice)(State);

    [[nodiscard]] TriggerFinding examine(State state) const {
        const bool is_met = holds(state);
        return {text, is_met, is_met ? std::string{} : advice(state)};
    }
};

constexpr std::array standing_conditions{
    TriggerCondition{
        "The queue has TRIGGER",
        [](State state) { return state.queue.definition.integer(MQIA_TRIGGER_CONTROL) == MQTC_ON; },
        [](State state) {
            return (state.type == MQTT_DEPTH ? "each DEPTH trigger sets NOTRIGGER; " : "") +
                   cure(state, "TRIGGER");
        }},
    TriggerCondition{"No worker has turned triggering off while it runs",
                     [](State state) { return state.queue.trigger_holders.empty(); },
                     [](State state) {
                         return fmt::format("{} did; it is on again when the last one ends",
                                            state.queue.trigger_holders.size());
                     }},
    TriggerCondition{"TRIGTYPE is FIRST, EVERY or DEPTH",
                     [](State state) { return state.type != MQTT_NONE; },
                     [](State state) { return cure(state, "TRIGTYPE(FIRST)"); }},
    TriggerCondition{
        "The queue allows gets",
        [](State state) { return state.queue.definition.integer(MQIA_INHIBIT_GET) == 0; },
        [](State state) { return cure(state, "GET(ENABLED)"); }},
    TriggerCondition{"PROCESS names a process, unless this is a transmission queue",
                     [](State state) {
                         return state.process != nullptr ||
                                !is_normal_local_queue(state.queue.definition);
                     },
                     about_process},
    TriggerCondition{"INITQ names a local queue that is not a transmission queue",
                     has_initiation_queue, about_initiation_queue},
    TriggerCondition{"The initiation queue allows puts and gets",
                     [](State state) {
                         return state.initiation_queue &&
                                serves_as_initiation_queue(state.initiation_queue->definition);
                     },
                     about_inhibits},
    TriggerCondition{"A trigger monitor has the initiation queue open for input",
                     [](State state) {
                         return state.initiation_queue && state.initiation_queue->input_count > 0;
                     },
                     about_monitor},
    TriggerCondition{
        "No program has the queue open for input, unless TRIGTYPE is EVERY",
        [](State state) { return state.type == MQTT_EVERY || state.queue.input_count == 0; },
        [](State state) { return fmt::format("IPPROCS is {}", state.queue.input_count); }},
    TriggerCondition{"Enough messages of at least priority TRIGMPRI are on the queue",
                     [](State state) { return state.waiting >= state.needed; },
                     [](State state) {
                         return fmt::format(
                             "it has {} of priority {} or more, and needs {}", state.waiting,
                             state.queue.definition.integer(MQIA_TRIGGER_MSG_PRIORITY),
                             state.needed);
                     }},
};

constexpr TriggerCondition next_put_condition{
    "A further put can trigger it",
    [](State state) { return state.put_is_occasion(std::max(state.waiting + 1, state.needed)); },
    about_next_put};

}  // namespace

bool serves_as_initiation_queue(const Definition& definition) {
    return is_normal_local_queue(definition) && definition.integer(MQIA_INHIBIT_PUT) == 0 &&
           definition.integer(MQIA_INHIBIT_GET) == 0;
}

TriggerState::TriggerState(const Core& shared, const Queue& local)
    : core(shared),
      queue(local),
      type(local.definition.integer(MQIA_TRIGGER_TYPE)),
      initiation_queue(shared.directory.find_queue(local.definition.text(MQCA_INITIATION_Q_NAME))),
      process(shared.directory.find(objects::Family::process,
                                    local.definition.text(MQCA_PROCESS_NAME))),
      waiting(std::reduce(
          local.depth_by_priority.begin() + local.definition.integer(MQIA_TRIGGER_MSG_PRIORITY),
          local.depth_by_priority.end())),
      needed(type == MQTT_DEPTH ? local.definition.integer(MQIA_TRIGGER_DEPTH) : 1) {}

bool TriggerState::is_ready() const {
    return std::ranges::all_of(standing_conditions, [&](const TriggerCondition& condition) {
        return condition.holds(*this);
    });
}

bool TriggerState::put_is_occasion(std::int32_t count) const {
    if (type == MQTT_DEPTH) {
        return count == needed;
    }
    const std::chrono::milliseconds interval{core.attribute(MQIA_TRIGGER_INTERVAL)};
    return type != MQTT_FIRST || count == 1 || !queue.last_triggered ||
           core.runtime.steady_time() - *queue.last_triggered >= interval;
}

std::vector<TriggerFinding> TriggerState::explain() const {
    std::vector<TriggerFinding> findings;
    findings.reserve(standing_conditions.size() + 1);
    for (const TriggerCondition& condition : standing_conditions) {
        findings.push_back(condition.examine(*this));
    }
    findings.push_back(next_put_condition.examine(*this));
    return findings;
}

}  // namespace quoin::engine
