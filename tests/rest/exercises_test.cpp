// What the system tests of the console cannot wait for.
#include "rest/console/exercises.hpp"

#include "tests/engine/fixture.hpp"

namespace quoin::rest {
namespace {

using namespace std::chrono_literals;

using ExercisesTest = engine::EngineTest;

TEST_F(ExercisesTest, OneIsBackedOutAndEndedAfterTenIdleMinutes) {
    ASSERT_TRUE(app->put(queue, engine::text("held")));
    ASSERT_TRUE(app->get(queue, engine::with(MQGMO_SYNCPOINT)));
    Exercises exercises;
    const std::int32_t number = exercises.add(
        rig.runtime, {"alice", std::move(app->connection), rig.runtime.steady_time()});
    connect();

    const auto rest = [&](std::chrono::seconds time) {
        rig.runtime.pass(time);
        rig.runtime.run_until_idle();
    };
    rest(10min);
    EXPECT_NE(exercises.find(number, "alice"), nullptr);
    EXPECT_EQ(engine::reason_of(app->get(queue, engine::with(0))), Reason::no_msg_available);

    rest(1s);
    EXPECT_EQ(exercises.find(number, "alice"), nullptr);
    EXPECT_EQ(engine::shown(app->get(queue, engine::with(0))), "held");
}

}  // namespace
}  // namespace quoin::rest
