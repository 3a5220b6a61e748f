// What administrators and consumers do in a storm. Each tells the checks what it has done.
#include <algorithm>

#include <fmt/core.h>

#include "engine/clustering/console.hpp"
#include "engine/transit/ledger.hpp"
#include "tests/convergence/storm.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using namespace std::chrono_literals;

/// Says whether it was done. Only a full disk, or an object that is in use, may prevent it.
bool is_done(const Outcome<void>& outcome) {
    const Reason reason = outcome ? Reason::none : outcome.error().reason;
    if (reason != Reason::q_space_not_available && reason != Reason::object_in_use &&
        reason != Reason::q_not_empty) {
        must(outcome);
    }
    return outcome.has_value();
}

std::vector<std::string> queues_at(const Node& node) {
    std::vector<std::string> names;
    for (const auto& queue : node.queue_manager().describe_all(objects::Family::queue, "Q")) {
        names.emplace_back(queue.name());
    }
    return names;
}

bool has_durable_doubt(const Node& node, const std::string& channel) {
    node.rig().await_durable();
    return node.saved_sender(channel).doubt.has_value();
}

}  // namespace

std::string ClusterStorm::any_queue() {
    // A few names have many instances and users, and most have one or two.
    return fmt::format("Q{}", random_.below(random_.one_in(4) ? 2 : residents_.size()));
}

std::string ClusterStorm::new_description() {
    return fmt::format("d{}", ++definition_count_);
}

void ClusterStorm::enrol(Resident& resident) {
    Node& node = resident.node;
    node.define("QLOCAL(DEAD)");
    node.define(fmt::format("QMGR() DEADQ(DEAD) REPOS({}) DEFCLXQ({})", resident.is_full ? "C" : "",
                            random_.one_of({"SCTQ", "SCTQ", "CHANNEL"})));
    join(resident);
    const std::size_t chosen = random_.below(repository_count_);
    for (std::size_t index = 0; index < repository_count_; ++index) {
        if (resident.is_full ? &residents_[index] != &resident : index == chosen) {
            cluster_.define_sender(node, residents_[index].node);
        }
    }
}

bool ClusterStorm::join(Resident& resident) {
    Node& node = resident.node;
    const std::string description = new_description();
    const std::uint64_t weight = random_.between(1, 99);
    const int priority = random_.one_of({0, 0, 0, 5});
    const int batch = random_.one_of({1, 3, 50});
    const int idle_time = random_.one_of({3, 60, 6000});
    if (!is_done(node.try_define(fmt::format(
            "CLUSRCVR({}) CLUSTER(C) CONNAME({}) DESCR({}) CLWLWGHT({}) CLWLPRTY({}) BATCHSZ({}) "
            "DISCINT({}) SHORTTMR(5) LONGTMR(120) MRRTY(2)",
            cluster_.channel_to(node), node.host, description, weight, priority, batch,
            idle_time)))) {
        return false;
    }
    resident.receiver = description;
    resident.is_joined = true;
    return true;
}

void ClusterStorm::administer(Resident& resident) {
    const std::uint64_t act = random_.below(40);
    if (act < 15) {
        define_queue(resident);
    } else if (act < 23) {
        delete_queue(resident);
    } else if (act < 25) {
        change_topic(resident);
    } else if (act < 29 || !resident.is_joined) {
        tally_["members that joined again"] += resident.is_joined ? 0 : 1;
        join(resident);
    } else if (act < 33) {
        suspend_or_resume(resident);
    } else if (act < 36) {
        refresh(resident);
    } else if (act < 39) {
        leave(resident);
    } else if (!resident.is_full || random_.one_in(3)) {
        make_again(resident);
    }
}

void ClusterStorm::define_queue(Resident& resident) {
    const std::vector<std::string> present = queues_at(resident.node);
    const bool alters = present.size() >= 2 && random_.one_in(2);
    const std::string queue = alters ? present[random_.below(present.size())] : any_queue();
    const std::string description = new_description();
    const bool inhibits = random_.one_in(10);
    const char* use = random_.one_of({"QMGR", "ANY"});
    const int priority = random_.one_of({0, 0, 0, 3});
    if (!is_done(resident.node.try_define(
            fmt::format("QLOCAL({}) CLUSTER(C) DESCR({}) PUT({}) CLWLUSEQ({}) CLWLPRTY({})", queue,
                        description, inhibits ? "DISABLED" : "ENABLED", use, priority)))) {
        return;
    }
    ++tally_[alters ? "queues altered" : "queues defined"];
    resident.queues[queue] = description;
    // It asks where else a message can go, if one comes that its own queue cannot take.
    resident.mentioned.insert(queue);
    if (inhibits) {
        parcels_.excuse(resident.node, queue, Reason::put_inhibited);
    }
}

void ClusterStorm::delete_queue(Resident& resident) {
    Node& node = resident.node;
    const std::vector<std::string> present = queues_at(node);
    if (present.empty()) {
        return;
    }
    const std::string& queue = present[random_.below(present.size())];
    const bool stays_local = random_.one_in(3);
    parcels_.collect(node, queue);
    if (!is_done(stays_local ? node.try_define(fmt::format("QLOCAL({}) CLUSTER()", queue))
                             : node.try_remove(fmt::format("QLOCAL({})", queue)))) {
        return;
    }
    ++tally_["queues deleted or made private"];
    resident.queues.erase(queue);
    if (!stays_local) {
        parcels_.excuse(node, queue, Reason::unknown_object_name);
    }
}

/// A message that was held back for the repositories' answer waits for a put-disabled local queue.
void ClusterStorm::allow_puts() {
    for (Node& node : world.nodes) {
        for (const auto& queue : node.queue_manager().describe_all(objects::Family::queue, "Q")) {
            if (queue.integer(MQIA_INHIBIT_PUT) != MQQA_PUT_ALLOWED) {
                node.define(fmt::format("QLOCAL({}) PUT(ENABLED)", queue.name()));
            }
        }
    }
}

void ClusterStorm::change_topic(Resident& resident) {
    const std::string topic = fmt::format("T{}", random_.below(3));
    const std::string description = new_description();
    if (resident.topics.contains(topic) && random_.one_in(2)) {
        if (is_done(resident.node.try_remove(fmt::format("TOPIC({})", topic)))) {
            resident.topics.erase(topic);
        }
    } else if (is_done(resident.node.try_define(fmt::format(
                   "TOPIC({0}) TOPICSTR({0}) CLUSTER(C) DESCR({1})", topic, description)))) {
        resident.topics[topic] = description;
    }
}

void ClusterStorm::suspend_or_resume(Resident& resident) {
    if (is_done(resident.node.queue_manager().clusters().suspend(
            cluster::ClusterName{cluster_.name}, !resident.is_suspended))) {
        ++tally_["suspensions and resumptions"];
        resident.is_suspended = !resident.is_suspended;
    }
    resident.node.rig().await_durable();
}

void ClusterStorm::refresh(Resident& resident) {
    const bool forgets_repositories = !resident.is_full && random_.one_in(2);
    if (is_done(resident.node.queue_manager().clusters().refresh(
            cluster::ClusterName{cluster_.name}, forgets_repositories))) {
        ++tally_["refreshes"];
        resident.used.clear();
    }
    resident.node.rig().await_durable();
}

void ClusterStorm::note_departure(Resident& resident) {
    resident.is_joined = false;
    resident.used.clear();
}

void ClusterStorm::leave(Resident& resident) {
    if (!resident.is_full && is_done(resident.node.try_define(fmt::format(
                                 "CLUSRCVR({}) CLUSTER()", cluster_.channel_to(resident.node))))) {
        ++tally_["members that left"];
        note_departure(resident);
    }
}

void ClusterStorm::make_again(Resident& resident) {
    Node& node = resident.node;
    // Its identifier must differ from the last.
    world.run_for(1s);
    consume(resident);
    note_departure(resident);
    std::set<std::string> doubters;
    for (const Node& other : world.nodes) {
        // What a member that is not ready has on its disk cannot be seen.
        if (!other.is_ready() || has_durable_doubt(other, cluster_.channel_to(node))) {
            doubters.insert(other.host);
        }
    }
    const auto ledger = node.queue_manager().ledger().all();
    const bool has_outgoing =
        waiting_to_leave(node) > 0 ||
        std::ranges::any_of(ledger, [](const auto& each) { return each.doubt.has_value(); });
    parcels_.note_wiped(node, has_outgoing, doubters);
    for (const std::string& queue : queues_at(node)) {
        parcels_.excuse(node, queue, Reason::unknown_object_name);
    }
    superseded_.push_back({QueueManagerName{node.host}, cluster::MemberId{resident.id()}});
    node.cut_power();
    producers_.erase(node.host);
    node.make_again();
    resident.is_suspended = false;
    resident.queues.clear();
    resident.topics.clear();
    enrol(resident);
    ++tally_[resident.is_full ? "full repositories made again" : "members made again"];
}

void ClusterStorm::consume(Resident& resident) {
    // A get lets the channels run, and they may bring more.
    const auto count = [this] { return parcels_.delivered + parcels_.dead_lettered; };
    for (std::uint64_t before = UINT64_MAX; std::exchange(before, count()) != count();) {
        resident.node.rig().runtime.run_until_idle();
        for (const std::string& queue : queues_at(resident.node)) {
            parcels_.collect(resident.node, queue);
        }
        parcels_.collect_dead_letters(resident.node);
    }
}

}  // namespace quoin::simulation
