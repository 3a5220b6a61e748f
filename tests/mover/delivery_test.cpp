// Messages that cannot go where they should, who is let in, and the events that tell of it all.
#include <cstring>

#include "engine/authority/service.hpp"
#include "engine/queue_manager.hpp"
#include "message/pcf.hpp"
#include "message/transmission.hpp"
#include "tests/mover/pair.hpp"

namespace quoin::simulation {
namespace {

class Delivering : public Pair {
protected:
    static void add_dead_letter_queue(Node& node) {
        node.define("QLOCAL(DEAD)");
        node.define("QMGR() DEADQ(DEAD)");
    }

    /// Each as `2053 IN@B text`.
    Texts dead_letters(Node& node) {
        world.settle();
        Texts letters = node.drain("DEAD");
        for (std::string& letter : letters) {
            MQDLH header{};
            std::memcpy(&header, letter.data(), sizeof header);
            letter = std::to_string(header.Reason) + ' ' +
                     std::string{unpadded({header.DestQName, 48})} + '@' +
                     std::string{unpadded({header.DestQMgrName, 48})} + ' ' +
                     letter.substr(sizeof header, 8);
        }
        return letters;
    }

    /// Takes away everyone's authority on IN, and gives it to one user.
    static void reserve_queue_for(const std::string& user, Node& node) {
        using namespace security;
        const Profile queue{ObjectType::queue, "IN"};
        const std::vector<AuthorityRecord> records{
            {queue, {Entity::Type::group, std::string{everyone}}, {Authority::get}},
            {queue, {Entity::Type::principal, user}, meaning_of(Authority::all, queue.type)}};
        EXPECT_TRUE(node.queue_manager().authority().set(records));
    }

    static std::vector<std::int32_t> events(Node& node) {
        std::vector<std::int32_t> reasons;
        for (const std::string& event : node.drain("SYSTEM.ADMIN.CHANNEL.EVENT")) {
            reasons.push_back(message::pcf::decode(bytes_of(event)).value().header.reason);
        }
        return reasons;
    }
};

TEST_F(Delivering, AFullQueueIsTriedAgainAndThenTheMessageIsDeadLettered) {
    add_dead_letter_queue(b);
    b.define("QLOCAL(IN) MAXDEPTH(2)");
    b.define("RCVR(A.B) MRRTY(3) MRTMR(1000)");
    put({"1", "2", "3", "4"});
    start(a);
    EXPECT_EQ(state(b), State::paused);
    world.run_for(2s);
    EXPECT_TRUE(b.get("IN"));
    world.run_for(3999ms);
    EXPECT_EQ(dead_letters(b), Texts{});
    world.run_for(1ms);
    EXPECT_EQ(dead_letters(b), Texts{"2053 IN@B 4"});
    EXPECT_EQ(arrivals(), (Texts{"2", "3"}));
    EXPECT_EQ(world.network.calls.size(), 1);
}

TEST_F(Delivering, APausedReceiverOutlastsManyHeartbeatsAndCanBeStopped) {
    a.define("SDR(A.B) HBINT(2)");
    b.define("RCVR(A.B) HBINT(2) MRRTY(1) MRTMR(600000)");
    b.define("QLOCAL(IN) PUT(DISABLED)");
    put({"1"});
    start(a);
    world.run_for(5min);
    EXPECT_EQ(state(a), State::running);
    stop(b);
    EXPECT_EQ(state(b), State::stopped);
    b.define("QLOCAL(IN) PUT(ENABLED)");
    start(b);
    world.run_for(60s);
    EXPECT_EQ(arrivals(), Texts{"1"});
}

TEST_F(Delivering, FastMessagesGetPastOneThatEndsTheChannel) {
    a.define("QREMOTE(LOST) RNAME(NONE) RQMNAME(B)");
    a.put("LOST", "kept");
    const Texts fast(200, "fast");
    put(fast, fleeting);
    start(a);
    world.run_for(10min);
    EXPECT_EQ(arrivals(), fast);
    EXPECT_EQ(a.depth("B"), 1);
}

TEST_F(Delivering, StoppingAPausedReceiverLosesNoFastMessage) {
    add_dead_letter_queue(b);
    b.define("QLOCAL(SHUT) PUT(DISABLED)");
    a.define("QREMOTE(SHUT) RNAME(SHUT) RQMNAME(B)");
    a.put("SHUT", "waits", fleeting);
    const Texts fast(200, "fast");
    put(fast, fleeting);
    start(a);
    EXPECT_EQ(state(b), State::paused);
    stop(b);
    EXPECT_EQ(state(b), State::stopped);
    EXPECT_EQ(dead_letters(b), Texts{"2051 SHUT@B waits"});
    EXPECT_EQ(std::ssize(arrivals()) + a.depth("B"), std::ssize(fast));
}

TEST_F(Delivering, AFastMessageDoesNotWaitForRoomThatItsOwnBatchHolds) {
    b.define("QLOCAL(IN) MAXDEPTH(2)");
    b.define("RCVR(A.B) MRRTY(999999999)");
    put({"1", "2"});
    put({"fast"}, fleeting);
    start(a);
    Texts all;
    for (int looks = 0; looks < 3; ++looks) {
        std::ranges::move(arrivals(), std::back_inserter(all));
        world.run_for(1s);
    }
    EXPECT_EQ(all, (Texts{"fast", "1", "2"}));
}

TEST_F(Delivering, AnUnknownQueueIsNotTriedAgainAndEarnsAReport) {
    add_dead_letter_queue(b);
    a.define("QREMOTE(LOST) RNAME(NONE) RQMNAME(B)");
    message::Descriptor asking = persistent;
    asking.report = MQRO_EXCEPTION;
    asking.reply_queue = QueueName{"IN"};
    asking.reply_queue_manager = QueueManagerName{"B"};
    a.put("LOST", "lost", asking);
    start(a);
    EXPECT_EQ(dead_letters(b), Texts{"2085 NONE@B lost"});
    EXPECT_EQ(b.get("IN").value().descriptor.feedback, MQRC_UNKNOWN_OBJECT_NAME);
}

TEST_F(Delivering, WithoutADeadLetterQueueOnlyWhatMayBeDiscardedIs) {
    add_dead_letter_queue(b);
    b.define("RCVR(A.B) USEDLQ(NO)");
    a.define("QREMOTE(LOST) RNAME(NONE) RQMNAME(B)");
    put({"before"});
    a.put("LOST", "fast", fleeting);
    a.put("LOST", "unloved",
          {.report = MQRO_DISCARD_MSG, .persistence = message::Persistence::persistent});
    a.put("LOST", "kept");
    put({"after"});
    start(a);
    world.run_for(5min);
    EXPECT_EQ(arrivals(), Texts{"before"});
    EXPECT_EQ(state(a), State::retrying);
    EXPECT_THAT(last_error(a), HasSubstr("MQRC_UNKNOWN_OBJECT_NAME"));
    EXPECT_THAT(last_error(a), HasSubstr("USEDLQ(NO)"));
    b.define("RCVR(A.B) USEDLQ(YES)");
    world.run_for(60s);
    EXPECT_EQ(dead_letters(b), Texts{"2085 NONE@B kept"});
    EXPECT_EQ(arrivals(), Texts{"after"});
}

TEST_F(Delivering, AMessageIsNotDiscardedWhileItsReportHasNoWayBack) {
    a.define("QREMOTE(LOST) RNAME(NONE) RQMNAME(B)");
    message::Descriptor asking = persistent;
    asking.report = MQRO_EXCEPTION_WITH_FULL_DATA | MQRO_DISCARD_MSG;
    asking.reply_queue = QueueName{"RETURNS"};
    asking.reply_queue_manager = QueueManagerName{"B"};
    a.put("LOST", "payment", asking);
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("can reach neither"));
    EXPECT_EQ(a.depth("B"), 1);
    b.define("QLOCAL(RETURNS)");
    world.run_for(60s);
    EXPECT_EQ(b.drain("RETURNS"), Texts{"payment"});
}

TEST_F(Delivering, TheSendersReportsNeedTheAuthorityOfTheMessagesUser) {
    add_dead_letter_queue(a);
    a.define("SDR(A.B) MAXMSGL(500)");
    a.define("QLOCAL(IN)");
    reserve_queue_for("trusted", a);
    for (const std::string user : {"other", "trusted"}) {
        message::Descriptor asking = persistent;
        asking.report = MQRO_EXCEPTION_WITH_FULL_DATA | MQRO_DISCARD_MSG;
        asking.reply_queue = QueueName{"IN"};
        asking.identity.user = UserName{user};
        EXPECT_TRUE(a.try_put({.name = QueueName{"OUT"}}, user + std::string(99, ' '), asking,
                              MQPMO_SET_ALL_CONTEXT));
    }
    start(a);
    EXPECT_EQ(dead_letters(a), Texts{"2035 IN@A other   "});
    EXPECT_THAT(a.drain("IN"), testing::ElementsAre(HasSubstr("trusted")));
}

TEST_F(Delivering, AHandWrittenHeaderCannotNameAnotherUser) {
    message::Descriptor inner = persistent;
    inner.identity.user = UserName{"mqm"};
    Bytes header;
    message::encode_headers({QueueName{"IN"}, QueueManagerName{"B"}, inner}, header);
    message::Descriptor outer = persistent;
    outer.format = message::Format{MQFMT_XMIT_Q_HEADER};
    outer.identity.user = UserName{"nobody"};
    EXPECT_TRUE(a.try_put({.name = QueueName{"B"}}, text_of(header), outer, MQPMO_SET_ALL_CONTEXT));
    start(a);
    EXPECT_EQ(b.get("IN").value().descriptor.identity.user.view(), "nobody");
}

TEST_F(Delivering, ConvertLeavesSegmentsAsTheyAre) {
    a.define("SDR(A.B) CONVERT(YES)");
    a.define("QLOCAL(B) MAXMSGL(596)");
    message::Descriptor text = persistent;
    text.format = message::Format{MQFMT_STRING};
    text.ccsid = 819;
    text.group.flags = MQMF_SEGMENTATION_ALLOWED;
    put({std::string(192, '\xE9')}, text);
    start(a);
    EXPECT_EQ(arrivals(), Texts(2, std::string(96, '\xE9')));
}

TEST_F(Delivering, TheSenderKeepsOrDeadLettersWhatIsTooLong) {
    b.define("RCVR(A.B) MAXMSGL(1000)");
    const std::string longest(1000 - 428, 'x');
    put({longest, longest + 'x', "after"});
    start(a);
    EXPECT_EQ(arrivals(), Texts{longest});
    EXPECT_THAT(last_error(a), HasSubstr("MQRC_MSG_TOO_BIG_FOR_CHANNEL"));
    EXPECT_EQ(a.depth("B"), 2);
    add_dead_letter_queue(a);
    world.run_for(60s);
    EXPECT_EQ(dead_letters(a), Texts{"2218 IN@B xxxxxxxx"});
    EXPECT_EQ(arrivals(), Texts{"after"});
}

TEST_F(Delivering, ADeadLetterAtTheSenderSharesTheFateOfItsBatch) {
    add_dead_letter_queue(a);
    b.define("RCVR(A.B) MAXMSGL(1000)");
    put({std::string(1000, 'x'), "after"});
    EXPECT_TRUE(a.channels().start(a_to_b));
    world.run_until([&] { return is_in_doubt(); });
    world.network.stall("A", "B");
    EXPECT_EQ(dead_letters(a), Texts{});
    a.restart();
    EXPECT_EQ(dead_letters(a), Texts{"2218 IN@B xxxxxxxx"});
    EXPECT_EQ(arrivals(), Texts{"after"});
}

TEST_F(Delivering, AMessageWithoutItsHeaderIsDeadLettered) {
    add_dead_letter_queue(a);
    a.define("QLOCAL(B) USAGE(NORMAL)");
    a.put("B", "bare");
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("AMQ9531E"));
    a.define("QLOCAL(B) USAGE(XMITQ)");
    world.run_for(60s);
    EXPECT_EQ(dead_letters(a), Texts{"271 B@A bare"});
}

TEST_F(Delivering, ConvertUsesThePartnersCodePage) {
    add_dead_letter_queue(a);
    a.define("SDR(A.B) CONVERT(YES)");
    b.define("QMGR() CCSID(819)");
    message::Descriptor text = persistent;
    text.format = message::Format{MQFMT_STRING};
    put({"é", std::string(40'000, 'x') + "é"}, text);
    text.format = message::Format{"OWN"};
    put({"own"}, text);
    start(a);
    EXPECT_EQ(arrivals(), (Texts{"\xE9", std::string(40'000, 'x') + "\xE9"}));
    EXPECT_EQ(dead_letters(a), Texts{"2110 IN@B own"});
}

TEST_F(Delivering, ChannelRulesBlockAPartnerOrChooseItsUser) {
    b.define("CHLAUTH(A.B) TYPE(ADDRESSMAP) ADDRESS(192.0.2.*) USERSRC(NOACCESS)");
    start(a);
    EXPECT_THAT(last_error(a), HasSubstr("AMQ9777E"));
    EXPECT_THAT(last_error(a), Not(HasSubstr("ADDRESSMAP")));
    EXPECT_THAT(last_error(b), HasSubstr("ADDRESSMAP"));
    b.define("CHLAUTH(A.B) TYPE(QMGRMAP) QMNAME(A) MCAUSER(mapped)");
    world.run_for(60s);
    EXPECT_EQ(state(b), State::running);
    EXPECT_EQ(b.status("A.B").user, "mapped");
}

TEST_F(Delivering, ThePutNeedsTheAuthorityOfTheChannelsUser) {
    add_dead_letter_queue(b);
    reserve_queue_for("trusted", b);
    for (const std::string user : {"other", "trusted"}) {
        b.define("RCVR(A.B) MCAUSER(" + user + ")");
        put({user});
        start(a);
        stop(a);
    }
    EXPECT_EQ(dead_letters(b), Texts{"2035 IN@B other"});
    EXPECT_EQ(arrivals(), Texts{"trusted"});
}

TEST_F(Delivering, ContextAuthorityNeedsThatOfTheMessagesUser) {
    add_dead_letter_queue(b);
    reserve_queue_for("trusted", b);
    b.define("RCVR(A.B) PUTAUT(CTX)");
    for (const char* user : {"other", "trusted"}) {
        message::Descriptor descriptor = persistent;
        descriptor.identity.user = UserName{user};
        EXPECT_TRUE(a.try_put({.name = QueueName{"OUT"}}, user, descriptor, MQPMO_SET_ALL_CONTEXT));
    }
    start(a);
    EXPECT_EQ(dead_letters(b), Texts{"2035 IN@B other"});
    EXPECT_EQ(arrivals(), Texts{"trusted"});
}

TEST_F(Delivering, EachEndChecksTheOthersCipherAndName) {
    b.define("RCVR(A.B) SSLCIPH(TLS_AES_256_GCM_SHA384) SSLPEER(CN=X)");
    EXPECT_THAT(ping(), HasSubstr("SSLCIPH"));
    a.define("SDR(A.B) SSLCIPH(TLS_AES_256_GCM_SHA384) SSLPEER(CN=Y)");
    EXPECT_THAT(ping(), HasSubstr("CN=Y"));
    a.define("SDR(A.B) SSLPEER(CN=B)");
    EXPECT_THAT(ping(), HasSubstr("AMQ9636E"));
    b.define("RCVR(A.B) SSLPEER(CN=A)");
    EXPECT_EQ(ping(), "");
}

TEST_F(Delivering, EventsTellOfStartsAndEnds) {
    a.define("QMGR() CHLEV(ENABLED)");
    b.define("QMGR() CHLEV(EXCEPTION)");
    start(a);
    stop(a);
    EXPECT_THAT(events(a), testing::ElementsAre(MQRC_CHANNEL_STARTED, MQRC_CHANNEL_STOPPED_BY_USER,
                                                MQRC_CHANNEL_STOPPED));
    EXPECT_THAT(events(b), testing::IsEmpty());
    start(a);
    a.kill();
    world.settle();
    EXPECT_THAT(events(b), testing::ElementsAre(MQRC_CHANNEL_STOPPED));
}

}  // namespace
}  // namespace quoin::simulation
