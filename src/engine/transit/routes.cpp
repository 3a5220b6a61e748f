#include "engine/transit/routes.hpp"

#include <algorithm>
#include <span>
#include <string>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"

namespace quoin::engine {
namespace {

using objects::Kind;

/// IBM has one set of reasons for the default transmission queue, and one for any other.
struct Faults {
    Reason missing;
    Reason not_local;
    Reason not_for_transmission;
};

constexpr Faults faults_of_named{Reason::unknown_xmit_q, Reason::xmit_q_type_error,
                                 Reason::xmit_q_usage_error};
constexpr Faults faults_of_default{Reason::unknown_def_xmit_q, Reason::def_xmit_q_type_error,
                                   Reason::def_xmit_q_usage_error};

bool is_manager_alias(const Queue& queue) {
    return queue.is(Kind::remote_queue) && queue.definition.text(MQCA_REMOTE_Q_NAME).empty();
}

Outcome<QueueReference> send_through(const Core& core, std::string_view name,
                                     const Destination& remote, Way& way) {
    way.transmission_queue = QueueName{name};
    const Faults& faults = way.is_by_default ? faults_of_default : faults_of_named;
    const auto refuse_with = [&](Reason reason, const std::string& fault) {
        return refuse(reason, fmt::format("messages for queue manager {} go to {}{}, which {}",
                                          remote.queue_manager.view(),
                                          way.is_by_default ? "the DEFXMITQ, " : "", name, fault));
    };
    QueueReference queue = core.directory.find_queue(name);
    if (!queue) {
        return refuse_with(
            faults.missing,
            fmt::format("does not exist; make it with DEFINE QLOCAL('{}') USAGE(XMITQ)", name));
    }
    if (!queue->is(Kind::local_queue)) {
        return refuse_with(faults.not_local,
                           fmt::format("is a {}, and must be a QLOCAL with USAGE(XMITQ)",
                                       objects::keyword_of(queue->definition.kind())));
    }
    if (queue->definition.integer(MQIA_USAGE) != MQUS_TRANSMISSION) {
        return refuse_with(faults.not_for_transmission, "is not a transmission queue; use " +
                                                            queue->alter_command("USAGE(XMITQ)"));
    }
    way.remote = remote;
    return queue;
}

Outcome<QueueReference> send_through_cluster(const Core& core, const Destination& remote,
                                             Way& way) {
    way.sought = remote;
    return send_through(core, shared_transmission_queue, remote, way);
}

/// The XMITQ of a remote queue's definition. A cluster's is no route by itself.
std::string_view transmission_queue_of(const Core& core, const Queue* source) {
    const std::string_view name =
        source != nullptr ? source->definition.text(MQCA_XMIT_Q_NAME) : std::string_view{};
    return name == shared_transmission_queue && core.clusters->repositories.has_joined_any()
               ? std::string_view{}
               : name;
}

/// For a queue manager that no definition here leads to.
Outcome<QueueReference> route_to_stranger(const Core& core, const Destination& remote, Way& way) {
    if (core.clusters->router.may_have(remote)) {
        return send_through_cluster(core, remote, way);
    }
    const std::string_view name = remote.queue_manager.view();
    const std::string_view fallback = core.directory.queue_manager().text(MQCA_DEF_XMIT_Q_NAME);
    if (!is_valid_name(name)) {
        return refuse(Reason::unknown_remote_q_mgr,
                      fmt::format("'{}' is not a valid name for a queue manager", name));
    }
    if (fallback.empty()) {
        return refuse(Reason::unknown_remote_q_mgr,
                      fmt::format("this is queue manager {0}, and it has no route to {1}; give it "
                                  "one with DEFINE QLOCAL('{1}') USAGE(XMITQ), or with DEFXMITQ{2}",
                                  core.name.view(), name,
                                  core.clusters->repositories.has_joined_any()
                                      ? ". Nor has any of its clusters a member of that name"
                                      : ""));
    }
    way.is_by_default = true;
    return send_through(core, fallback, remote, way);
}

}  // namespace

Outcome<QueueReference> find_route(const Core& core, const Destination& destination,
                                   const Queue* source, Way& way) {
    const std::size_t first_alias = way.passed.size();
    std::string_view name = destination.queue_manager.view();
    while (!name.empty() && name != core.name.view()) {
        const Destination remote{destination.name, QueueManagerName{name}};
        if (const std::string_view queue = transmission_queue_of(core, source); !queue.empty()) {
            return send_through(core, queue, remote, way);
        }
        const QueueReference namesake = core.directory.find_queue(name);
        if (!namesake || !is_manager_alias(*namesake)) {
            // A definition means the queue of that name. An application means only a local one.
            return namesake && (source != nullptr || namesake->is(Kind::local_queue))
                       ? send_through(core, name, remote, way)
                       : route_to_stranger(core, remote, way);
        }
        // This is how a gateway makes a member of one cluster known to another.
        if (namesake.get() == source && core.clusters->router.may_have(remote)) {
            return send_through_cluster(core, remote, way);
        }
        if (std::ranges::count(std::span{way.passed}.subspan(first_alias), namesake) > 0) {
            return refuse(Reason::unknown_remote_q_mgr,
                          fmt::format("queue manager alias {} leads round in a circle; end it "
                                      "with {}",
                                      name, namesake->alter_command("XMITQ(name)")));
        }
        source = way.passed.emplace_back(namesake).get();
        name = source->definition.text(MQCA_REMOTE_Q_MGR_NAME);
    }
    way.is_addressed_here = !name.empty();
    return nullptr;
}

Outcome<QueueReference> find_route_to_instances(const Core& core, const QueueName& queue,
                                                Way& way) {
    return send_through_cluster(core, {queue, {}}, way);
}

Outcome<void> prepare_default_route(const Core& core, const objects::Definition& next, bool force) {
    const std::string_view name = core.directory.queue_manager().text(MQCA_DEF_XMIT_Q_NAME);
    const QueueReference queue = core.directory.find_queue(name);
    if (!queue || queue->default_route_count == 0 || next.text(MQCA_DEF_XMIT_Q_NAME) == name) {
        return {};
    }
    if (!force) {
        return refuse(Reason::object_in_use,
                      fmt::format("{} handles lead to {} because it is the DEFXMITQ, and this "
                                  "change would end them; ALTER with FORCE makes it anyway",
                                  queue->default_route_count, name));
    }
    ++queue->default_route_generation;
    return {};
}

}  // namespace quoin::engine
