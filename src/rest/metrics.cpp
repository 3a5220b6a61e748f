// GET /metrics, in Prometheus's text format. A name that starts with `ibmmq_` means what it does in
// IBM's container or its mq_prometheus exporter. docs/monitoring.md lists them all.
#include <map>
#include <set>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/host.hpp"
#include "admin/message_channels.hpp"
#include "admin/status/channel_fields.hpp"
#include "channel/roster.hpp"
#include "channel/service.hpp"
#include "engine/clustering/channels.hpp"
#include "engine/clustering/console.hpp"
#include "engine/status.hpp"
#include "mover/service.hpp"
#include "rest/display_authority.hpp"
#include "rest/exposition.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using objects::Family;
using security::ObjectType;

template <typename Duration>
Sample seconds_in(const std::optional<Duration>& duration) {
    return duration ? Sample{std::chrono::floor<std::chrono::seconds>(*duration).count()}
                    : std::nullopt;
}

Sample seconds_since(const std::optional<WallTime>& then, WallTime now) {
    return seconds_in(then ? std::optional{now - *then} : std::nullopt);
}

void add_queue_manager(Exposition& out, const Surroundings& surroundings) {
    const admin::ProcessFacts facts = surroundings.host.facts();
    const engine::Totals totals = surroundings.queue_manager.monitor().totals();
    out.gauge("ibmmq_qmgr_status", facts.status, "2 running, 3 quiescing.");
    out.gauge("ibmmq_qmgr_uptime", seconds_since(facts.started, surroundings.runtime.wall_time()),
              "Seconds since the start.");
    out.gauge("ibmmq_qmgr_connection_count", surroundings.queue_manager.connection_count(),
              "Connections of applications.");
    out.gauge("ibmmq_qmgr_active_listeners", surroundings.host.listeners().running().size(),
              "Listener objects that are running.");
    out.counter("ibmmq_qmgr_mqput_mqput1_total", totals.put.messages, "Messages put to queues.");
    out.counter("ibmmq_qmgr_mqput_mqput1_bytes_total", totals.put.bytes, "Bytes put to queues.");
    out.counter("ibmmq_qmgr_destructive_get_total", totals.got.messages, "Messages got.");
    out.counter("ibmmq_qmgr_destructive_get_bytes_total", totals.got.bytes, "Bytes got.");
    out.counter("ibmmq_qmgr_commit_total", totals.commits, "Calls of MQCMIT.");
    out.counter("ibmmq_qmgr_rollback_total", totals.backouts, "Calls of MQBACK.");
}

void add_store(Exposition& out, const Surroundings& surroundings) {
    const admin::ProcessFacts facts = surroundings.host.facts();
    const engine::StoreStatus store = surroundings.queue_manager.monitor().store();
    out.gauge("quoin_store_messages", store.messages, "Messages on all queues, committed or not.");
    out.gauge("quoin_store_live_bytes", store.live_bytes,
              "Bytes of the log that persistent messages need.");
    out.gauge("quoin_store_full", store.is_full ? 1 : 0,
              "1 while puts are refused for want of disk.");
    out.gauge("quoin_store_checkpointing", store.is_checkpointing ? 1 : 0,
              "1 while a checkpoint is being written.");
    out.gauge("quoin_store_compacting", store.is_compacting ? 1 : 0,
              "1 while old messages are being moved out of sparse segments.");
    if (const auto disk = facts.store_disk ? facts.store_disk : facts.data_disk) {
        out.gauge("ibmmq_qmgr_log_file_system_max_bytes", disk->mebibytes * 1024 * 1024,
                  "Size of the store's file system.");
        out.gauge("ibmmq_qmgr_log_file_system_free_space_percentage", 100 - disk->percent_used,
                  "Free share of the store's file system.");
    }
    if (facts.data_disk) {
        out.gauge("ibmmq_qmgr_queue_manager_file_system_free_space_percentage",
                  100 - facts.data_disk->percent_used,
                  "Free share of the file system of the queue manager's folder.");
    }
}

void add_group(Exposition& out, const replica::Report& group) {
    out.turn_back();
    out.gauge("quoin_group_term", static_cast<std::int64_t>(group.term),
              "Rises with each election.");
    out.gauge("quoin_group_replicas", std::ssize(group.instances), "The size of the group.");
    out.gauge("quoin_group_replicas_in_sync", static_cast<std::int64_t>(group.in_sync_count()),
              "Those that could lead, the leader among them.");
    for (const replica::InstanceReport& instance : group.instances) {
        out.turn_to("replica", instance.name);
        out.gauge("quoin_replica_active", instance.role == replica::Role::active ? 1 : 0,
                  "1 for the leader.");
        out.gauge("quoin_replica_connected", instance.is_linked_to_leader ? 1 : 0,
                  "1 while it has a link to the leader.");
        out.gauge("quoin_replica_in_sync", instance.is_in_sync ? 1 : 0, "1 while it could lead.");
        out.gauge("quoin_replica_backlog_bytes", static_cast<std::int64_t>(instance.backlog_bytes),
                  "How far it is behind the leader.");
    }
}

void add_queue(Exposition& out, const engine::QueueStatus& queue,
               const objects::Definition& definition, WallTime now) {
    const engine::QueueActivity& activity = queue.activity;
    out.turn_to("queue", queue.name.view());
    out.gauge("ibmmq_queue_depth", queue.depth, "CURDEPTH.");
    out.gauge("ibmmq_queue_attribute_max_depth", definition.integer(MQIA_MAX_Q_DEPTH), "MAXDEPTH.");
    out.gauge("ibmmq_queue_input_handles", queue.input_count, "IPPROCS.");
    out.gauge("ibmmq_queue_output_handles", queue.output_count, "OPPROCS.");
    out.gauge("ibmmq_queue_uncommitted_messages", queue.uncommitted, "Uncommitted puts and gets.");
    out.gauge("ibmmq_queue_oldest_message_age", seconds_in(queue.oldest_age), "In seconds.");
    out.gauge("ibmmq_queue_time_since_put", seconds_since(activity.put.last_at, now),
              "In seconds.");
    out.gauge("ibmmq_queue_time_since_get", seconds_since(activity.got.last_at, now),
              "In seconds.");
    if (activity.queue_time) {
        out.gauge("ibmmq_queue_qtime_short", activity.queue_time->recent.count(),
                  "Microseconds that messages have lately stayed.");
        out.gauge("ibmmq_queue_qtime_long", activity.queue_time->long_term.count(),
                  "Microseconds that messages have stayed, over a longer time.");
    }
    out.counter("ibmmq_queue_mqput_mqput1_count", activity.put.messages, "Messages put.");
    out.counter("ibmmq_queue_mqput_bytes", activity.put.bytes, "Bytes put.");
    out.counter("ibmmq_queue_mqget_count", activity.got.messages, "Messages got.");
    out.counter("ibmmq_queue_mqget_bytes", activity.got.bytes, "Bytes got.");
}

void add_queues(Exposition& out, const Call& call) {
    const engine::QueueManager& queue_manager = call.surroundings.queue_manager;
    const WallTime now = call.surroundings.runtime.wall_time();
    for (const engine::QueueStatus& queue : queue_manager.monitor().queues("*")) {
        const objects::Definition& definition =
            *queue_manager.stored(Family::queue, queue.name.view());
        // Each temporary queue would leave a series of its own behind.
        if (definition.integer(MQIA_DEFINITION_TYPE) != MQQDT_TEMPORARY_DYNAMIC &&
            may_display(call, ObjectType::queue, queue.name.view())) {
            add_queue(out, queue, definition, now);
        }
    }
}

void add_clusters(Exposition& out, const engine::ClusterConsole& console) {
    const std::vector<engine::ClusterSummary> summaries = console.summaries();
    if (!summaries.empty()) {
        const engine::ClusterTraffic traffic = console.traffic();
        out.counter("quoin_cluster_letters_sent_total", traffic.letters_sent,
                    "Messages that the repositories here have sent.");
        out.counter("quoin_cluster_letters_sent_bytes_total", traffic.bytes_sent,
                    "Bytes that the repositories here have sent.");
        out.counter("quoin_cluster_letters_read_total", traffic.letters_read,
                    "Messages that the repositories here have read.");
    }
    for (const engine::ClusterSummary& summary : summaries) {
        out.turn_to("cluster", summary.name.view());
        out.gauge("quoin_cluster_suspended", summary.is_suspended ? 1 : 0, "1 after SUSPEND QMGR.");
        out.gauge("quoin_cluster_full_repositories", std::ssize(summary.repositories),
                  "Full repositories that this member uses.");
        out.gauge("quoin_cluster_records", static_cast<std::int64_t>(summary.record_count),
                  "Records in its repository.");
    }
}

struct ChannelUse {
    std::int64_t instances = 0;
    std::int64_t connections = 0;
};

void add_channel_status(Exposition& out, std::string_view name, std::int32_t status,
                        std::int64_t instances) {
    const bool is_at_rest = status == MQCHS_INACTIVE || status == MQCHS_STOPPED;
    const std::int64_t unless_running = is_at_rest ? 0 : 1;
    out.turn_to("channel", name);
    out.gauge("ibmmq_channel_status", status,
              "0 inactive, 1 binding, 3 running, 4 stopping, 5 retrying, 6 stopped, 7 requesting, "
              "8 paused.");
    out.gauge("ibmmq_channel_status_squash", status == MQCHS_RUNNING ? 2 : unless_running,
              "2 running, 0 inactive or stopped, otherwise 1.");
    out.gauge("ibmmq_channel_cur_inst", instances, "Sockets.");
}

void add_client_channel(Exposition& out, const objects::Definition& channel, ChannelUse use,
                        std::int32_t idle_status) {
    add_channel_status(out, channel.name(), use.instances > 0 ? MQCHS_RUNNING : idle_status,
                       use.instances);
    out.gauge("ibmmq_channel_attribute_max_inst", channel.integer(MQIACH_MAX_INSTANCES),
              "MAXINST.");
    out.gauge("quoin_channel_connections", use.connections, "Connections of applications.");
}

void add_traffic(Exposition& out, const mover::Status& instance, WallTime now) {
    const mover::Counts& counts = instance.counts;
    out.turn_to("channel", instance.channel.view());
    out.narrow_to("rqmname", instance.terms->queue_manager.view());
    out.counter("ibmmq_channel_messages", counts.messages, "MSGS.");
    out.counter("ibmmq_channel_batches", counts.batches, "BATCHES.");
    out.counter("ibmmq_channel_bytes_sent", counts.bytes_sent, "BYTSSENT.");
    out.counter("ibmmq_channel_bytes_rcvd", counts.bytes_received, "BYTSRCVD.");
    out.gauge("ibmmq_channel_time_since_msg", seconds_since(instance.last_message, now),
              "In seconds.");
}

/// A receiver has an instance for each partner. It counts as running if any of them is.
void add_message_channel(Exposition& out, std::string_view name,
                         const std::vector<mover::Status>& instances, std::int32_t status,
                         WallTime now) {
    std::int64_t sockets = 0;
    bool is_in_doubt = false;
    std::set<QueueManagerName> partners;
    for (const mover::Status& instance : instances) {
        status = status == MQCHS_RUNNING ? status : admin::status::status_of(instance.state);
        sockets += instance.peer ? 1 : 0;
        is_in_doubt = is_in_doubt || instance.is_in_doubt;
        // The name is the partner's own word, and no two series may have the same labels.
        if (instance.peer && instance.terms &&
            is_valid_name(instance.terms->queue_manager.view()) &&
            partners.insert(instance.terms->queue_manager).second) {
            add_traffic(out, instance, now);
        }
    }
    add_channel_status(out, name, status, sockets);
    out.gauge("quoin_channel_in_doubt", is_in_doubt ? 1 : 0, "1 while a batch is in doubt.");
}

/// The stored ones, and then the cluster-senders that have been defined automatically.
std::vector<objects::Definition> all_channels(const engine::QueueManager& queue_manager) {
    std::vector<objects::Definition> channels = queue_manager.describe_all(Family::channel, {});
    for (const ChannelName& name : queue_manager.cluster_channels().senders()) {
        if (queue_manager.stored(Family::channel, name.view()) == nullptr) {
            channels.emplace_back(objects::Kind::cluster_sender_channel, name.view());
        }
    }
    return channels;
}

void add_channels(Exposition& out, const Call& call) {
    const engine::QueueManager& queue_manager = call.surroundings.queue_manager;
    std::map<ChannelName, ChannelUse> uses;
    for (const auto& socket : call.surroundings.host.channels()->roster().sockets()) {
        if (!socket.is_local()) {
            ChannelUse& use = uses[socket.terms.channel];
            ++use.instances;
            use.connections += std::ssize(socket.applications);
        }
    }
    std::map<ChannelName, std::vector<mover::Status>> instances;
    for (const mover::Status& instance : call.surroundings.host.message_channels()->statuses()) {
        instances[instance.channel].push_back(instance);
    }
    for (const objects::Definition& channel : all_channels(queue_manager)) {
        if (!may_display(call, ObjectType::channel, channel.name())) {
            continue;
        }
        const ChannelName name{channel.name()};
        const std::int32_t idle_status =
            queue_manager.stored(Family::channel_status, name.view()) != nullptr ? MQCHS_STOPPED
                                                                                 : MQCHS_INACTIVE;
        if (channel.kind() == objects::Kind::server_connection_channel) {
            add_client_channel(out, channel, uses[name], idle_status);
        } else if (admin::is_message_channel(channel.kind())) {
            add_message_channel(out, name.view(), instances[name], idle_status,
                                call.surroundings.runtime.wall_time());
        }
    }
}

void respond_with_metrics(Call& call) {
    Exposition out{call.surroundings.queue_manager.name().view()};
    add_queue_manager(out, call.surroundings);
    add_store(out, call.surroundings);
    add_clusters(out, call.surroundings.queue_manager.clusters());
    add_queues(out, call);
    add_channels(out, call);
    if (const std::optional<replica::Report> group = call.surroundings.host.facts().group) {
        add_group(out, *group);
    }
    call.exchange.respond(http::make_response(
        http::Status::ok, "text/plain; version=0.0.4; charset=utf-8", out.text()));
}

}  // namespace

void show_metrics(Call& call) {
    if (const Outcome<void> allowed = check_may_watch(call); !allowed) {
        call.refuse("read the metrics", allowed.error());
        return;
    }
    call.surroundings.host.measure_disks(call.if_alive([&call] {
        call.surroundings.queue_manager.monitor().learn_ages(
            "*", call.if_alive([&call] { respond_with_metrics(call); }));
    }));
}

}  // namespace quoin::rest
