// A small cluster that shares a topic, and what the tests do with it.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/topics/requests.hpp"
#include "tests/support/network/cluster.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {

using namespace std::chrono_literals;
using cluster::Subject;
using objects::Family;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline constexpr std::string_view cluster_exit = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";

/// A durable subscription, and a queue of the same name for it.
inline void listen(Node& node, std::string_view name, std::string_view pattern,
                   std::string_view words = {}) {
    node.define(fmt::format("QLOCAL({})", name));
    node.define(fmt::format("SUB({0}) DEST({0}) TOPICSTR({1}) {2}", name, pattern, words));
}

inline engine::HandleId subscribe(Node& node, std::string pattern, std::string_view queue,
                                  std::int32_t options = 0) {
    node.define(fmt::format("QLOCAL({})", queue));
    Application& application = node.application();
    const engine::SubscribeRequest request{
        .descriptor = {.options = {MQSO_CREATE | options}, .topic_string = std::move(pattern)},
        .destination = application.open(queue, MQOO_OUTPUT).value().handle};
    const auto made = node.rig().await<engine::Subscribed>(
        [&](auto done) { application.connection->subscribe(request, std::move(done)); });
    must(made);
    return made->subscription;
}

inline engine::PutRequest publication(std::string_view data, std::int32_t options = 0) {
    return {.descriptor = persistent,
            .options = {options},
            .body = SharedBytes::copy_of(bytes_of(data))};
}

/// Gives the refusal, or else the warning.
inline Reason try_publish(Node& node, std::string topic, const engine::PutRequest& request) {
    const engine::ObjectReference object{.type = MQOT_TOPIC, .topic_string = std::move(topic)};
    const auto put = node.rig().await<engine::Accepted>([&](auto done) {
        node.application().connection->put_one(object, request, std::move(done));
    });
    return put ? put->warning : put.error().reason;
}

inline void publish(Node& node, std::string topic, std::string_view data,
                    std::int32_t options = 0) {
    EXPECT_EQ(try_publish(node, std::move(topic), publication(data, options)), Reason::none)
        << data;
}

inline objects::Definition status_of(const Node& node, std::string_view topic) {
    return node.queue_manager().describe_all(Family::topic_status, topic).at(0);
}

inline std::vector<std::string> proxies_at(const Node& node) {
    return known(node, Subject::subscription);
}

inline void add_dead_letter_queue(Node& node) {
    node.define("QLOCAL(DEAD)");
    node.define("QMGR() DEADQ(DEAD)");
}

struct DeadLetter {
    explicit DeadLetter(Node& node) {
        const engine::Delivery got = node.get("DEAD").value();
        std::memcpy(&header, got.data.view().data(), sizeof header);
        data = text_of(got.data.view().subspan(sizeof header));
        descriptor = got.descriptor;
        descriptor.format = message::Format{{header.Format, sizeof header.Format}};
    }

    /// As runmqdlq does.
    void retry(Node& node) const {
        must(node.try_put(
            {.name = QueueName{{header.DestQName, sizeof header.DestQName}},
             .queue_manager = QueueManagerName{{header.DestQMgrName, sizeof header.DestQMgrName}}},
            data, descriptor));
    }

    MQDLH header{};
    std::string data;
    message::Descriptor descriptor;
};

/// A full repository F, and partial ones A, B and D. F shares `prices`.
struct Market {
    explicit Market(std::uint64_t seed = 1) : world(seed) {
        cluster.share(f, "TOPIC(PRICES) TOPICSTR(prices)");
        world.settle();
    }

    World world;
    Cluster cluster{world};
    Node& f = cluster.add_repository("F");
    Node& a = cluster.add_member("A");
    Node& b = cluster.add_member("B");
    Node& d = cluster.add_member("D");
};

class ClusterTopics : public testing::Test, protected Market {};

}  // namespace quoin::simulation
