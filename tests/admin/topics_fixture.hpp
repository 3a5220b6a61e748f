// An application that publishes and subscribes, and an administrator, on the simulated disk.
#pragma once

#include <gmock/gmock.h>

#include "admin/mqsc.hpp"
#include "engine/topics/requests.hpp"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {

inline constexpr std::int32_t managed = MQSO_CREATE | MQSO_MANAGED;
inline constexpr std::int32_t durable = managed | MQSO_RESUME | MQSO_DURABLE;

class TopicsTest : public EngineTest {
protected:
    admin::Response run(std::string_view command) {
        return rig
            .await<admin::Response>(
                [&](const auto& done) { admin::run_command({*rig.queue_manager}, command, done); })
            .value();
    }

    std::string ok(std::string_view command) {
        const admin::Response response = run(command);
        EXPECT_EQ(response.outcome, wire::CommandOutcome::succeeded) << command << response.text;
        return response.text;
    }

    Outcome<Subscribed> try_subscribe(const SubscriptionDescriptor& descriptor,
                                      HandleId destination = {},
                                      simulation::Application* who = nullptr) {
        return rig.await<Subscribed>([&](auto done) {
            (who != nullptr ? *who : *app)
                .connection->subscribe({descriptor, destination}, std::move(done));
        });
    }

    Subscribed subscribe(const SubscriptionDescriptor& descriptor, HandleId destination = {}) {
        const Outcome<Subscribed> subscribed = try_subscribe(descriptor, destination);
        must(subscribed);
        return *subscribed;
    }

    Subscribed subscribe(std::string topic, std::int32_t options = managed, std::string name = {}) {
        return subscribe(
            {.options = {options}, .topic_string = std::move(topic), .name = std::move(name)});
    }

    Reason publish(std::string topic, const PutRequest& request) {
        return reason_of(rig.await<Accepted>([&](auto done) {
            app->connection->put_one({.type = MQOT_TOPIC, .topic_string = std::move(topic)},
                                     request, std::move(done));
        }));
    }

    /// Publishes each topic's own string.
    void publish_to(const Texts& topics, std::int32_t options = MQPMO_NONE,
                    const message::Descriptor& descriptor = {}) {
        for (const std::string& topic : topics) {
            ASSERT_EQ(publish(topic, text(topic, options, descriptor)), Reason::none);
        }
    }

    Outcome<Delivery> next(const Subscribed& subscribed,
                           std::int32_t options = MQGMO_NO_PROPERTIES) {
        return app->get(subscribed.destination.value().handle, with(options));
    }

    Texts received(const Subscribed& subscribed) {
        Texts bodies;
        while (const Outcome<Delivery> delivery = next(subscribed)) {
            bodies.push_back(shown(delivery));
        }
        return bodies;
    }

    Outcome<std::int32_t> request(HandleId subscription) {
        return rig.await<std::int32_t>([&](auto done) {
            app->connection->request_publications(subscription, {}, std::move(done));
        });
    }

    void wait(std::chrono::seconds time) {
        rig.runtime.pass(time);
        rig.runtime.run_until_idle();
    }

    [[nodiscard]] std::size_t managed_queue_count() const {
        return rig.queue_manager->describe_all(Family::queue, "SYSTEM.MANAGED.").size();
    }
};

}  // namespace quoin::engine
