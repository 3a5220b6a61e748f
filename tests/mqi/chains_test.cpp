// QuoinChain, the kit's Chain and their results on each kind of connection.
#include <deque>
#include <future>

#include "quoin/extensions.h"
#include "quoin/messaging.hpp"
#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

/// Calls, each with structures of its own.
struct ChainedCalls {
    struct Arguments {
        MQOD object{MQOD_DEFAULT};
        MQMD descriptor = new_descriptor();
        MQPMO put{MQPMO_DEFAULT};
        MQGMO get{MQGMO_DEFAULT};
        std::string data;
    };

    Arguments& put(MQHOBJ handle, std::string data) {
        Arguments& own = arguments.emplace_back(Arguments{.data = std::move(data)});
        own.descriptor.Persistence = MQPER_PERSISTENT;
        own.put.Options = MQPMO_SYNCPOINT;
        calls.push_back({QUOIN_PUT, handle, &own.object, &own.descriptor, &own.put, own.data.data(),
                         static_cast<MQLONG>(own.data.size())});
        return own;
    }

    void put_one(std::string_view name, std::string data) {
        put(MQHO_NONE, std::move(data)).object = object_named(name);
        calls.back().Verb = QUOIN_PUT1;
    }

    void commit() { calls.push_back({QUOIN_COMMIT}); }

    Arguments& get(MQHOBJ handle, MQLONG room, MQLONG wait = 0) {
        Arguments& own = arguments.emplace_back(Arguments{.data = std::string(room, '\0')});
        own.get.Options = MQGMO_WAIT | MQGMO_NO_SYNCPOINT;
        own.get.WaitInterval = wait;
        calls.push_back(
            {QUOIN_GET, handle, nullptr, &own.descriptor, &own.get, own.data.data(), room});
        return own;
    }

    /// How many were done, and the reason.
    std::pair<MQLONG, MQLONG> run(const Application& app) {
        std::pair<MQLONG, MQLONG> outcome{-1, -1};
        MQLONG completion = -1;
        QuoinChain(app.connection, static_cast<MQLONG>(calls.size()), calls.data(), &outcome.first,
                   &completion, &outcome.second);
        return outcome;
    }

    std::deque<Arguments> arguments;
    std::vector<QUOIN_CALL> calls;
};

void expect_a_long_chain_to_work(Application& app, const std::string& name) {
    const MQHOBJ queue = app.open(name);
    const std::string large = pattern(700'000);
    ChainedCalls chain;
    const auto& first = chain.put(queue, large);
    std::string expected;
    for (int count = 0; count < 150; ++count) {
        count % 2 == 0 ? chain.put_one(name, std::to_string(count))
                       : void(chain.put(queue, std::to_string(count)));
        expected += (count > 0 ? " " : "") + std::to_string(count);
    }
    chain.commit();
    const auto& got = chain.get(queue, 700'000);
    chain.put(queue, "after");
    EXPECT_EQ(chain.run(app), std::pair(154, MQRC_NONE));
    EXPECT_TRUE(got.data == large);
    EXPECT_EQ(bytes(got.descriptor.MsgId), bytes(first.descriptor.MsgId));
    EXPECT_EQ(text(first.put.ResolvedQName), name);
    app.back_out();
    EXPECT_EQ(app.drain(queue), expected);
}

FOR_EACH_BINDING(Chains);

TEST_P(Chains, GiveEachCallItsOwnResults) {
    expect_a_long_chain_to_work(app, queue_name);
}

TEST_P(Chains, WorkWithCompressionAndWithReconnection) {
    const std::string name = GetParam() == Binding::tcp ? "CHAINS.ZLIB" : "CHAINS.PLAIN";
    Server::shared().mqsc("DEFINE CHANNEL(" + name +
                          ") CHLTYPE(SVRCONN) COMPHDR(SYSTEM,NONE) COMPMSG(ZLIBFAST,NONE) REPLACE");
    MQCD channel = channel_to(Server::shared(), name);
    if (GetParam() == Binding::tcp) {
        channel.HdrCompList[0] = MQCOMPRESS_SYSTEM;
        channel.MsgCompList[0] = MQCOMPRESS_ZLIBFAST;
    } else {
        channel.DefReconnect = MQRCN_YES;
    }
    Application other{channel};
    expect_a_long_chain_to_work(other, queue_name);
}

TEST_P(Chains, EndAtARefusalWithoutCommitting) {
    const MQHOBJ closed = app.open(define("PUT(DISABLED)"));
    ChainedCalls chain;
    chain.put(queue, "held");
    chain.put(closed, "refused");
    chain.put(queue, pattern(900'000));
    chain.commit();
    chain.get(queue, 10, MQWI_UNLIMITED);
    EXPECT_EQ(chain.run(app), std::pair(1, MQRC_PUT_INHIBITED));
    EXPECT_EQ(chain.calls[1].Reason, MQRC_PUT_INHIBITED);
    EXPECT_EQ(app.drain(queue), "");
    EXPECT_EQ(app.commit(), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "held");
}

TEST_P(Chains, EndAtABadArgumentAndGoOnAfterAWarning) {
    ChainedCalls chain;
    chain.put(queue, "high").descriptor.Priority = 50;
    chain.commit();
    EXPECT_EQ(chain.run(app), std::pair(2, MQRC_PRIORITY_EXCEEDS_MAXIMUM));
    chain.put(queue, "bad").descriptor.Version = 9;
    chain.commit();
    EXPECT_EQ(chain.run(app), std::pair(2, MQRC_MD_ERROR));
    EXPECT_EQ(app.drain(queue), "high high");
    chain.calls = {{.Verb = 77}};
    EXPECT_EQ(chain.run(app), std::pair(0, MQRC_OPTIONS_ERROR));
    QuoinChain(app.connection, 1, nullptr, nullptr, &completion, &reason);
    EXPECT_EQ(reason, MQRC_OPTIONS_ERROR);
}

TEST_P(Chains, EndAtAGetThatLeavesItsMessage) {
    app.put(queue, "too long");
    ChainedCalls chain;
    chain.put(queue, "high").descriptor.Priority = 50;
    chain.get(queue, 2);
    chain.commit();
    EXPECT_EQ(chain.run(app), std::pair(1, MQRC_TRUNCATED_MSG_FAILED));
    app.back_out();
    EXPECT_EQ(app.drain(queue), "too long");
}

TEST_P(Chains, OfTheKitBelongToTheUnitOfWorkInWhichTheyRun) {
    const kit::Connection connection{"QM1"};
    kit::Chain chain{connection};
    chain.put({connection, queue_name, MQOO_OUTPUT}, {"undone"});
    {
        const kit::UnitOfWork work{connection};
        chain.run();
    }
    EXPECT_EQ(app.drain(queue), "");
}

TEST_P(Chains, CommitBeforeTheirGetWaits) {
    const std::string replies = define();
    ChainedCalls chain;
    chain.put(queue, "question");
    chain.commit();
    const auto& got = chain.get(app.open(replies), 6, MQWI_UNLIMITED);
    auto outcome = std::async(std::launch::async, [&] { return chain.run(app); });
    Application other{GetParam()};
    EXPECT_EQ(other.get(other.open(queue_name), {MQGMO_WAIT, MQWI_UNLIMITED}).data, "question");
    other.put(other.open(replies), "answer");
    EXPECT_EQ(outcome.get(), std::pair(3, MQRC_NONE));
    EXPECT_EQ(got.data, "answer");
}

TEST_P(Chains, OfTheKitAskAndAnswer) {
    const kit::Connection connection{"QM1"};
    const kit::Queue both{connection, queue_name, MQOO_INPUT_SHARED | MQOO_OUTPUT};
    const kit::Queue closed{connection, define("PUT(DISABLED)"), MQOO_OUTPUT};
    {
        const kit::UnitOfWork work{connection};
        kit::Chain chain{connection};
        const kit::MessageId asked = chain.put(both, {"question"});
        kit::Message answer{"answer"};
        std::ranges::copy(asked, answer.descriptor.CorrelId);
        EXPECT_NE(chain.put(both, answer), asked);
        chain.commit();
        EXPECT_EQ(chain.get_reply(both, asked, {}).value().body, "answer");
        EXPECT_EQ(chain.done(), 3);
        EXPECT_THROW(chain.run(), std::logic_error);
    }
    EXPECT_EQ(app.drain(queue), "question answer") << "the get came after the commit";

    kit::Chain chain{connection};
    EXPECT_THROW(chain.put({kit::Connection{"QM1"}, queue_name, MQOO_OUTPUT}, {}),
                 std::invalid_argument);
    chain.put(both, {"first"});
    chain.put(closed, {"second"});
    EXPECT_THROW(std::ignore = chain.get(both), kit::Error);
    EXPECT_EQ(chain.done(), 1);
    EXPECT_EQ(app.drain(queue), "first");
    EXPECT_FALSE(kit::Chain{connection}.get(both));
}

TEST_P(Chains, WorkWithoutSharedMemory) {
    Application isolated{GetParam(), MQCNO_ISOLATED_BINDING | MQCNO_HANDLE_SHARE_BLOCK};
    expect_a_long_chain_to_work(isolated, queue_name);
}

}  // namespace
}  // namespace quoin::mqi_test
