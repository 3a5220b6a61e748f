#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using Work = EngineTest;

TEST_F(Work, AnUncommittedPutCountsInTheDepthAndKeepsItsPlaceUnseen) {
    put("first", MQPMO_SYNCPOINT);
    put("second");
    EXPECT_EQ(depth(), 2);
    EXPECT_EQ(shown(get(MQGMO_BROWSE_FIRST)), "second");
    must(app->commit());
    EXPECT_EQ(drain(), (Texts{"first", "second"}));
}

TEST_F(Work, ABackoutRestoresGetsInPlaceAndDropsPuts) {
    put("a", MQPMO_NONE, persistent);
    put("b");
    for (int count = 0; count < 3; ++count) {
        EXPECT_EQ(get(MQGMO_SYNCPOINT)->descriptor.backout_count, count);
        EXPECT_EQ(get(MQGMO_SYNCPOINT)->descriptor.backout_count, count);
        put("dropped", MQPMO_SYNCPOINT, persistent);
        must(app->back_out());
    }
    EXPECT_EQ(depth(), 2);
    cut_power_and_restart();
    const auto survivor = get()->descriptor;
    EXPECT_EQ(survivor.backout_count, 3);
    put("again", MQPMO_NONE, survivor);
    EXPECT_EQ(get()->descriptor.backout_count, 0);
}

TEST_F(Work, SyncpointIfPersistentHoldsOnlyPersistentMessages) {
    put("held", MQPMO_NONE, persistent);
    put("gone");
    must(get(MQGMO_SYNCPOINT_IF_PERSISTENT));
    must(get(MQGMO_SYNCPOINT_IF_PERSISTENT));
    must(app->back_out());
    EXPECT_EQ(drain(), Texts{"held"});
}

TEST_F(Work, PutsAndGetsTogetherStopAtMaxumsgs) {
    alter("QM1", {{MQIA_MAX_UNCOMMITTED_MSGS, 2}});
    put("a");
    put("b");
    put("c", MQPMO_SYNCPOINT);
    must(get(MQGMO_SYNCPOINT));
    EXPECT_EQ(reason_of(get(MQGMO_SYNCPOINT)), Reason::syncpoint_limit_reached);
    EXPECT_EQ(reason_of(app->put(queue, text("x", MQPMO_SYNCPOINT))),
              Reason::syncpoint_limit_reached);
    must(app->commit());
    EXPECT_EQ(drain(), (Texts{"b", "c"}));
}

TEST_F(Work, ADisconnectCommitsAndALostConnectionBacksOut) {
    put("kept", MQPMO_SYNCPOINT, persistent);
    must(app->close(queue));
    must(app->disconnect());
    EXPECT_EQ(reason_of(app->commit()), Reason::hconn_error);
    EXPECT_EQ(rig.queue_manager->connection_count(), 0);

    connect();
    must(get(MQGMO_SYNCPOINT));
    put("dropped", MQPMO_SYNCPOINT);
    connect();
    EXPECT_EQ(rig.queue_manager->connection_count(), 1);
    EXPECT_EQ(get(MQGMO_BROWSE_FIRST)->descriptor.backout_count, 1);
    EXPECT_EQ(drain(), Texts{"kept"});
}

/// Its commit is too long for one entry, or one write.
TEST(LongUnitOfWork, IsWholeOrAbsentAfterACrashAtEachStepOfItsCommit) {
    constexpr int count = 4'500;
    struct Crash {};
    bool is_confirmed = false;
    int crashes = 0;
    for (int crash_step = 1; !is_confirmed; ++crash_step, ++crashes) {
        simulation::Rig rig{static_cast<std::uint64_t>(crash_step)};
        rig.settings.checkpoint_interval_bytes = 64 * store::mebibyte;
        must(rig.start());
        constexpr std::string_view name = "SYSTEM.DEFAULT.LOCAL.QUEUE";
        {
            simulation::Application app{rig};
            const HandleId queue = app.open(name, MQOO_OUTPUT)->handle;
            for (int put = 0; put < count; ++put) {
                must(app.put(queue, text("", MQPMO_SYNCPOINT, persistent)));
            }
            rig.await_durable();
            rig.runtime.run_until_idle();
            rig.disk.on_step = [&rig, steps = crash_step]() mutable {
                if (rig.runtime.current_lane() == Lane::log && --steps == 0) {
                    throw Crash{};
                }
            };
            try {
                is_confirmed = app.commit().has_value();
            } catch (const Crash&) {
                is_confirmed = false;
            }
        }
        rig.kill();
        rig.disk.on_step = [] {};
        rig.disk.cut_power();
        // The second start reads past whatever part of the commit the first one left.
        for (int start = 0; start < 2; ++start) {
            rig.kill();
            must(rig.start());
            const int depth =
                rig.queue_manager->describe(Family::queue, name)->integer(MQIA_CURRENT_Q_DEPTH);
            EXPECT_TRUE(depth == count || (depth == 0 && !is_confirmed)) << depth;
        }
    }
    EXPECT_GT(crashes, 8);
}

/// What IBM's JMS client cannot be made to do. XaTest has the rest.
class GlobalWork : public EngineTest {
protected:
    using Verb = XaRequest::Verb;

    GlobalWork() { xa(Verb::open); }

    std::string_view xa(Verb verb, std::uint32_t flags = 0, std::int32_t number = 0) {
        return name_of(app->xa({verb, flags, {.format = number, .global = Bytes(1)}}).code);
    }

    std::string_view prepare_a_get(std::int32_t number) {
        xa(Verb::start, 0, number);
        must(get(MQGMO_SYNCPOINT));
        xa(Verb::end, xa_flag::success, number);
        return xa(Verb::prepare, 0, number);
    }

    void start_afresh_with_a_large_reserve() {
        app.reset();
        rig.kill();
        const Texts files = rig.disk.list().value();
        for (const std::string& file : files) {
            must(rig.disk.remove(file));
        }
        // The reserve must be large beside the records, as it is outside tests.
        rig.settings.segment_bytes = store::mebibyte;
        must(rig.start());
        define(Kind::local_queue, "Q");
        connect();
    }
};

TEST_F(GlobalWork, OnlyTheTransactionManagerStartsAndEndsIt) {
    put("there");
    EXPECT_EQ(reason_of(app->put(queue, text("", MQPMO_SYNCPOINT))),
              Reason::syncpoint_not_available);
    EXPECT_EQ(reason_of(get(MQGMO_SYNCPOINT)), Reason::syncpoint_not_available);
    xa(Verb::start);
    put("global", MQPMO_SYNCPOINT);
    EXPECT_EQ(reason_of(app->commit()), Reason::environment_error);
    EXPECT_EQ(reason_of(app->back_out()), Reason::environment_error);
    EXPECT_EQ(xa(Verb::close), "XAER_PROTO");
    xa(Verb::end, xa_flag::success);
    must(app->back_out());
    EXPECT_EQ(xa(Verb::commit, xa_flag::one_phase), "XA_OK");
    EXPECT_EQ(drain(), (Texts{"there", "global"}));
}

TEST_F(GlobalWork, ItDoesNotMixWithLocalWork) {
    xa(Verb::close);
    EXPECT_EQ(xa(Verb::start), "XAER_PROTO");
    put("local", MQPMO_SYNCPOINT);
    xa(Verb::open);
    EXPECT_EQ(xa(Verb::start), "XAER_OUTSIDE");
    must(app->commit());
    EXPECT_EQ(xa(Verb::start, xa_flag::asynchronous), "XAER_ASYNC");
    EXPECT_EQ(xa(Verb::start), "XA_OK");
    put("global", MQPMO_SYNCPOINT);
    must(app->disconnect());
    connect();
    EXPECT_EQ(drain(), Texts{"local"});
}

TEST_F(GlobalWork, AnUnpreparedBranchOutlivesItsConnectionByFiveMinutes) {
    put("a");
    put("b");
    prepare_a_get(1);
    xa(Verb::start);
    must(get(MQGMO_SYNCPOINT));
    xa(Verb::end, xa_flag::success);
    must(app->disconnect());
    connect();
    using std::chrono::seconds;
    for (const auto& [time, returned] :
         {std::pair{seconds{299}, Texts{}}, {seconds{1}, Texts{"b"}}, {seconds{600}, Texts{}}}) {
        rig.runtime.pass(time);
        rig.runtime.run_until_idle();
        EXPECT_EQ(drain(), returned);
    }
}

TEST_F(GlobalWork, AConnectionMayHaveTenThousandOpenBranches) {
    for (std::int32_t number = 0; number < 10'000; ++number) {
        ASSERT_EQ(xa(Verb::start, 0, number), "XA_OK");
        xa(Verb::end, xa_flag::success, number);
    }
    EXPECT_EQ(xa(Verb::start, 0, 10'000), "XAER_RMERR");
    xa(Verb::roll_back);
    EXPECT_EQ(xa(Verb::start, 0, 10'000), "XA_OK");
}

TEST_F(GlobalWork, AListingNamesAHundredOfABranchsQueues) {
    xa(Verb::start);
    for (int count = 1; count <= 101; ++count) {
        const std::string name = "Q" + std::to_string(count);
        define(Kind::local_queue, name);
        must(app->put_one(name, text("", MQPMO_SYNCPOINT)));
        ASSERT_EQ(app->list_branches().value().branches.at(0).queues.size(), std::min(count, 100));
    }
}

TEST_F(GlobalWork, AFullDiskTakesFiftyThousandMessagesInDoubt) {
    start_afresh_with_a_large_reserve();
    alter("Q", {{MQIA_MAX_Q_DEPTH, 99'999}});
    alter("QM1", {{MQIA_MAX_UNCOMMITTED_MSGS, 99'999}});
    put("first", MQPMO_NONE, persistent);
    for (int count = 0; count < 50'000; ++count) {
        put("");
    }
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes();
    while (app->put(queue, text(std::string(100'000, 'x'), MQPMO_NONE, persistent))) {
    }
    xa(Verb::open);
    for (const auto& [gets, code] : {std::pair{50'001, "XA_RBROLLBACK"}, {50'000, "XA_OK"}}) {
        xa(Verb::start, 0, gets);
        for (int count = 0; count < gets; ++count) {
            must(get(MQGMO_SYNCPOINT));
        }
        xa(Verb::end, xa_flag::success, gets);
        EXPECT_EQ(xa(Verb::prepare, 0, gets), code);
        rig.await_durable();
    }
}

TEST_F(GlobalWork, AFullDiskTakesOnlySoMuchInDoubtAndCanStillBeDrained) {
    start_afresh_with_a_large_reserve();
    put("first", MQPMO_NONE, persistent);
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes();
    while (app->put(queue, text("filler", MQPMO_SYNCPOINT, persistent)) && depth() < 1100) {
    }
    must(app->commit());
    while (app->put(queue, text(std::string(100'000, 'x'), MQPMO_NONE, persistent))) {
    }

    constexpr std::int32_t limit = 1000;
    xa(Verb::open);
    for (std::int32_t number = 0; number < limit; ++number) {
        ASSERT_EQ(prepare_a_get(number), "XA_OK");
    }
    EXPECT_EQ(prepare_a_get(limit), "XA_RBROLLBACK");
    cut_power_and_restart();
    xa(Verb::open);
    EXPECT_EQ(xa(Verb::roll_back), "XA_OK");
    EXPECT_EQ(shown(get()), "first");
    EXPECT_EQ(prepare_a_get(limit), "XA_OK");
    EXPECT_EQ(xa(Verb::commit, 0, limit), "XA_OK");
}

}  // namespace
}  // namespace quoin::engine
