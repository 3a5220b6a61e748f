// The C++ interface of libquoin.
#include <thread>

#include "quoin/messaging.hpp"
#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::chrono_literals;

constexpr MQLONG both_ways = MQOO_INPUT_SHARED | MQOO_OUTPUT;
constexpr kit::Wait patience = 120s;

std::string body_of(const std::optional<kit::Message>& message) {
    return message ? message->body : "none";
}

MQLONG reason_from(const auto& call) {
    try {
        call();
    } catch (const kit::Error& error) {
        return error.reason();
    }
    return MQRC_NONE;
}

class Kit : public Scenario {
protected:
    kit::Connection connection{"QM1"};
    kit::Queue work{connection, queue_name, both_ways};
};

INSTANTIATE_TEST_SUITE_P(Mqi, Kit, testing::Values(Binding::local));

TEST_P(Kit, AMessageOfAnyLengthComesBackWithItsIdentifier) {
    for (const std::size_t size : {0, 1, 4 * 1024 * 1024}) {
        const kit::MessageId id = work.put({pattern(size)});
        const kit::Message got = work.get().value();
        EXPECT_TRUE(got.body == pattern(size));
        EXPECT_TRUE(std::ranges::equal(got.descriptor.MsgId, id));
        EXPECT_NE(got.token, kit::MessageToken{});
    }
    EXPECT_EQ(body_of(work.get(10ms)), "none");
    EXPECT_EQ(body_of(work.get(-1ms)), "none");
}

TEST_P(Kit, TextArrivesInUtf8AndSegmentsJoined) {
    const kit::Queue small{connection, define("MAXMSGL(1024)"), both_ways};
    kit::Message latin{std::string(3000, '\xE9')};
    latin.descriptor.CodedCharSetId = 819;
    latin.descriptor.MsgFlags = MQMF_SEGMENTATION_ALLOWED;
    small.put(latin);
    const std::string got = body_of(small.get());
    EXPECT_EQ(got.size(), 6000);
    EXPECT_TRUE(got.ends_with("\xC3\xA9"));
}

TEST_P(Kit, AUnitOfWorkIsBackedOutUnlessCommitted) {
    work.put({"first"});
    for (const bool commits : {false, true}) {
        kit::UnitOfWork unit{connection};
        EXPECT_THROW(kit::UnitOfWork{connection}, std::logic_error);
        EXPECT_EQ(body_of(work.get()), "first");
        work.put({"second"});
        EXPECT_EQ(app.drain(queue), "");
        if (commits) {
            unit.commit();
            EXPECT_THROW(unit.commit(), std::logic_error);
            work.put({"third"});
        }
    }
    EXPECT_EQ(app.drain(queue), "second third");
}

TEST_P(Kit, AQueueKeepsItsConnectionAndClosesWithItsLastCopy) {
    const std::string name = define();
    std::optional<kit::Queue> first{std::in_place, kit::Connection{"QM1"}, name,
                                    MQOO_INPUT_EXCLUSIVE};
    std::optional<kit::Queue> second = first;
    first.reset();
    std::jthread{[&] { EXPECT_EQ(body_of(second->get()), "none"); }}.join();
    EXPECT_EQ(app.try_open(name, MQOO_INPUT_SHARED), MQRC_OBJECT_IN_USE);
    second.reset();
    EXPECT_EQ(app.try_open(name, MQOO_INPUT_SHARED), MQRC_NONE);
}

TEST_P(Kit, AFailureCarriesItsReason) {
    EXPECT_EQ(reason_from([] { kit::Connection{"NONE"}; }), MQRC_Q_MGR_NAME_ERROR);
    EXPECT_EQ(reason_from([&] { connection.reply({}, {}); }), MQRC_MISSING_REPLY_TO_Q);
    // Cut to 48 characters, this would be the name of a queue that exists.
    const std::string too_long = queue_name + std::string(48, ' ') + 'X';
    EXPECT_EQ(reason_from([&] { kit::Queue{connection, too_long, MQOO_OUTPUT}; }),
              MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_P(Kit, RepliesAreCollectedInAnyOrderEvenFromASharedQueue) {
    const std::string shared = define();
    const kit::Requester one{connection, queue_name, shared};
    const kit::Requester other{connection, queue_name, shared};
    const kit::MessageId a = one.send({"a"});
    const kit::MessageId b = other.send({"b"});
    const kit::MessageId c = one.send({"c"});
    while (const auto request = work.get()) {
        connection.reply(*request, {request->body + '!'});
    }
    EXPECT_EQ(body_of(one.receive(c, patience)), "c!");
    EXPECT_EQ(body_of(one.receive(c, 0ms)), "none");
    EXPECT_EQ(body_of(one.receive(a, patience)), "a!");
    EXPECT_EQ(body_of(other.receive(b, patience)), "b!");
}

TEST_P(Kit, APersistentRequestIsAnsweredOnATemporaryQueue) {
    const kit::Requester requester{connection, queue_name};
    kit::Message request{"a"};
    request.descriptor.Persistence = MQPER_PERSISTENT;
    const kit::MessageId sent = requester.send(request);
    connection.reply(work.get().value(), {"b"});
    EXPECT_EQ(body_of(requester.receive(sent, patience)), "b");
}

TEST_P(Kit, AReplyHasTheIdentifiersThatTheRequestAsksFor) {
    kit::Message request;
    pad_into(request.descriptor.ReplyToQ, queue_name);
    request.descriptor.Report = MQRO_PASS_MSG_ID | MQRO_PASS_CORREL_ID;
    request.descriptor.Persistence = MQPER_PERSISTENT;
    request.descriptor.MsgId[0] = 1;
    request.descriptor.CorrelId[0] = 2;
    connection.reply(request, {});
    const MQMD got = work.get().value().descriptor;
    EXPECT_EQ(bytes(got.MsgId), bytes(request.descriptor.MsgId));
    EXPECT_EQ(bytes(got.CorrelId), bytes(request.descriptor.CorrelId));
    EXPECT_EQ(got.MsgType, MQMT_REPLY);
    EXPECT_EQ(got.Persistence, MQPER_PERSISTENT);
}

TEST_P(Kit, OfSeveralQueuesTheEarliestWithAMessageIsChosen) {
    const kit::Queue other{connection, define(), both_ways};
    other.put({"late"});
    work.put({"early"});
    EXPECT_EQ(kit::get_any({work, other}).value().message.body, "early");
    EXPECT_EQ(kit::get_any({work, other}).value().index, 1);
    EXPECT_FALSE(kit::get_any({work, other}));
    EXPECT_FALSE(kit::get_any({work, other, work}, 20ms));

    const kit::Queue stranger{kit::Connection{"QM1"}, queue_name, both_ways};
    EXPECT_THROW(static_cast<void>(kit::get_any({work, stranger})), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(kit::get_any({})), std::invalid_argument);
}

/// Acts on another thread, once a wait has most likely begun. A test holds either way.
std::jthread soon(auto action) {
    return std::jthread{[action] {
        std::this_thread::sleep_for(50ms);
        action();
    }};
}

TEST_P(Kit, AWaitOnSeveralQueuesTakesOneMessageAndNoMore) {
    const kit::Queue other{connection, define(), both_ways};
    const MQHOBJ others_end = app.open(other.name());
    for (const bool backs_out : {false, true}) {
        std::optional<kit::UnitOfWork> unit;
        if (backs_out) {
            unit.emplace(connection);
        }
        std::jthread sender = soon([&] {
            app.put(queue, "0", MQPMO_SYNCPOINT);
            app.put(others_end, "1", MQPMO_SYNCPOINT);
            app.commit();
        });
        const kit::Arrival arrival = kit::get_any({work, other}, kit::forever).value();
        sender.join();
        unit.reset();
        EXPECT_EQ(arrival.message.body, std::to_string(arrival.index));
        EXPECT_NE(arrival.message.token, kit::MessageToken{});
        const std::string left = app.drain(queue) + app.drain(others_end);
        EXPECT_EQ(left, backs_out ? "01" : std::to_string(1 - arrival.index));
    }
}

TEST_P(Kit, AWaitDeliversWhatAGetWould) {
    const kit::Queue other{connection, define("MAXMSGL(1024)"), both_ways};
    const MQHOBJ others_end = app.open(other.name());
    for (const std::size_t size : {0, 100'000}) {
        const std::jthread sender = soon([&] {
            MQMD latin = kit::text_descriptor();
            latin.CodedCharSetId = 819;
            latin.MsgFlags = MQMF_SEGMENTATION_ALLOWED;
            app.put(others_end, latin, std::string(size, '\xE9'));
        });
        const kit::Arrival arrival = kit::get_any({work, other}, patience).value();
        EXPECT_EQ(arrival.index, 1);
        EXPECT_EQ(arrival.message.body.size(), 2 * size);
    }
}

TEST_P(Kit, AWaitThatCannotGoOnThrowsAndLeavesTheConnectionUsable) {
    const kit::Queue other{connection, define(), both_ways};
    const std::jthread administrator =
        soon([&] { app.set(queue, MQIA_INHIBIT_GET, MQQA_GET_INHIBITED); });
    EXPECT_EQ(reason_from([&] { return kit::get_any({other, work}, patience); }),
              MQRC_GET_INHIBITED);
    other.put({"still here"});
    EXPECT_EQ(body_of(other.get()), "still here");
}

}  // namespace
}  // namespace quoin::mqi_test
