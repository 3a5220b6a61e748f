// The server's state machine, over a real engine and a simulated clock.
#include <gmock/gmock.h>

#include <cmqcfc.h>
#include <cmqxc.h>

#include "channel/interleaver.hpp"
#include "channel/socket_link.hpp"
#include "tests/channel/links.hpp"
#include "wire/pushing.hpp"

namespace quoin::channel::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

TEST_F(Links, AnOfferIsChangedUntilBothEndsCanMeetIt) {
    wire::InitialData offer = client.offer;
    offer.level = 99;
    offer.capabilities |= 0x80'00;  // Tracing routes.
    offer.segment_limit = offer.message_limit = offer.conversations = 999'999'999;
    offer.heartbeat_seconds = 1;
    offer.message_compression[0] = MQCOMPRESS_ZLIBFAST;
    client.flow(SegmentType::initial_data, offer);
    const Received first = answer_to(client);
    auto terms = first.reader().read<wire::InitialData>();
    EXPECT_TRUE(first.header.has(wire::flag::error));
    EXPECT_EQ(std::tie(terms.level, terms.segment_limit, terms.message_limit,
                       terms.heartbeat_seconds, terms.conversations),
              std::tuple(17, 32748, 4'194'304, 300, 10));
    EXPECT_EQ(std::tie(terms.refused, terms.objections), std::tuple(0x80'00, 0x02'9C));
    EXPECT_EQ(terms.queue_manager.view(), "QM1");

    client.flow(SegmentType::initial_data, terms);
    EXPECT_EQ(answer_to(client).header.flags, 0);
}

TEST_F(Links, AClientThatCannotGetSynchronouslyDoesNotShare) {
    client.offer.capabilities = wire::capability::mqi_calls;
    client.flow(SegmentType::initial_data, client.offer);
    EXPECT_EQ(answer_to(client).reader().read<wire::InitialData>().conversations, 0);
}

TEST_F(Links, ABigEndianClientIsUnderstood) {
    client.order = wire::ByteOrder::big;
    EXPECT_EQ(put(client, connect_and_open(client), 70'000), Reason::none);
    EXPECT_EQ(depth(), 1);
}

TEST_F(Links, ALocalPeerIsWhoTheKernelSaysWhateverItClaims) {
    Client local{service, {Peer::Kind::local, "alice", "pid 1"}};
    local.offer = {.capabilities = wire::capability::mqi_calls};
    const std::int32_t handle = connect_and_open(local);
    local.flow(SegmentType::user_data, wire::UserData{UserName{"root"}, ShortText<64>{"root"}});
    local.call(SegmentType::put, handle, wire::PutCall{});
    const Received answer = answer_to(local);
    wire::Reader reader = answer.reader();
    reader.read<wire::CallHeader>();
    EXPECT_EQ(reader.read<wire::PutCall>().descriptor.fields.identity.user.view(), "alice");
}

TEST_F(Links, EachBreachOfTheProtocolEndsTheSocketAndSaysWhy) {
    const auto expect_end = [&](const char* cause, auto breach) {
        Client peer{service};
        const std::int32_t handle = connect_and_open(peer);
        breach(peer, handle);
        EXPECT_TRUE(peer.closed) << cause;
        EXPECT_EQ(peer.received.back().header.type, SegmentType::status);
        EXPECT_THAT(log(), HasSubstr(cause));
        EXPECT_EQ(manager.connection_count(), 0);
    };
    expect_end("after they had been agreed",
               [](Client& peer, int) { peer.flow(SegmentType::initial_data, peer.offer); });
    expect_end("before MQGET had been answered", [](Client& peer, int handle) {
        peer.call(SegmentType::get, handle, get_call(MQGMO_WAIT));
        peer.call(SegmentType::commit, 0, wire::Nothing{});
    });
    expect_end("MQPUT is malformed", [](Client& peer, int handle) {
        peer.call(SegmentType::put, handle, wire::PutCall{.length = 100}, Bytes(50));
    });
    expect_end("conversation 9 has not been started", [](Client& peer, int) {
        peer.conversation = 9;
        peer.call(SegmentType::commit, 0, wire::Nothing{});
    });
    expect_end("MQCMIT arrived on a conversation that is not connected", [](Client& peer, int) {
        peer.start_conversation(3);
        peer.call(SegmentType::commit, 0, wire::Nothing{});
    });
    expect_end("more conversations than the 10 agreed", [](Client& peer, int) {
        for (std::uint32_t id = 2; id <= 11; ++id) {
            peer.start_conversation(id);
        }
    });
    expect_end("segment type 0xc1 is not supported", [](Client& peer, int) {
        peer.call(SegmentType::administration, 0, wire::AdministrationCall{});
    });
    EXPECT_EQ(depth(), 0);
}

TEST_F(Links, APeersTextCannotForgeALineOfTheLog) {
    connect(client, "a\nb\x1B[2J");
    client.call(SegmentType::open, 0, wire::OpenCall{{.name = QueueName{"x\r\ny"}}, MQOO_OUTPUT});
    EXPECT_EQ(answer_to(client).call().reason, Reason::unknown_object_name);
    const std::string& line = rig.diagnostics.lines.back();
    EXPECT_THAT(line, HasSubstr(R"(MQOPEN refused with 2085 (MQRC_UNKNOWN_OBJECT_NAME) for )"
                                R"(application 'a\x0Ab\x1B[2J')"));
    EXPECT_EQ(line.find_first_of("\r\n\x1B"), std::string::npos);
}

TEST_F(Links, AnEmptyQueueIsNotLogged) {
    const std::int32_t handle = connect_and_open(client);
    rig.diagnostics.lines.clear();
    client.call(SegmentType::get, handle, get_call(MQGMO_NO_WAIT));
    EXPECT_EQ(answer_to(client).call().reason, Reason::no_msg_available);
    EXPECT_THAT(rig.diagnostics.lines, ::testing::IsEmpty());
}

TEST_F(Links, WhatOneConversationBacksOutIsNotLostToAnotherOnTheSameDeadSocket) {
    const std::int32_t first = connect_and_open(client);
    put(client, first, 10);
    client.call(SegmentType::get, first, get_call(MQGMO_SYNCPOINT));
    answer_to(client);
    for (const std::uint32_t id : {0, 3}) {
        client.start_conversation(id);
        client.call(SegmentType::get, connect_and_open(client), get_call(MQGMO_WAIT));
    }
    client.link.reset();
    rig.runtime.run_until_idle();
    EXPECT_EQ(depth(), 1);
}

TEST_F(Links, CallsThatFollowAnAsynchronousPutWaitUntilItIsDurable) {
    const std::int32_t handle = connect_and_open(client);
    const wire::PutCall put{
        .descriptor = {.fields = {.persistence = message::Persistence::persistent}},
        .options = {.options = MQPMO_ASYNC_RESPONSE}};
    Bytes calls;
    for (const Bytes& call :
         {client.encode_call(SegmentType::put, handle, put),
          client.encode_call(SegmentType::put, 999, put),
          client.encode_call(SegmentType::put, handle, put),
          client.encode_call(SegmentType::statistics, 0, wire::StatisticsCall{})}) {
        calls.insert(calls.end(), call.begin(), call.end());
    }
    client.link->receive(calls);
    EXPECT_TRUE(client.paused && client.received.empty());

    const Received answer = answer_to(client);
    EXPECT_FALSE(client.paused);
    wire::Reader reader = answer.reader();
    reader.read<wire::CallHeader>();
    const wire::PutTally tally = reader.read<wire::StatisticsCall>().tally;
    EXPECT_EQ(std::tie(tally.successes, tally.failures, tally.reason),
              std::tuple(2, 1, Reason::hobj_error));
    EXPECT_EQ(depth(), 2);
}

TEST_F(Links, NoCallIsServedOnceTheEndHasBeenAskedFor) {
    const std::int32_t handle = connect_and_open(client);
    client.link->end_for_tls_refresh();
    client.call(SegmentType::put, handle, wire::PutCall{});
    EXPECT_TRUE(client.closed);
    EXPECT_EQ(depth(), 0);
}

using Code = wire::Notification::Code;

void notify(Client& peer, Code code, std::int32_t value, std::uint8_t flags = wire::flag::whole) {
    wire::SegmentHeader header = peer.header(SegmentType::notification);
    header.flags = flags;
    peer.link->receive(peer.encode_flow(header, wire::Notification{.code = code, .value = value}));
}

void request_message(Client& peer, std::int32_t handle, std::int32_t options) {
    peer.flow(SegmentType::request_messages,
              wire::MessageRequest{.handle = handle, .options = options});
}

TEST_F(Links, AGoAheadThatCrossedAMessageBringsNoSecond) {
    const std::int32_t handle = connect_and_open(client);
    put(client, handle, 1);
    put(client, handle, 1);
    notify(client, Code::connection_state, wire::Notification::started);
    for (int round = 0; round < 2; ++round) {
        request_message(client, handle, MQGMO_SYNCPOINT);
        notify(client, Code::go_ahead, 0);
        rig.runtime.run_until_idle();
        EXPECT_EQ(depth(), 1);
    }
    notify(client, Code::go_ahead, 1);
    rig.runtime.run_until_idle();
    EXPECT_EQ(depth(), 0);
    EXPECT_EQ(client.received.size(), 2);
}

TEST_F(Links, AReceiversRequestThatCrossedAMessageBringsNoSecond) {
    const std::int32_t handle = connect_and_open(client);
    put(client, handle, 1);
    put(client, handle, 1);
    for (const std::uint32_t received : {0U, 0U, 1U}) {
        client.flow(SegmentType::request_messages,
                    wire::MessageRequest{.handle = handle,
                                         .options = MQGMO_SYNCPOINT,
                                         .flags = wire::MessageRequest::is_synchronous,
                                         .received = received});
        rig.runtime.run_until_idle();
        EXPECT_EQ(depth(), 1 - static_cast<std::int32_t>(received));
    }
}

TEST_F(Links, ReadAheadCountsWhatIsInFlightAndHasALimitOfItsOwn) {
    const std::int32_t handle = connect_and_open(client);
    for (int count = 0; count < 40; ++count) {
        put(client, handle, 10'000);
    }
    const auto left_after = [&](std::int32_t room, std::uint32_t received) {
        client.flow(SegmentType::request_messages,
                    wire::MessageRequest{.handle = handle,
                                         .room = room,
                                         .status = wire::MessageRequest::reads_ahead,
                                         .flags = wire::MessageRequest::is_synchronous,
                                         .received = received});
        rig.runtime.run_until_idle();
        return depth();
    };
    EXPECT_EQ(left_after(30'000, 0), 37);
    EXPECT_EQ(left_after(30'000, 0), 37);
    EXPECT_EQ(left_after(30'000, 1), 36);
    EXPECT_EQ(left_after(INT32_MIN, 1), 36);
    EXPECT_EQ(left_after(INT32_MAX, 4), 10);
}

TEST_F(Links, AStopIsAnsweredAfterAMessageThatWasWaitingForTheDisk) {
    const std::int32_t handle = connect_and_open(client);
    client.call(
        SegmentType::put, handle,
        wire::PutCall{.descriptor = {.fields = {.persistence = message::Persistence::persistent}}});
    answer_to(client);
    request_message(client, handle, MQGMO_NO_SYNCPOINT);
    notify(client, Code::connection_state, wire::Notification::started);
    notify(client, Code::connection_state, wire::Notification::stopped,
           wire::flag::whole | wire::flag::confirm);
    EXPECT_TRUE(client.paused && client.received.empty());
    rig.runtime.run_until_idle();
    ASSERT_EQ(client.received.size(), 2);
    EXPECT_EQ(client.received[0].header.type, SegmentType::pushed_message);
    EXPECT_EQ(client.received[1].header.type, SegmentType::notification);
}

TEST_F(Links, WhatALostSocketBacksOutIsNotPushedToItsOtherConversations) {
    const std::int32_t first = connect_and_open(client);
    put(client, first, 1);
    client.call(SegmentType::get, first, get_call(MQGMO_SYNCPOINT));
    client.start_conversation(3);
    request_message(client, connect_and_open(client), MQGMO_NO_SYNCPOINT);
    notify(client, Code::connection_state, wire::Notification::started);
    client.link.reset();
    rig.runtime.run_until_idle();
    EXPECT_EQ(depth(), 1);
}

TEST_F(Links, AUnitOfWorkThatLacksAnAsynchronousPutIsNeverCommitted) {
    const std::int32_t handle = connect_and_open(client);
    const wire::PutCall put{.options = {.options = MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT}};
    for (const SegmentType ending : {SegmentType::commit, SegmentType::disconnect}) {
        client.call(SegmentType::put, handle, put);
        client.call(SegmentType::put, 999, put);
        client.call(ending, 0, wire::Nothing{});
        EXPECT_EQ(answer_to(client).call().reason, Reason::backed_out);
        EXPECT_EQ(depth(), 0);
    }
}

TEST_F(Links, APeerThatDoesNotReadIsNotServedUntilItDoes) {
    const std::int32_t handle = connect_and_open(client);
    put(client, handle, 200'000);
    const Bytes browse = client.encode_call(SegmentType::get, handle, get_call(MQGMO_BROWSE_FIRST));
    Bytes many;
    for (int count = 0; count < 20; ++count) {
        many.insert(many.end(), browse.begin(), browse.end());
    }
    client.is_reading = false;
    client.link->receive(many);
    int pauses = 0;
    for (; client.paused; ++pauses) {
        EXPECT_LT(client.unread, backlog_limit + 201'000);
        client.read_backlog();
    }
    EXPECT_EQ(pauses, 10);
    EXPECT_EQ(std::ranges::count_if(client.received,
                                    [](auto& each) { return each.header.has(wire::flag::last); }),
              20);
}

TEST_F(Links, PartialCallsOnManyConversationsShareOneAllowance) {
    auto channel = *manager.describe(objects::Family::channel, "SYSTEM.DEF.SVRCONN");
    channel.set(MQIACH_SHARING_CONVERSATIONS, 100);
    ASSERT_TRUE(manager.define(channel, {engine::DefineMode::alter}));
    client.offer.conversations = 100;
    const Bytes data(4'000'000);
    Bytes ending;
    std::int32_t handle = connect_and_open(client);
    for (std::uint32_t id = 2; id <= 20; ++id) {
        client.start_conversation(id);
        handle = connect_and_open(client);
        const Bytes call =
            client.encode_call(SegmentType::put, handle, wire::PutCall{.length = 4'000'000}, data);
        const auto last =
            call.end() - static_cast<std::ptrdiff_t>(call.size() % wire::largest_segment);
        client.link->receive({call.begin(), last});
        ending.assign(last, call.end());
    }
    client.link->receive(ending);
    EXPECT_EQ(answer_to(client).call().reason, Reason::storage_not_available);

    pass(4s);
    EXPECT_EQ(put(client, handle, data.size()), Reason::storage_not_available);
    pass(1s);
    EXPECT_EQ(put(client, handle, data.size()), Reason::none) << "stalled calls give way";

    for (std::uint32_t id = 2; id < 20; ++id) {
        client.flow(SegmentType::socket_action,
                    wire::SocketAction{id, wire::SocketAction::Kind::end});
    }
    EXPECT_EQ(put(client, handle, data.size()), Reason::none);
    EXPECT_EQ(put(client, handle, 2 * data.size()), Reason::data_length_error);
}

TEST_F(Links, ASocketWithNoApplicationIsEndedHoweverMuchItTalks) {
    client.flow(SegmentType::initial_data, client.offer);
    for (int second = 0; second < 10; ++second) {
        EXPECT_FALSE(client.closed);
        client.flow(SegmentType::heartbeat, wire::Nothing{});
        pass(1s);
    }
    EXPECT_TRUE(client.closed);
    EXPECT_THAT(log(), HasSubstr("no application connected within 10 seconds"));
}

TEST(Watchdog, ALoginKeepsASocketOnlyUntilItIsRefused) {
    const SteadyTime start;
    Watchdog watchdog{start};
    watchdog.set_heartbeat(300s);
    while (watchdog.deadline() < start + 60s) {
        ASSERT_EQ(watchdog.check(watchdog.deadline(), {.has_login = true}), Watchdog::Action::none);
    }
    EXPECT_TRUE(watchdog.is_overdue());
    EXPECT_EQ(watchdog.deadline(), start + 60s);
    EXPECT_EQ(watchdog.check(watchdog.deadline(), {}), Watchdog::Action::none)
        << "the verdict may have been sent only just now";
    EXPECT_EQ(watchdog.deadline(), start + 61s);
    EXPECT_EQ(watchdog.check(watchdog.deadline(), {}), Watchdog::Action::end_unconnected);
}

TEST(Watchdog, AHeartbeatComesOneIntervalAfterALargeReplyWasRead) {
    const SteadyTime start;
    Watchdog watchdog{start};
    watchdog.set_heartbeat(300s);
    Watchdog::Situation situation{.has_application = true, .is_listening = true, .backlog = 9};
    watchdog.check(start + 1s, situation);
    watchdog.hear(start + 2s);
    situation.backlog = 0;
    EXPECT_EQ(watchdog.check(watchdog.deadline(), situation), Watchdog::Action::none);
    EXPECT_EQ(watchdog.deadline(), start + 302s);
    EXPECT_EQ(watchdog.check(watchdog.deadline(), situation), Watchdog::Action::send_heartbeat);
}

TEST_F(Links, AClientIsKeptForAsLongAsItAnswersHeartbeats) {
    connect(client);
    for (int beat = 0; beat < 3; ++beat) {
        pass(300s);
        const Received heartbeat = answer_to(client);
        EXPECT_EQ(heartbeat.header.type, SegmentType::heartbeat);
        EXPECT_TRUE(heartbeat.header.has(wire::flag::confirm));
        client.flow(SegmentType::heartbeat, wire::Nothing{});
    }
    pass(359s);
    EXPECT_FALSE(client.closed);
    pass(1s);
    EXPECT_TRUE(client.closed);
    EXPECT_EQ(manager.connection_count(), 0);
}

TEST_F(Links, AClientWithItsOwnSocketOwesNothingBetweenCalls) {
    client.offer.conversations = 0;
    const std::int32_t handle = connect_and_open(client);
    pass(2000s);
    EXPECT_TRUE(client.received.empty());
    client.call(SegmentType::get, handle, get_call(MQGMO_WAIT));
    pass(360s);
    EXPECT_TRUE(client.closed);
}

TEST_F(Links, ASlowReaderIsKeptAndOneThatHasStoppedIsNot) {
    const std::int32_t handle = connect_and_open(client);
    put(client, handle, 500'000);
    client.is_reading = false;
    client.call(SegmentType::get, handle, get_call(MQGMO_SYNCPOINT));
    for (int step = 0; step < 20; ++step) {
        client.unread -= 1000;
        pass(100s);
    }
    EXPECT_FALSE(client.closed);
    pass(700s);
    EXPECT_TRUE(client.closed);
    EXPECT_EQ(depth(), 1);
}

TEST_F(Links, ACommandMayOutliveItsClientAndOnlyALocalOneMayStop) {
    using Verb = wire::AdministrationCall::Verb;
    client.offer.product = wire::this_product;
    connect(client);
    client.call(SegmentType::administration, 0, wire::AdministrationCall{Verb::stop});
    ASSERT_EQ(client.received.size(), 2);
    EXPECT_THAT(client.received[0].reader().read<wire::Explanation>().text,
                HasSubstr("only a local"));
    EXPECT_EQ(client.received[1].call().reason, Reason::not_authorized);
    EXPECT_FALSE(administration.stopped);

    client.call(SegmentType::administration, 0, wire::AdministrationCall{Verb::run_command, 0, 4},
                bytes_of("PING"));
    EXPECT_EQ(administration.command, "PING");
    client.link.reset();
    administration.finish({});
    EXPECT_EQ(client.received.size(), 2);
}

TEST_F(Links, ACommandMayHaveAMebibyte) {
    client.offer.product = wire::this_product;
    connect(client);
    const auto run = [&](std::uint32_t length) {
        client.call(
            SegmentType::administration, 0,
            wire::AdministrationCall{wire::AdministrationCall::Verb::run_command, 0, length},
            Bytes(length));
        rig.runtime.run_until_idle();
    };
    run(1'048'576);
    ASSERT_EQ(administration.command.size(), 1'048'576);
    administration.finish({});
    rig.runtime.run_until_idle();
    EXPECT_FALSE(client.closed);
    run(1'048'577);
    EXPECT_EQ(administration.command.size(), 1'048'576);
    EXPECT_TRUE(client.closed);
}

TEST_F(Links, APacedSocketSendsALongReplyOneTurnAtATime) {
    client.offer.conversations = 0;
    Interleaver paced{client};
    int requests = 0;
    paced.pace([&] { ++requests; });
    const Bytes reply = client.encode_call(SegmentType::get, 1, wire::GetCall{}, Bytes(600'000));
    paced.send(std::array{Piece{reply}});
    for (int turn = 1; turn <= 3; ++turn) {
        EXPECT_EQ(std::tuple(requests, client.received.size()), std::tuple(turn, 5 * turn));
        paced.refill();
    }
    EXPECT_EQ(std::tuple(requests, client.received.size(), paced.backlog()), std::tuple(3, 19, 0));
}

}  // namespace
}  // namespace quoin::channel::testing
