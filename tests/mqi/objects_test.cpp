// Opening objects, their attributes, and units of work over them.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <future>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::chrono_literals;

FOR_EACH_BINDING(Objects);
FOR_EACH_BINDING(UnitsOfWork);

TEST_P(Objects, RefusalsHaveTheirReasonAndAreExplainedInTheLog) {
    EXPECT_EQ(app.try_open("NO.SUCH.QUEUE", MQOO_OUTPUT), MQRC_UNKNOWN_OBJECT_NAME);
    EXPECT_EQ(app.try_open(queue_name, MQOO_INPUT_EXCLUSIVE), MQRC_OBJECT_IN_USE);
    const std::string name = define("MAXDEPTH(1) MAXMSGL(4)");
    const MQHOBJ small = app.open(name, MQOO_OUTPUT);
    EXPECT_EQ(app.put(small, "12345"), MQRC_MSG_TOO_BIG_FOR_Q);
    EXPECT_EQ(app.put(small, "1234"), MQRC_NONE);
    EXPECT_EQ(app.put(small, "1234"), MQRC_Q_FULL);
    EXPECT_EQ(app.get(small).reason, MQRC_NOT_OPEN_FOR_INPUT);

    const std::string log = Server::shared().log();
    const std::size_t start =
        log.rfind("MQPUT refused with 2053 (MQRC_Q_FULL) for application 'mqi_tests'");
    ASSERT_NE(start, std::string::npos) << log;
    const std::string line = log.substr(start, log.find('\n', start) - start);
    EXPECT_NE(line.find(name), std::string::npos) << line;
    EXPECT_NE(line.find(GetParam() == Binding::tcp ? "channel DEV.APP.SVRCONN from 127.0.0.1("
                                                   : "local connection"),
              std::string::npos)
        << line;
}

TEST_P(Objects, ATemporaryQueueGoesWithItsCreatorsHandle) {
    MQOD object = object_named(define("DEFTYPE(TEMPDYN)", "QMODEL"));
    pad_into(object.DynamicQName, "REPLY.*");
    MQHOBJ handle = 0;
    ASSERT_EQ(app.try_open(object, any_use, handle), MQRC_NONE);
    const std::string made = text(object.ObjectName);
    EXPECT_TRUE(made.starts_with("REPLY.") && made.size() > 7) << made;
    MQMD persistent = new_descriptor();
    persistent.Persistence = MQPER_PERSISTENT;
    EXPECT_EQ(app.put(handle, persistent, ""), MQRC_PERSISTENT_NOT_ALLOWED);
    EXPECT_EQ(app.close(handle), MQRC_NONE);
    EXPECT_EQ(handle, MQHO_UNUSABLE_HOBJ);
    EXPECT_EQ(app.try_open(made, MQOO_OUTPUT), MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_P(Objects, APermanentDynamicQueueStaysUntilItIsDeleted) {
    MQOD object = object_named(define("DEFTYPE(PERMDYN)", "QMODEL"));
    MQHOBJ handle = 0;
    ASSERT_EQ(app.try_open(object, any_use, handle), MQRC_NONE);
    app.put(handle, "kept");
    app.close(handle);
    handle = app.open(text(object.ObjectName));
    EXPECT_EQ(app.close(handle, MQCO_DELETE), MQRC_Q_NOT_EMPTY);
    EXPECT_EQ(app.close(handle, MQCO_DELETE_PURGE), MQRC_NONE);
    EXPECT_EQ(app.try_open(text(object.ObjectName), MQOO_OUTPUT), MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_P(Objects, InquireMixesIntegersAndTextAndWarnsOfTooLittleRoom) {
    app.put(queue, "x");
    std::array selectors{MQIA_CURRENT_Q_DEPTH, MQCA_Q_NAME, MQIA_Q_TYPE};
    std::array<MQLONG, 3> integers{-7, -7, -7};
    std::string characters(50, '#');
    MQINQ(app.connection, queue, 3, selectors.data(), 3, integers.data(), 50, characters.data(),
          &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(integers, (std::array{1, MQQT_LOCAL, -7}));
    EXPECT_EQ(characters, queue_name + std::string(48 - queue_name.size(), ' ') + "##");

    characters.assign(50, '#');
    MQINQ(app.connection, queue, 3, selectors.data(), 3, integers.data(), 3, characters.data(),
          &completion, &reason);
    EXPECT_EQ(std::tie(completion, reason), std::tuple(MQCC_WARNING, MQRC_CHAR_ATTRS_TOO_SHORT));
    EXPECT_EQ(characters.substr(0, 5), "TES##");
}

TEST_P(Objects, SetChangesIntegersAndText) {
    std::array selectors{MQCA_TRIGGER_DATA, MQIA_INHIBIT_PUT};
    MQLONG inhibited = MQQA_PUT_INHIBITED;
    std::string data(MQ_TRIGGER_DATA_LENGTH, 'd');
    MQSET(app.connection, queue, 2, selectors.data(), 1, &inhibited, MQ_TRIGGER_DATA_LENGTH,
          data.data(), &completion, &reason);
    ASSERT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(app.put(queue, ""), MQRC_PUT_INHIBITED);
    std::string seen(data.size(), ' ');
    MQINQ(app.connection, queue, 1, selectors.data(), 0, nullptr, MQ_TRIGGER_DATA_LENGTH,
          seen.data(), &completion, &reason);
    EXPECT_EQ(seen, data);
    EXPECT_EQ(app.set(queue, MQIA_MAX_Q_DEPTH, 1), MQRC_SELECTOR_ERROR);
}

TEST_P(Objects, InhibitingGetsEndsAWait) {
    auto waiting = std::async(std::launch::async,
                              [&] { return app.get(queue, {MQGMO_WAIT, MQWI_UNLIMITED}); });
    EXPECT_EQ(waiting.wait_for(20ms), std::future_status::timeout);
    Application other{GetParam()};
    other.set(other.open(queue_name), MQIA_INHIBIT_GET, MQQA_GET_INHIBITED);
    EXPECT_EQ(waiting.get().reason, MQRC_GET_INHIBITED);
}

TEST_P(UnitsOfWork, AMoveBetweenQueuesIsBackedOutOrCommittedAsAWhole) {
    const MQHOBJ target = app.open(define("DEFPSIST(YES)"));
    app.put(queue, "first");
    app.put(queue, "second");
    for (const MQLONG backouts : {0, 1, 2}) {
        const Got got = app.get(queue, {MQGMO_SYNCPOINT});
        EXPECT_EQ(std::tie(got.data, got.descriptor.BackoutCount), std::tuple("first", backouts));
        app.put(target, got.data, MQPMO_SYNCPOINT);
        EXPECT_EQ(app.drain(target), "");
        EXPECT_EQ(backouts < 2 ? app.back_out() : app.commit(), MQRC_NONE);
    }
    EXPECT_EQ(app.drain(queue), "second");
    EXPECT_EQ(app.drain(target), "first");
}

TEST_P(UnitsOfWork, TheirSizeIsLimitedByMaxumsgs) {
    Server::shared().mqsc("ALTER QMGR MAXUMSGS(2)");
    for (const MQLONG expected : {MQRC_NONE, MQRC_NONE, MQRC_SYNCPOINT_LIMIT_REACHED}) {
        EXPECT_EQ(app.put(queue, "m", MQPMO_SYNCPOINT), expected);
    }
    Server::shared().mqsc("ALTER QMGR MAXUMSGS(10000)");
    app.commit();
    EXPECT_EQ(app.drain(queue), "m m");
}

TEST_P(UnitsOfWork, DisconnectingCommits) {
    Application other{GetParam()};
    other.put(other.open(queue_name), "done", MQPMO_SYNCPOINT);
    EXPECT_EQ(other.disconnect(), MQRC_NONE);
    EXPECT_EQ(other.connection, MQHC_UNUSABLE_HCONN);
    EXPECT_EQ(app.drain(queue), "done");
}

TEST_P(UnitsOfWork, AnApplicationKilledWhileItWaitsIsBackedOutAndTakesNoMore) {
    app.put(queue, "taken");
    const pid_t child = fork();
    if (child == 0) {
        Application doomed{GetParam()};
        const MQHOBJ handle = doomed.open(queue_name);
        doomed.put(handle, "uncommitted", MQPMO_SYNCPOINT);
        doomed.get(handle, {MQGMO_SYNCPOINT});
        doomed.set(handle, MQIA_TRIGGER_DEPTH, 42);
        doomed.get(handle, {MQGMO_WAIT, MQWI_UNLIMITED});
        _exit(1);
    }
    wait_until([&] { return app.inquire(queue, MQIA_TRIGGER_DEPTH) == 42; });
    std::this_thread::sleep_for(20ms);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);

    const Got got = app.get(queue, {MQGMO_WAIT, 60'000});
    EXPECT_EQ(std::tie(got.data, got.descriptor.BackoutCount), std::tuple("taken", 1));
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 0);
    EXPECT_EQ(app.inquire(queue, MQIA_OPEN_INPUT_COUNT), 1);
}

}  // namespace
}  // namespace quoin::mqi_test
