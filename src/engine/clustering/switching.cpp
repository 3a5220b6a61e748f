// Which transmission queue each lane has. A lane changes only when it has nothing on the old one,
// so no message is moved, and none overtakes another.

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"

namespace quoin::engine {
namespace {

/// The value is the queue's name. A lane that has the shared one has no key.
constexpr std::string_view assignment_prefix = "cluster-queue/";
constexpr std::string_view own_queue_prefix = "SYSTEM.CLUSTER.TRANSMIT.";
constexpr std::string_view own_queue_model = "SYSTEM.CLUSTER.TRANSMIT.MODEL.QUEUE";
constexpr std::chrono::seconds time_between_switches{1};

/// A `*` anywhere in a CLCHNAME stands for any characters.
bool fits_channel_pattern(std::string_view pattern, std::string_view name) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return pattern == name;
    }
    const std::string_view last = pattern.substr(pattern.rfind('*') + 1);
    if (!name.starts_with(pattern.substr(0, star)) || !name.substr(star).ends_with(last)) {
        return false;
    }
    name = name.substr(star, name.size() - star - last.size());
    for (pattern.remove_prefix(star + 1); pattern.size() > last.size();) {
        const std::string_view part = pattern.substr(0, pattern.find('*'));
        const std::size_t place = name.find(part);
        if (place == std::string_view::npos) {
            return false;
        }
        name.remove_prefix(place + part.size());
        pattern.remove_prefix(part.size() + 1);
    }
    return true;
}

/// As on IBM MQ, the first `*` counts, and the later it comes the better.
std::pair<std::size_t, std::size_t> precision_of(const QueueReference& queue) {
    const std::string_view pattern = queue->definition.text(MQCA_CLUS_CHL_NAME);
    return {pattern.find('*'), pattern.size()};
}

/// Null if it cannot be made.
QueueReference own_queue_of(Core& core, const ChannelName& channel) {
    const std::string name = fmt::format("{}{}", own_queue_prefix, channel.view());
    const QueueReference model = core.directory.find_queue(own_queue_model);
    if (!core.directory.find_queue(name) && model && core.check_room_for_object()) {
        auto made = objects::Definition::like(model->definition, objects::Kind::local_queue, name);
        made.set(MQIA_DEFINITION_TYPE, MQQDT_PERMANENT_DYNAMIC);
        made.set(MQIA_USAGE, MQUS_TRANSMISSION);
        made.set(MQCA_CLUS_CHL_NAME, std::string{});
        core.directory.save(std::move(made));
    }
    return core.directory.find_queue(name);
}

}  // namespace

void Lanes::load() {
    std::set<QueueName> queues{QueueName{shared_transmission_queue}};
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (key.starts_with(assignment_prefix)) {
            ClusterLane& lane = lane_of(ChannelName{key.substr(assignment_prefix.size())});
            lane.queue = *queues.emplace(text_of(value)).first;
        }
    });
    for (const QueueName& name : queues) {
        const QueueReference queue = core_.directory.find_queue(name.view());
        if (!queue) {
            continue;
        }
        queue->serves_cluster = true;
        for (const store::Message* message = queue->available.find({}); message != nullptr;
             message = queue->available.find({}, rank_of(*message))) {
            core_.clusters->note_arrival(*queue, *message);
        }
    }
}

QueueReference Lanes::queue_wanted_by(const ChannelName& channel,
                                      std::span<const QueueReference> dedicated) {
    QueueReference wanted;
    for (const QueueReference& queue : dedicated) {
        if (fits_channel_pattern(queue->definition.text(MQCA_CLUS_CHL_NAME), channel.view()) &&
            (!wanted || precision_of(queue) > precision_of(wanted))) {
            wanted = queue;
        }
    }
    if (!wanted && core_.attribute(MQIA_DEF_CLUSTER_XMIT_Q_TYPE) == MQCLXQ_CHANNEL) {
        wanted = own_queue_of(core_, channel);
    }
    return wanted && is_for_transmission(*wanted) ? wanted : nullptr;
}

void Lanes::switch_queues() {
    std::vector<QueueReference> dedicated;
    for (const auto& [name, queue] : core_.directory.queues()) {
        if (is_for_transmission(*queue) && !queue->definition.text(MQCA_CLUS_CHL_NAME).empty()) {
            dedicated.push_back(queue);
        }
    }
    bool must_wait = false;
    for (auto& [channel, lane] : all_) {
        const QueueReference wanted =
            lane.is_usable() ? queue_wanted_by(channel, dedicated) : nullptr;
        const QueueName name{wanted ? wanted->name() : shared_transmission_queue};
        if (wanted) {
            wanted->serves_cluster = true;
        }
        if (name == lane.queue) {
            continue;
        }
        // Uncommitted work may be a batch that the channel has in hand. Or it may be a put from
        // before a restart, which has no token, and is moved only if it lands on the shared queue.
        const QueueReference old = core_.directory.find_queue(lane.queue.view());
        if (is_clear(lane) &&
            (!old || old->uncommitted == 0 ||
             (old->name() == shared_transmission_queue && lane.condition != Condition::active))) {
            assign(lane, name);
        } else {
            must_wait = must_wait || lane.is_usable();
        }
    }
    if (must_wait && !std::exchange(is_switch_arranged_, true)) {
        core_.runtime.at(core_.runtime.steady_time() + time_between_switches, [this] {
            is_switch_arranged_ = false;
            is_switch_due_ = true;
            core_.clusters->stir();
        });
    }
}

void Lanes::assign(ClusterLane& lane, const QueueName& queue) {
    const std::string key = fmt::format("{}{}", assignment_prefix, lane.channel.view());
    store::Transaction transaction;
    queue.view() == shared_transmission_queue ? transaction.undefine(key)
                                              : transaction.define(key, bytes_of(queue.view()));
    core_.directory.commit(transaction);
    lane.queue = queue;
    to_retire_.insert(lane.channel);
    if (lane.is_usable()) {
        core_.diagnostics.information(
            fmt::format("AMQ7341I: The transmission queue for channel {} is {}",
                        lane.channel.view(), queue.view()));
    }
}

}  // namespace quoin::engine
