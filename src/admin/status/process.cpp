// DISPLAY QMSTATUS, PUBSUB, LSSTATUS and SVSTATUS.
#include <algorithm>

#include <cmqcfc.h>

#include "admin/host.hpp"
#include "admin/status/records.hpp"
#include "engine/queue_manager.hpp"
#include "mover/service.hpp"

namespace quoin::admin::status {
namespace {

using objects::Definition;
using objects::Family;
using objects::Kind;
using objects::Selector;

/// The attributes in which a listener's status and a service's differ.
struct Layout {
    Kind kind;
    Selector status;
    Selector date;
    Selector time;
};

Definition record_of(const Running& running, const Layout& layout) {
    const Definition& definition = running.definition;
    Definition record{layout.kind, definition.name()};
    for (const objects::Attribute& attribute : objects::attributes_of(definition.kind())) {
        if (objects::find_attribute(layout.kind, attribute.selector) != nullptr) {
            record.set(attribute.selector, definition.value(attribute.selector));
        }
    }
    record.set(layout.status, running.status);
    if (running.process) {
        record.set(MQIACF_PROCESS_ID, *running.process);
    }
    set_moment(record, layout.date, layout.time, running.started);
    return record;
}

Records records_of(const Runner& runner, std::string_view pattern, const Layout& layout) {
    Records found;
    for (const Running& running : runner.running()) {
        if (matches(pattern, running.definition.name())) {
            found.push_back(record_of(running, layout));
        }
    }
    return found;
}

void set_disk(Definition& record, Selector size, Selector use,
              const std::optional<FileSystem>& disk) {
    if (disk) {
        record.set(size, capped(disk->mebibytes));
        record.set(use, disk->percent_used);
    }
}

std::int32_t count_of(const Context& context, Family family, std::string_view pattern, Kind kind) {
    return capped(std::ranges::count(context.queue_manager.describe_all(family, pattern), kind,
                                     &Definition::kind));
}

}  // namespace

Definition queue_manager(const Context& context) {
    Definition record{Kind::queue_manager_status, context.queue_manager.name().view()};
    record.set(MQIACF_CONNECTION_COUNT,
               capped(static_cast<std::int64_t>(context.queue_manager.connection_count())));
    if (context.host == nullptr) {
        return record;
    }
    const ProcessFacts facts = context.host->facts();
    record.set(MQIACF_Q_MGR_STATUS, facts.status);
    record.set(MQIACF_CMD_SERVER_STATUS, context.host->command_server().is_running()
                                             ? MQSVC_STATUS_RUNNING
                                             : MQSVC_STATUS_STOPPED);
    record.set(MQIACF_CHINIT_STATUS, context.host->message_channels()->has_initiator()
                                         ? MQSVC_STATUS_RUNNING
                                         : MQSVC_STATUS_STOPPED);
    record.set(MQCACF_HOST_NAME, facts.host_name);
    record.set(MQCA_INSTALLATION_PATH, facts.installation_path);
    record.set(MQCACF_Q_MGR_DATA_PATH, facts.data_path);
    record.set(MQCACF_LOG_PATH, facts.store_path);
    set_moment(record, MQCACF_Q_MGR_START_DATE, MQCACF_Q_MGR_START_TIME, facts.started);
    set_disk(record, MQIACF_Q_MGR_FS_SIZE, MQIACF_Q_MGR_FS_IN_USE, facts.data_disk);
    // Messages lie in the log.
    set_disk(record, MQIACF_DATA_FS_SIZE, MQIACF_DATA_FS_IN_USE, facts.store_disk);
    set_disk(record, MQIACF_LOG_FS_SIZE, MQIACF_LOG_FS_IN_USE, facts.store_disk);
    if (facts.group) {
        record.set(MQCACF_NHA_INSTANCE_NAME, facts.group->name);
        record.set(MQIACF_NHA_IN_SYNC_INSTANCES,
                   static_cast<std::int32_t>(facts.group->in_sync_count()));
    }
    return record;
}

Records replicas(const Context& context) {
    const replica::Report group =
        (context.host != nullptr ? context.host->facts().group : std::nullopt)
            .value_or(replica::Report{});
    Records found;
    for (const replica::InstanceReport& instance : group.instances) {
        Definition& record = found.emplace_back(Kind::replica_status, instance.name);
        record.set(MQCACF_NHA_REPL_ADDRESS, instance.address);
        if (instance.role != replica::Role::unknown) {
            record.set(MQIACF_NHA_INSTANCE_ROLE, instance.role == replica::Role::active
                                                     ? MQNHAROLE_ACTIVE
                                                     : MQNHAROLE_REPLICA);
            record.set(MQIACF_NHA_INSTANCE_ACTV_CONNS, MQNHACONNACTV_YES);
            record.set(MQIACF_NHA_INSTANCE_IN_SYNC,
                       instance.is_in_sync ? MQNHAINSYNC_YES : MQNHAINSYNC_NO);
            record.set(MQIACF_NHA_INSTANCE_BACKLOG,
                       capped(static_cast<std::int64_t>(instance.backlog_kibibytes())));
        }
    }
    return found;
}

Definition publishing(const Context& context) {
    Definition record{Kind::publishing_status, context.queue_manager.name().view()};
    const std::int32_t mode = context.queue_manager.definition().integer(MQIA_PUBSUB_MODE);
    if (mode != MQPSM_ENABLED) {
        record.set(MQIACF_PUBSUB_STATUS,
                   mode == MQPSM_COMPAT ? MQPS_STATUS_COMPAT : MQPS_STATUS_INACTIVE);
    }
    record.set(MQIA_SUB_COUNT,
               count_of(context, Family::subscription_status, {}, Kind::subscription_status));
    record.set(MQIA_TOPIC_NODE_COUNT,
               count_of(context, Family::topic_status, "#", Kind::topic_status));
    return record;
}

Records listeners(const Context& context, std::string_view pattern) {
    constexpr Layout layout{Kind::listener_status, MQIACH_LISTENER_STATUS,
                            MQCACH_LISTENER_START_DATE, MQCACH_LISTENER_START_TIME};
    return context.host != nullptr ? records_of(context.host->listeners(), pattern, layout)
                                   : Records{};
}

Records services(const Context& context, std::string_view pattern) {
    constexpr Layout layout{Kind::service_status, MQIACF_SERVICE_STATUS, MQCACF_SERVICE_START_DATE,
                            MQCACF_SERVICE_START_TIME};
    return context.host != nullptr ? records_of(context.host->services(), pattern, layout)
                                   : Records{};
}

}  // namespace quoin::admin::status
