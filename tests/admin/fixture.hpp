// Runs MQSC on the real engine and store, over a simulated disk.
#pragma once

#include <gtest/gtest.h>

#include "admin/mqsc.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::admin {

class Fixture : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(rig_.start()); }

    engine::QueueManager& queue_manager() { return *rig_.queue_manager; }

    void restart() {
        rig_.kill();
        ASSERT_TRUE(rig_.start());
    }

    void settle() { rig_.runtime.run_until_idle(); }

    Response run(std::string_view text) {
        return rig_
            .await<Response>([&](const auto& done) { run_command({queue_manager()}, text, done); })
            .value();
    }

    /// These expect an outcome, and return the response's text.
    std::string ok(std::string_view text) { return expect(wire::CommandOutcome::succeeded, text); }
    std::string failed(std::string_view text) { return expect(wire::CommandOutcome::failed, text); }

    /// An application that has the queue open.
    std::unique_ptr<engine::Connection> open(std::string_view queue, std::int32_t options) {
        auto connection = queue_manager().connect({}).value();
        EXPECT_TRUE(rig_.await<engine::Opened>([&](const auto& done) {
            connection->open({.name = QueueName{queue}}, {options}, done);
        }));
        return connection;
    }

    void put(std::string_view queue) {
        const auto connection = queue_manager().connect({}).value();
        EXPECT_TRUE(rig_.await<engine::Accepted>(
            [&](const auto& done) { connection->put_one({.name = QueueName{queue}}, {}, done); }));
    }

private:
    std::string expect(wire::CommandOutcome outcome, std::string_view text) {
        const Response response = run(text);
        EXPECT_EQ(response.outcome, outcome) << text << '\n' << response.text;
        return response.text;
    }

    simulation::Rig rig_;
};

}  // namespace quoin::admin
