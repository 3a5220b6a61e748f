// What may happen while a long message is being converted on another thread.
#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

class SlowConversion : public EngineTest {
protected:
    static constexpr std::size_t length = 40'000;

    SlowConversion() {
        // With real sizes the bodies stay in the cache, so that a get waits only for conversion.
        rig.settings = {};
        cut_power_and_restart();
    }

    void put_ebcdic(char code) {
        put(std::string(length, code), MQPMO_NONE,
            {.ccsid = 500, .format = message::Format{MQFMT_STRING}});
    }

    void begin_get(GetRequest request = with(MQGMO_CONVERT)) {
        app->connection->get(queue, request,
                             [this](Outcome<Delivery> outcome) { answer = std::move(outcome); });
    }

    void take_elsewhere() {
        simulation::Application other{rig};
        must(other.get(other.open("Q", MQOO_INPUT_SHARED).value().handle, with(MQGMO_NONE)));
    }

    std::string awaited() {
        rig.run_until([&] { return answer.has_value(); });
        return shown(*answer);
    }

    std::optional<Outcome<Delivery>> answer;
};

TEST_F(SlowConversion, LeavesTheEngineFreeAndTheMessageOnItsQueue) {
    put_ebcdic('\xC1');
    begin_get();
    EXPECT_FALSE(answer);
    EXPECT_EQ(depth(), 1);
    EXPECT_TRUE(awaited() == std::string(length, 'A'));
    EXPECT_EQ(depth(), 0);
}

TEST_F(SlowConversion, IsNotBegunForAMessageThatNeedsNone) {
    put_ebcdic('\xC1');
    GetRequest request = with(MQGMO_CONVERT | MQGMO_BROWSE_FIRST);
    request.ccsid = 500;
    begin_get(request);
    EXPECT_TRUE(answer);
}

TEST_F(SlowConversion, GoesOnToTheNextIfAnotherTakesItsMessage) {
    put_ebcdic('\xC1');
    put_ebcdic('\xC2');
    begin_get();
    take_elsewhere();
    EXPECT_TRUE(awaited() == std::string(length, 'B'));
    EXPECT_EQ(depth(), 0);
}

TEST_F(SlowConversion, FindsNothingIfAnotherTakesTheOnlyMessage) {
    put_ebcdic('\xC1');
    begin_get();
    take_elsewhere();
    EXPECT_EQ(awaited(), "MQRC_NO_MSG_AVAILABLE");
}

TEST_F(SlowConversion, LosesNothingWithItsConnection) {
    put_ebcdic('\xC1');
    begin_get();
    connect();
    rig.runtime.run_until_idle();
    EXPECT_EQ(depth(), 1);
}

}  // namespace
}  // namespace quoin::engine
