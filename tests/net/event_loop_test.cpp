#include "net/event_loop.hpp"

#include <future>
#include <numeric>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace quoin::net {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class EventLoopTest : public testing::Test {
protected:
    Job note(int step) {
        return [this, step] { steps.push_back(step); };
    }
    Job stop() {
        return [this] { loop->stop(); };
    }

    std::vector<int> steps;
    std::unique_ptr<EventLoop> loop = EventLoop::create().value();
};

TEST_F(EventLoopTest, NoJobRunsInsideTheCallThatSubmittedIt) {
    loop->soon([this] {
        loop->soon(note(3));
        loop->soon(stop());
        steps.push_back(1);
    });
    loop->soon(note(2));
    EXPECT_TRUE(steps.empty());
    loop->run();
    EXPECT_THAT(steps, ElementsAre(1, 2, 3));
}

TEST_F(EventLoopTest, TimersFireInTheOrderOfTheirIdsAndNeverEarly) {
    const SteadyTime start = loop->steady_time();
    loop->at(start + 20ms, stop());
    loop->at(start + 10ms, note(3));
    loop->at(start + 10ms, note(4));
    loop->at(start + 1ms, note(2));
    loop->at(SteadyTime{}, note(1));
    loop->at(SteadyTime::max(), note(5));
    loop->run();
    EXPECT_THAT(steps, ElementsAre(1, 2, 3, 4));
    EXPECT_GE(loop->steady_time(), start + 20ms);
}

TEST_F(EventLoopTest, TheAlarmOfACancelledTimerLeadsOnToTheNext) {
    const SteadyTime start = loop->steady_time();
    loop->soon([&] {
        const TimerId first = loop->at(start + 5ms, note(1));
        loop->at(start + 15ms, stop());
        loop->soon([this, first] {
            loop->cancel(first);
            steps.clear();  // On a slow machine it has fired already.
        });
    });
    loop->run();
    EXPECT_TRUE(steps.empty());
    EXPECT_GE(loop->steady_time(), start + 15ms);
}

TEST_F(EventLoopTest, ATimerMayCancelItselfAndOthersThatAreDue) {
    TimerId first;
    TimerId second;
    first = loop->at(SteadyTime{}, [&] {
        loop->cancel(first);
        loop->cancel(second);
        steps.push_back(1);
    });
    second = loop->at(SteadyTime{}, note(2));
    loop->at(SteadyTime{}, stop());
    loop->run();
    EXPECT_THAT(steps, ElementsAre(1));
}

TEST_F(EventLoopTest, AnEarlierTimerBringsTheAlarmForward) {
    loop->at(loop->steady_time() + 24h, note(1));
    loop->soon([this] { loop->at(loop->steady_time() + 1ms, stop()); });
    loop->run();
    EXPECT_TRUE(steps.empty());
}

TEST_F(EventLoopTest, ATimerThatKeepsRenewingItselfStarvesNothing) {
    std::function<void()> renew = [&] { loop->at(SteadyTime{}, renew); };
    renew();
    loop->offload(Lane::log, [] {}, note(1));
    loop->offload(Lane::log, [] {}, stop());
    loop->run();
    EXPECT_THAT(steps, ElementsAre(1));
}

TEST_F(EventLoopTest, ALaneKeepsOrderAndCompletesOnTheLoopsThread) {
    const auto home = std::this_thread::get_id();
    std::vector<int> expected(1000);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> worked;
    for (const int step : expected) {
        loop->offload(
            Lane::bodies,
            [&, step] { worked.push_back(std::this_thread::get_id() == home ? -1 : step); },
            [&, step] { steps.push_back(std::this_thread::get_id() == home ? step : -1); });
    }
    loop->offload(Lane::bodies, [] {}, stop());
    loop->run();
    EXPECT_EQ(worked, expected);
    EXPECT_EQ(steps, expected);
}

TEST_F(EventLoopTest, ABlockedLaneHoldsUpNoOther) {
    std::promise<void> release;
    loop->offload(Lane::housekeeping, [&] { release.get_future().wait(); }, stop());
    loop->offload(
        Lane::log, [] {},
        [&] {
            steps.push_back(1);
            release.set_value();
        });
    loop->run();
    EXPECT_THAT(steps, ElementsAre(1));
}

TEST_F(EventLoopTest, NoWakeUpIsLost) {
    int remaining = 20'000;
    std::function<void()> next = [&] {
        if (--remaining == 0) {
            loop->stop();
        } else {
            loop->offload(static_cast<Lane>(remaining % 3), [] {}, next);
        }
    };
    next();
    loop->run();
    EXPECT_EQ(remaining, 0);
}

TEST_F(EventLoopTest, StoppingWaitsForWorkInProgressAndDestroysTheRest) {
    const auto held = std::make_shared<int>();
    std::promise<void> started;
    bool finished = false;
    loop->offload(
        Lane::log,
        [&] {
            started.set_value();
            std::this_thread::sleep_for(20ms);
            finished = true;
        },
        [held] { ADD_FAILURE(); });
    loop->at(SteadyTime::max(), [held] { ADD_FAILURE(); });
    loop->soon([held] { ADD_FAILURE(); });
    started.get_future().wait();
    loop->stop();
    loop->run();
    EXPECT_TRUE(finished);
    loop->soon([held] {});
    loop->offload(Lane::log, [held] {}, [held] {});
    loop->at(SteadyTime{}, [held] {});
    EXPECT_EQ(held.use_count(), 1);
}

}  // namespace
}  // namespace quoin::net
