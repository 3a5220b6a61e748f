#include "tests/support/network/cluster.hpp"

#include <algorithm>
#include <exception>

#include <fmt/core.h>

#include "engine/clustering/console.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

Outcome<engine::Opened> open_for_output(const Node& node, std::string_view queue,
                                        std::int32_t options, std::string_view queue_manager) {
    return node.application().open(
        {.name = QueueName{queue}, .queue_manager = QueueManagerName{queue_manager}},
        MQOO_OUTPUT | options);
}

}  // namespace

Node& Cluster::add_repository(const std::string& host, std::string_view receiver) {
    Node& node = world_.add(host);
    make_repository(node, receiver);
    world_.settle();
    return node;
}

Node& Cluster::add_member(const std::string& host, std::string_view receiver) {
    Node& node = world_.add(host);
    join(node, receiver);
    world_.settle();
    return node;
}

void Cluster::make_repository(Node& node, std::string_view receiver) {
    node.define(fmt::format("QMGR() REPOS({})", name));
    define_receiver(node, receiver);
    for (Node* other : repositories) {
        define_sender(node, *other);
        define_sender(*other, node);
    }
    repositories.push_back(&node);
}

void Cluster::join(Node& node, std::string_view receiver) const {
    define_receiver(node, receiver);
    define_sender(node, *repositories.at(0));
}

void Cluster::define_receiver(Node& node, std::string_view receiver) const {
    share(node, fmt::format("CLUSRCVR({}) CONNAME({}) {}", channel_to(node), node.host, receiver));
}

void Cluster::define_sender(Node& node, const Node& repository) const {
    share(node, fmt::format("CLUSSDR({}) CONNAME({})", channel_to(repository), repository.host));
}

void Cluster::share(Node& node, std::string_view words) const {
    node.define(fmt::format("{} CLUSTER({})", words, name));
}

void Cluster::suspend(Node& node, bool is_suspended) const {
    must(node.queue_manager().clusters().suspend(cluster::ClusterName{name}, is_suspended));
    node.rig().await_durable();
}

void Cluster::refresh(Node& node, bool forgets_repositories) const {
    must(node.queue_manager().clusters().refresh(cluster::ClusterName{name}, forgets_repositories));
    node.rig().await_durable();
}

std::vector<std::string> known(const Node& node, cluster::Subject subject) {
    std::vector<std::string> names;
    for (const engine::KnownRecord& held : node.queue_manager().clusters().records(subject)) {
        const cluster::Key& key = held.record.key;
        names.push_back(fmt::format("{}@{}", key.name, key.owner.name.view()));
    }
    std::ranges::sort(names);
    return names;
}

std::int32_t waiting_to_leave(const Node& node) {
    std::int32_t count = 0;
    for (const objects::Definition& queue :
         node.queue_manager().describe_all(objects::Family::queue, "SYSTEM.CLUSTER.TRANSMIT.")) {
        count += queue.kind() == objects::Kind::local_queue ? node.depth(queue.name()) : 0;
    }
    return count;
}

Output::Output(Node& node, std::string_view queue, std::int32_t options,
               std::string_view queue_manager)
    : node_(node) {
    const Outcome<engine::Opened> outcome = open_for_output(node, queue, options, queue_manager);
    must(outcome);
    opened = *outcome;
}

Output::~Output() {
    if (node_.is_ready() && std::uncaught_exceptions() == 0) {
        static_cast<void>(node_.application().close(opened.handle));
    }
}

Outcome<engine::Accepted> Output::try_put(std::string_view data,
                                          const message::Descriptor& descriptor,
                                          std::int32_t options) {
    return node_.application().put(opened.handle, {.descriptor = descriptor,
                                                   .options = {options},
                                                   .body = SharedBytes::copy_of(bytes_of(data))});
}

std::string Output::put(std::string_view data, const message::Descriptor& descriptor,
                        std::int32_t options) {
    const Outcome<engine::Accepted> accepted = try_put(data, descriptor, options);
    must(accepted);
    return std::string{accepted->resolved.queue_manager.view()};
}

Reason refusal_to_open(Node& node, std::string_view queue, std::int32_t options,
                       std::string_view queue_manager) {
    const Outcome<engine::Opened> opened = open_for_output(node, queue, options, queue_manager);
    if (!opened) {
        return opened.error().reason;
    }
    must(node.application().close(opened->handle));
    return Reason::none;
}

}  // namespace quoin::simulation
