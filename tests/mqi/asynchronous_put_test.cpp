// Puts that get no answer, MQSTAT, and MQBEGIN.
#include <set>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

MQSTS status_of(const Application& app) {
    MQSTS status{MQSTS_DEFAULT};
    MQLONG completion = -1;
    MQLONG reason = -1;
    MQSTAT(app.connection, MQSTAT_TYPE_ASYNC_ERROR, &status, &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    return status;
}

FOR_EACH_BINDING(AsynchronousPuts);

TEST_P(AsynchronousPuts, AreCountedAndTheFirstFailureIsKept) {
    const std::string name = define("MAXDEPTH(2)");
    const std::string alias = define("TARGET(" + name + ")", "QALIAS");
    const MQHOBJ small = app.open(alias);
    for (const char* data : {"a", "b", "c", "d"}) {
        EXPECT_EQ(app.put(small, data, MQPMO_ASYNC_RESPONSE), MQRC_NONE);
    }
    const MQSTS status = status_of(app);
    EXPECT_EQ(status.PutSuccessCount, 2);
    EXPECT_EQ(status.PutFailureCount, 2);
    EXPECT_EQ(status.CompCode, MQCC_FAILED);
    EXPECT_EQ(status.Reason, MQRC_Q_FULL);
    EXPECT_EQ(text(status.ObjectName), alias);
    EXPECT_EQ(text(status.ResolvedObjectName), name);
    EXPECT_EQ(status_of(app).Reason, MQRC_NONE) << "asking resets it";
    EXPECT_EQ(app.drain(small), "a b");
}

TEST_P(AsynchronousPuts, ReturnTheIdentifiersThatTheirMessagesHave) {
    std::set<std::string> seen;
    for (int count = 0; count < 3; ++count) {
        MQMD sent = new_descriptor();
        app.put(queue, sent, "x", MQPMO_ASYNC_RESPONSE | MQPMO_NEW_CORREL_ID);
        const MQMD got = app.get(queue).descriptor;
        EXPECT_EQ(bytes(got.MsgId), bytes(sent.MsgId));
        EXPECT_EQ(bytes(got.CorrelId), bytes(sent.CorrelId));
        seen.insert({bytes(got.MsgId), bytes(got.CorrelId)});
    }
    EXPECT_EQ(seen.size(), 6);
    EXPECT_EQ(status_of(app).PutSuccessCount, 3);
}

TEST_P(AsynchronousPuts, FollowTheQueuesDefaultUnlessAnAnswerIsNeeded) {
    const MQHOBJ closed = app.open(define("DEFPRESP(ASYNC) PUT(DISABLED)"));
    EXPECT_EQ(app.put(closed, "x"), MQRC_NONE);
    EXPECT_EQ(app.put(closed, "x", MQPMO_SYNC_RESPONSE), MQRC_PUT_INHIBITED);
    EXPECT_EQ(app.put(closed, "x", MQPMO_SYNC_RESPONSE | MQPMO_ASYNC_RESPONSE), MQRC_OPTIONS_ERROR);
    MQMD persistent = new_descriptor();
    persistent.Persistence = MQPER_PERSISTENT;
    EXPECT_EQ(app.put(closed, persistent, "x", MQPMO_ASYNC_RESPONSE), MQRC_PUT_INHIBITED);
    EXPECT_EQ(app.put(MQHO_NONE, "x", MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT), MQRC_HOBJ_ERROR);
    EXPECT_EQ(status_of(app).PutFailureCount, 1);
}

TEST_P(AsynchronousPuts, UnderSyncpointKeepTheirOrderWhateverTheirSizes) {
    const std::vector<std::size_t> sizes{1, 20'000, 20'000, 2, 100'000, 3, 32'000, 4};
    for (const std::size_t size : sizes) {
        EXPECT_EQ(app.put(queue, pattern(size), MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT), MQRC_NONE);
    }
    EXPECT_EQ(app.commit(), MQRC_NONE);
    for (const std::size_t size : sizes) {
        EXPECT_TRUE(app.get(queue, {.room = 100'000}).data == pattern(size)) << size;
    }
}

TEST_P(AsynchronousPuts, OneThatFailsUnderSyncpointFailsTheCommit) {
    MQPMO options{MQPMO_DEFAULT};
    options.Options = MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT;
    MQOD absent = object_named("ABSENT");
    MQMD descriptor = new_descriptor();
    app.put(queue, "dropped", options.Options);
    MQPUT1(app.connection, &absent, &descriptor, &options, 0, nullptr, &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(app.commit(), MQRC_BACKED_OUT);
    EXPECT_EQ(text(status_of(app).ObjectName), "ABSENT");
    app.put(queue, "kept", options.Options);
    EXPECT_EQ(app.commit(), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "kept");
}

TEST_P(AsynchronousPuts, ANonPersistentOneThatFailsLeavesTheCommitAlone) {
    const MQHOBJ small = app.open(define("MAXDEPTH(1)"));
    for (const char* data : {"kept", "refused"}) {
        MQMD descriptor = new_descriptor();
        descriptor.Persistence = MQPER_NOT_PERSISTENT;
        app.put(small, descriptor, data, MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT);
    }
    EXPECT_EQ(app.commit(), MQRC_NONE);
    EXPECT_EQ(status_of(app).Reason, MQRC_Q_FULL);
    EXPECT_EQ(app.drain(small), "kept");
}

TEST_P(AsynchronousPuts, StatusChecksItsArguments) {
    MQSTS status{MQSTS_DEFAULT};
    MQSTAT(app.connection, 3, &status, &completion, &reason);
    EXPECT_EQ(reason, MQRC_STAT_TYPE_ERROR);
    MQSTAT(app.connection, MQSTAT_TYPE_ASYNC_ERROR, nullptr, &completion, &reason);
    EXPECT_EQ(reason, MQRC_STS_ERROR);
    for (const MQLONG type : {MQSTAT_TYPE_RECONNECTION, MQSTAT_TYPE_RECONNECTION_ERROR}) {
        MQSTAT(app.connection, type, &status, &completion, &reason);
        EXPECT_EQ(reason, GetParam() == Binding::tcp ? MQRC_NONE : MQRC_ENVIRONMENT_ERROR);
    }
}

FOR_EACH_BINDING(Begin);

TEST_P(Begin, WarnsLocallyAndFailsInAClient) {
    const auto begin = [&](MQBO* options = nullptr) {
        MQBEGIN(app.connection, options, &completion, &reason);
        return reason;
    };
    MQBO options{MQBO_DEFAULT};
    if (GetParam() == Binding::tcp) {
        EXPECT_EQ(begin(&options), MQRC_ENVIRONMENT_ERROR);
        return;
    }
    EXPECT_EQ(begin(&options), MQRC_NO_EXTERNAL_PARTICIPANTS);
    EXPECT_EQ(completion, MQCC_WARNING);
    EXPECT_EQ(begin(), MQRC_UOW_IN_PROGRESS);
    app.commit();
    app.put(queue, "x", MQPMO_SYNCPOINT);
    EXPECT_EQ(begin(), MQRC_UOW_IN_PROGRESS);
    app.back_out();
    EXPECT_EQ(begin(), MQRC_NO_EXTERNAL_PARTICIPANTS);
    options.Version = 2;
    EXPECT_EQ(begin(&options), MQRC_BO_ERROR);
}

}  // namespace
}  // namespace quoin::mqi_test
