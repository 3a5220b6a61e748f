#include "engine/status.hpp"

#include <algorithm>
#include <charconv>

#include "engine/connection.hpp"
#include "engine/queue_manager.hpp"
#include "engine/topics/topics.hpp"
#include "engine/xa/branches.hpp"

namespace quoin::engine {
namespace {

namespace chrono = std::chrono;

std::vector<QueueReference> local_queues(const Core& core, std::string_view pattern) {
    const bool is_generic = pattern.ends_with('*');
    pattern.remove_suffix(is_generic ? 1 : 0);
    std::vector<QueueReference> found;
    for (const std::string_view name : core.directory.names(objects::Family::queue, pattern)) {
        QueueReference queue = core.directory.find_queue(name);
        if (queue->is(objects::Kind::local_queue) && (is_generic || name == pattern)) {
            found.push_back(std::move(queue));
        }
    }
    return found;
}

/// It is the first of its priority.
const store::Message* oldest_on(Queue& queue) {
    const store::Message* oldest = nullptr;
    store::Message bound;
    for (std::uint8_t priority = 0; priority <= highest_priority; ++priority) {
        bound.summary.priority = priority;
        const store::Message* first = queue.available.find({}, rank_of(bound));
        if (first != nullptr && (oldest == nullptr || first->serial < oldest->serial)) {
            oldest = first;
        }
    }
    return oldest;
}

std::optional<WallTime> arrival_of(const Core& core, const Queue& queue, store::Serial serial) {
    const std::optional<ArrivalMark>& recovered = queue.activity.recovered;
    return recovered && recovered->serial == serial ? recovered->at : core.arrivals.of(serial);
}

/// Empty unless PutDate and PutTime are a moment: an application may have set them to any text.
std::optional<WallTime> put_time_of(const message::OriginContext& origin) {
    const auto number_in = [](std::string_view text) -> std::optional<unsigned> {
        unsigned number = 0;
        const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
        return text.size() == 8 && end == text.end() ? std::optional{number} : std::nullopt;
    };
    const auto date = number_in(origin.date.view());
    const auto time = number_in(origin.time.view());
    if (!date || !time) {
        return std::nullopt;
    }
    const chrono::year_month_day day{chrono::year{static_cast<int>(*date / 10'000)},
                                     chrono::month{*date / 100 % 100}, chrono::day{*date % 100}};
    if (!day.ok()) {
        return std::nullopt;
    }
    return chrono::sys_days{day} + chrono::hours{*time / 1'000'000} +
           chrono::minutes{*time / 10'000 % 100} + chrono::seconds{*time / 100 % 100};
}

void note_recovered(Queue& queue, store::Serial serial, const store::Content& content) {
    const auto descriptor = message::decode_descriptor(content.header.view());
    if (const auto time = descriptor ? put_time_of(descriptor->origin) : std::nullopt) {
        queue.activity.recovered = {serial, *time};
    }
}

/// One read at a time, so that a display of many queues never holds many bodies.
void read_ages(Core& core, std::vector<QueueReference> queues, Job done) {
    while (!queues.empty()) {
        QueueReference queue = std::move(queues.back());
        queues.pop_back();
        const store::Message* oldest = oldest_on(*queue);
        if (oldest == nullptr || arrival_of(core, *queue, oldest->serial)) {
            continue;
        }
        if (const store::Content* content = core.store.content_of(*oldest)) {
            note_recovered(*queue, oldest->serial, *content);
            continue;
        }
        core.store.load(*oldest, {},
                        [&core, queue, serial = oldest->serial, rest = std::move(queues),
                         done = std::move(done)](const Outcome<store::Content>& content) mutable {
                            if (content) {
                                note_recovered(*queue, serial, *content);
                            }
                            read_ages(core, std::move(rest), std::move(done));
                        });
        return;
    }
    done();
}

std::optional<chrono::seconds> oldest_age_on(const Core& core, Queue& queue) {
    const store::Message* oldest = oldest_on(queue);
    if (oldest == nullptr) {
        return chrono::seconds{0};
    }
    const std::optional<WallTime> arrival = arrival_of(core, queue, oldest->serial);
    if (!arrival) {
        return std::nullopt;
    }
    return std::max(chrono::floor<chrono::seconds>(core.runtime.wall_time() - *arrival),
                    chrono::seconds{0});
}

HandleStatus status_of(const Core& core, HandleId id, const Handle& handle) {
    HandleStatus status{.id = id, .options = handle.options()};
    if (const Subscription* subscription = handle.subscription.get()) {
        status.object_type = MQOT_TOPIC;
        status.topic = subscription->pattern.text();
        status.subscription_name = subscription->name();
        status.subscription_id = subscription->id();
        status.destination = subscription->destination();
        status.destination_manager =
            QueueManagerName{subscription->definition.text(MQCACF_DESTINATION_Q_MGR)};
    } else if (handle.publisher) {
        status.object_type = MQOT_TOPIC;
        status.topic = handle.publisher->topic;
    } else if (handle.named()) {
        status.name = handle.opened_as().name.view();
    } else if (!handle.process.empty()) {
        status.object_type = MQOT_PROCESS;
        status.name = handle.process;
    } else if (!handle.namelist.empty()) {
        status.object_type = MQOT_NAMELIST;
        status.name = handle.namelist;
    } else {
        status.object_type = MQOT_Q_MGR;
        status.name = core.name.view();
    }
    if (const QueueReference& target = handle.target()) {
        status.target = QueueName{target->name()};
        status.is_exclusive = target->is_open_exclusively && handle.options().has(input_options);
    }
    return status;
}

}  // namespace

Monitor QueueManager::monitor() const {
    return Monitor{*core_};
}

std::vector<QueueStatus> Monitor::queues(std::string_view pattern) const {
    std::vector<QueueStatus> found;
    for (const QueueReference& queue : local_queues(core_, pattern)) {
        found.push_back({.name = QueueName{queue->name()},
                         .depth = queue->depth,
                         .input_count = queue->input_count,
                         .output_count = queue->output_count,
                         .uncommitted = queue->uncommitted,
                         .oldest_age = oldest_age_on(core_, *queue),
                         .activity = queue->activity});
    }
    return found;
}

std::int32_t Monitor::count_available(std::string_view queue, const CorrelationId& correlation_id,
                                      std::int32_t most) const {
    const QueueReference found = core_.directory.find_queue(queue);
    const Filter filter{.correlation_id = correlation_id};
    std::int32_t count = 0;
    for (const store::Message* next = found ? found->available.find(filter) : nullptr;
         next != nullptr && count < most; next = found->available.find(filter, rank_of(*next))) {
        ++count;
    }
    return count;
}

Totals Monitor::totals() const {
    return core_.totals;
}

StoreStatus Monitor::store() const {
    const store::Usage usage = core_.store.usage();
    return {static_cast<std::int64_t>(usage.messages), static_cast<std::int64_t>(usage.live_bytes),
            core_.store.is_full(), usage.is_checkpointing, usage.is_compacting};
}

void Monitor::learn_ages(std::string_view pattern, Job done) const {
    read_ages(core_, local_queues(core_, pattern), std::move(done));
}

std::optional<ConnectionStatus> Connection::status() const {
    const ConnectionState& state = *state_;
    if (state.standing == Standing::stopped) {
        return std::nullopt;
    }
    ConnectionStatus status{.id = state.id,
                            .user = state.application.user,
                            .application = state.application.name,
                            .work_began = state.work_began};
    if (const Branch* branch =
            is_in_branch() ? state.core.branches->find(state.xa->latest) : nullptr) {
        status.branch = branch->record;
        status.work_began = branch->record.started_at;
    }
    for (const HandleId handle_id : state.handles.ids()) {
        const Handle& handle = *state.handles.find(handle_id).value();
        if (handle.members.empty()) {
            status.handles.push_back(status_of(state.core, handle_id, handle));
        }
        for (const auto& member : handle.members) {
            if (member) {
                status.handles.push_back(status_of(state.core, handle_id, **member));
            }
        }
    }
    return status;
}

}  // namespace quoin::engine
