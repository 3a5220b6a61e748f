// The commands that act on a cluster, and the inquiry about its members.

#include <algorithm>
#include <utility>

#include "admin/pcf/readers.hpp"
#include "admin/pcf/values.hpp"

namespace quoin::admin::pcf {
namespace {

struct ClusterCommand {
    std::int32_t number;
    TendCluster::Action action;
};

constexpr ClusterCommand cluster_commands[] = {
    {MQCMD_SUSPEND_Q_MGR_CLUSTER, TendCluster::Action::suspend},
    {MQCMD_RESUME_Q_MGR_CLUSTER, TendCluster::Action::resume},
    {MQCMD_REFRESH_CLUSTER, TendCluster::Action::refresh},
    {MQCMD_RESET_CLUSTER, TendCluster::Action::expel},
};

Display read_members(Parameters& parameters) {
    Display display = take_display(
        take_subject(objects::Kind::cluster_member, MQCA_CLUSTER_Q_MGR_NAME, parameters),
        MQIACF_CLUSTER_Q_MGR_ATTRS, parameters);
    for (const Selector selector : {MQCACH_CHANNEL_NAME, MQCA_CLUSTER_NAME}) {
        if (auto pattern = parameters.take_text(selector); pattern && !pattern->empty()) {
            display.filters.push_back({selector, Comparison::like, std::move(*pattern)});
        }
    }
    return display;
}

void take_expulsion(TendCluster& command, Parameters& parameters) {
    parameters.require(MQIACF_ACTION);
    parameters.take_choice(MQIACF_ACTION, {MQACT_FORCE_REMOVE}, MQRCCF_ACTION_VALUE_ERROR);
    if (!parameters.has(MQCA_Q_MGR_IDENTIFIER)) {
        parameters.require(MQCA_Q_MGR_NAME);
    }
    command.member_name = parameters.take_text(MQCA_Q_MGR_NAME).value_or("");
    command.member_identifier = parameters.take_text(MQCA_Q_MGR_IDENTIFIER).value_or("");
    if (!command.member_name.empty() && !command.member_identifier.empty()) {
        parameters.reject(MQRCCF_PARM_CONFLICT, MQCA_Q_MGR_IDENTIFIER);
    }
    command.removes_queues = parameters.take_flag(MQIACF_REMOVE_QUEUES);
}

TendCluster read_tending(TendCluster::Action action, Parameters& parameters) {
    using enum TendCluster::Action;
    TendCluster command{.action = action};
    if (action == suspend || action == resume) {
        command.namelist = parameters.take_text(MQCA_CLUSTER_NAMELIST).value_or("");
    }
    if (command.namelist.empty()) {
        parameters.require(MQCA_CLUSTER_NAME);
    }
    command.cluster = parameters.take_text(MQCA_CLUSTER_NAME).value_or("");
    if (action == suspend) {
        command.is_forced = parameters.take_choice(MQIACF_MODE, {MQMODE_QUIESCE, MQMODE_FORCE},
                                                   MQRCCF_MODE_VALUE_ERROR) == MQMODE_FORCE;
    } else if (action == refresh) {
        command.forgets_repositories =
            parameters.take_flag(MQIACF_REFRESH_REPOSITORY, MQRCCF_REPOS_VALUE_ERROR);
    } else if (action == expel) {
        take_expulsion(command, parameters);
    }
    return command;
}

}  // namespace

std::optional<Command> read_cluster_command(std::int32_t number, Parameters& parameters) {
    if (number == MQCMD_INQUIRE_CLUSTER_Q_MGR) {
        return read_members(parameters);
    }
    const auto* command = std::ranges::find(cluster_commands, number, &ClusterCommand::number);
    if (command == std::end(cluster_commands)) {
        return std::nullopt;
    }
    return read_tending(command->action, parameters);
}

std::int32_t number_of_tending(const TendCluster& command) {
    return std::ranges::find(cluster_commands, command.action, &ClusterCommand::action)->number;
}

}  // namespace quoin::admin::pcf
