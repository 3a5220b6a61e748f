#include "admin/clusters/tending.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "admin/control.hpp"
#include "engine/clustering/console.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin::clusters {
namespace {

using cluster::ClusterName;
using engine::ClusterSummary;
using objects::Definition;
using objects::Family;
using Names = std::vector<ClusterName>;
using Tending = TendCluster::Action;

Attempt<void> check_form(std::string_view keyword, std::string_view text, bool is_well_formed) {
    if (text.size() > ClusterName::capacity) {
        return failure(Cause::text_too_long, {},
                       fmt::format("{} takes {} bytes at most.", keyword, ClusterName::capacity));
    }
    if (!is_well_formed) {
        return failure(Cause::bad_name, {},
                       fmt::format("{} takes a name of letters, digits and . / _ %", keyword));
    }
    return {};
}

Attempt<Shown> result_of(const Outcome<void>& outcome, std::string_view about) {
    if (outcome) {
        return {};
    }
    const auto& [reason, explanation] = outcome.error();
    switch (reason) {
        case Reason::unknown_object_name:
        case Reason::unknown_remote_q_mgr:
            return failure(Cause::not_found, std::string{about}, explanation);
        case Reason::object_type_error:
            return failure(Cause::wrong_repository, {}, explanation);
        case Reason::object_in_use:
            return failure(Cause::in_use, std::string{about}, explanation);
        default:
            return failure(Cause::queue_manager, {}, explanation);
    }
}

std::vector<Definition> receivers_of(const engine::QueueManager& queue_manager) {
    std::vector<Definition> channels = queue_manager.describe_all(Family::channel, {});
    std::erase_if(channels, [&](const Definition& channel) {
        return channel.kind() != objects::Kind::cluster_receiver_channel ||
               channel.name() == objects::template_of(channel.kind()) ||
               queue_manager.clusters().clusters_of(channel).empty();
    });
    return channels;
}

class Tender {
public:
    Tender(const Context& context, const TendCluster& command)
        : context_(context), command_(command), console_(context.queue_manager.clusters()) {}

    Attempt<Shown> suspend_or_resume() {
        const Attempt<Names> names = clusters_named();
        if (!names) {
            return failure_of(names);
        }
        const bool suspends = command_.action == Tending::suspend;
        // A channel that was stopped for another reason is not for RESUME to start.
        const Names were_forced = clusters_that(&ClusterSummary::is_suspended_by_force);
        Names changed;
        for (const ClusterName& name : *names) {
            if (auto done =
                    result_of(console_.suspend(name, suspends, command_.is_forced), name.view());
                !done) {
                return done;
            }
            if (suspends ? command_.is_forced : std::ranges::count(were_forced, name) > 0) {
                changed.push_back(name);
            }
        }
        return Shown{.remarks = control_receivers(changed)};
    }

    Attempt<Shown> refresh() {
        if (command_.cluster != "*") {
            return refresh(ClusterName{command_.cluster});
        }
        const Names full = clusters_that(&ClusterSummary::is_full);
        if (command_.forgets_repositories && !full.empty()) {
            return failure(Cause::wrong_repository, {},
                           fmt::format("This is a full repository of {}, so REPOS(YES) does not "
                                       "apply to it.",
                                       full.front().view()));
        }
        for (const ClusterSummary& summary : console_.summaries()) {
            if (auto done = refresh(summary.name); !done) {
                return done;
            }
        }
        return {};
    }

    Attempt<Shown> expel() {
        const cluster::Member member{QueueManagerName{command_.member_name},
                                     cluster::MemberId{command_.member_identifier}};
        const Outcome<void> expelled =
            console_.expel(ClusterName{command_.cluster}, member, command_.removes_queues);
        const bool is_about_cluster =
            !expelled && expelled.error().reason == Reason::unknown_object_name;
        return result_of(expelled, is_about_cluster
                                       ? command_.cluster
                                       : command_.member_name + command_.member_identifier);
    }

private:
    Attempt<Shown> refresh(const ClusterName& name) {
        return result_of(console_.refresh(name, command_.forgets_repositories), name.view());
    }

    [[nodiscard]] Names clusters_that(bool ClusterSummary::* quality) const {
        Names names;
        for (const ClusterSummary& summary : console_.summaries()) {
            if (summary.*quality) {
                names.push_back(summary.name);
            }
        }
        return names;
    }

    /// A namelist may be one that other members use too, and so name clusters that this is not in.
    [[nodiscard]] Attempt<Names> clusters_named() const {
        if (command_.namelist.empty()) {
            return Names{ClusterName{command_.cluster}};
        }
        const Definition* list = context_.queue_manager.stored(Family::namelist, command_.namelist);
        if (list == nullptr) {
            return failure(Cause::not_found, command_.namelist);
        }
        const auto& listed = std::get<std::vector<std::string>>(list->value(MQCA_NAMES));
        Names names = clusters_that(&ClusterSummary::is_member);
        std::erase_if(names, [&](const ClusterName& name) {
            return std::ranges::count(listed, name.view()) == 0;
        });
        if (names.empty()) {
            return failure(Cause::bad_value, {},
                           fmt::format("This queue manager is in no cluster that {} names.",
                                       command_.namelist));
        }
        return names;
    }

    /// Stops or starts the CLUSRCVR channels of those clusters, and says which.
    [[nodiscard]] std::vector<std::string> control_receivers(const Names& changed) const {
        const bool stops = command_.action == Tending::suspend;
        const Names suspended = clusters_that(&ClusterSummary::is_suspended);
        std::vector<std::string> remarks;
        for (const Definition& receiver : receivers_of(context_.queue_manager)) {
            const Names served = console_.clusters_of(receiver);
            const auto count_in = [&](const Names& names) {
                return std::ranges::count_if(
                    served, [&](const auto& name) { return std::ranges::count(names, name) > 0; });
            };
            const bool is_needed_elsewhere = stops && count_in(suspended) < std::ssize(served);
            if (count_in(changed) == 0 || is_needed_elsewhere || is_stopped(receiver) == stops) {
                continue;
            }
            const Control control{
                .action = stops ? Control::Action::stop : Control::Action::start,
                .subject = {Family::channel, std::nullopt, std::string{receiver.name()}},
                .ignores_state = true,
                .mode = Control::Mode::force};
            carry_out(context_, control, [](const Attempt<Shown>& /*seen_in_its_status*/) {});
            if (is_stopped(receiver) == stops) {
                remarks.push_back(fmt::format("The channel {} is {}.", receiver.name(),
                                              stops ? "stopped until RESUME QMGR" : "started"));
            }
        }
        return remarks;
    }

    [[nodiscard]] bool is_stopped(const Definition& channel) const {
        return context_.queue_manager.stored(Family::channel_status, channel.name()) != nullptr;
    }

    const Context& context_;
    const TendCluster& command_;
    engine::ClusterConsole console_;
};

}  // namespace

Attempt<void> validate(const TendCluster& command) {
    const std::string& name = command.cluster;
    if (!command.namelist.empty()) {
        return name.empty()
                   ? check_form("CLUSNL", command.namelist, is_valid_name(command.namelist))
                   : failure(Cause::cluster_conflict, {}, "CLUSTER or CLUSNL must be blank.");
    }
    const bool is_all = command.action == Tending::refresh && name == "*";
    if (auto checked = check_form("CLUSTER", name, is_all || is_valid_name(name));
        !checked || command.action != Tending::expel) {
        return checked;
    }
    if (command.member_name.empty() == command.member_identifier.empty()) {
        return failure(Cause::bad_value, {}, "Say which member it is with either QMNAME or QMID.");
    }
    return command.member_name.empty()
               ? check_form("QMID", command.member_identifier, true)
               : check_form("QMNAME", command.member_name, is_valid_name(command.member_name));
}

Attempt<Shown> tend(const Context& context, const TendCluster& command) {
    Tender tender{context, command};
    switch (command.action) {
        case Tending::refresh:
            return tender.refresh();
        case Tending::expel:
            return tender.expel();
        default:
            return tender.suspend_or_resume();
    }
}

bool is_in_a_cluster(const engine::QueueManager& queue_manager) {
    return !receivers_of(queue_manager).empty();
}

}  // namespace quoin::admin::clusters
