#include "server/throttle.hpp"

#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace quoin::server {
namespace {

struct Recorder final : Diagnostics {
    void information(std::string_view text) override { lines.emplace_back(text); }
    void warning(std::string_view text) override { lines.emplace_back(text); }
    void error(std::string_view text) override { lines.emplace_back(text); }
    void fatal(std::string_view text) override { lines.emplace_back(text); }

    std::vector<std::string> lines;
};

/// A runtime with one timer, which the test fires.
struct OneTimer final : Runtime {
    WallTime wall_time() override { return {}; }
    SteadyTime steady_time() override { return {}; }
    void soon(Job /*job*/) override { ADD_FAILURE(); }
    void offload(Lane /*lane*/, Job /*work*/, Job /*done*/) override { ADD_FAILURE(); }
    void cancel(TimerId /*timer*/) override { timer = nullptr; }

    TimerId at(SteadyTime deadline, Job job) override {
        EXPECT_FALSE(timer);
        EXPECT_EQ(deadline, steady_time() + std::chrono::minutes{1});
        timer = std::move(job);
        return {deadline};
    }

    void fire() { std::exchange(timer, nullptr)(); }

    Job timer;
};

class ThrottleTest : public testing::Test {
protected:
    OneTimer runtime;
    Recorder log;
    Throttle throttle{runtime, log};
};

TEST_F(ThrottleTest, RepetitionsAreCountedAndHideNothingElse) {
    for (int port = 1; port <= 1000; ++port) {
        throttle.warning("refused port " + std::to_string(port));
    }
    throttle.warning("something else");
    ASSERT_EQ(log.lines.size(), Throttle::most_of_a_kind + 1);
    EXPECT_EQ(log.lines.back(), "something else");

    runtime.fire();
    EXPECT_EQ(log.lines.back(), "Left out 980 more like this: refused port 1000");
    EXPECT_FALSE(runtime.timer) << "an idle server has no timer";
    throttle.warning("refused port 1001");
    EXPECT_EQ(log.lines.back(), "refused port 1001");
}

TEST_F(ThrottleTest, EverChangingTextIsBoundedTooAndErrorsStillPass) {
    for (std::size_t length = 1; length <= 1000; ++length) {
        throttle.warning("no queue " + std::string(length, 'Q'));
    }
    EXPECT_EQ(log.lines.size(), Throttle::most_in_all);
    throttle.error("damage");
    EXPECT_EQ(log.lines.back(), "damage");
    runtime.fire();
    EXPECT_THAT(log.lines.back(), testing::StartsWith("Left out 700 other entries"));
}

}  // namespace
}  // namespace quoin::server
