// Clients that reconnect, the queue manager's end, and long replies on a shared socket.
#include "channel/socket_link.hpp"
#include "tests/channel/links.hpp"

namespace quoin::channel::testing {
namespace {

using Kind = wire::SocketAction::Kind;

class Partings : public Links {
protected:
    /// Returns the identifier that the client is given.
    ConnectionId join(Client& peer, const ConnectionId& previous = {},
                      std::string_view application = "test") {
        peer.flow(SegmentType::initial_data, peer.offer);
        peer.received.clear();
        wire::ConnectCall call{.application = ApplicationName{application},
                               .options = MQCNO_RECONNECT,
                               .extras = wire::ConnectExtras{}};
        call.extras->previous = decltype(call.extras->previous)::from(previous.bytes);
        peer.call(SegmentType::connect, 0, call);
        const Received answer = answer_to(peer);
        wire::Reader reader = answer.reader();
        EXPECT_EQ(reader.read<wire::CallHeader>().reason, Reason::none);
        return reader.read<wire::ConnectCall>().extras.value_or(wire::ConnectExtras{}).connection;
    }

    std::int32_t open(Client& peer) {
        peer.call(SegmentType::open, 0,
                  wire::OpenCall{{.name = queue_name}, MQOO_INPUT_SHARED | MQOO_OUTPUT});
        return answer_to(peer).call().handle;
    }

    void quiesce(Afterwards afterwards) {
        service.expect_end(afterwards);
        service.announce_quiescing();
        manager.quiesce();
        service.dismiss_those_at_rest();
    }

    static void expect_dismissal(const Received& received, std::int32_t parameter) {
        ASSERT_EQ(received.header.type, SegmentType::socket_action);
        const auto action = received.reader().read<wire::SocketAction>();
        EXPECT_EQ(std::tie(action.kind, action.parameter), std::tuple(Kind::dismiss, parameter));
    }
};

TEST_F(Partings, OnlyTheSameApplicationEndsAConnectionAndOnlyTheOneThatItQuotes) {
    Client neighbour{service};
    join(neighbour);
    const ConnectionId first = join(client);

    Client stranger{service};
    join(stranger, first, "another");
    EXPECT_FALSE(client.closed);

    Client returned{service};
    join(returned, first);
    EXPECT_TRUE(client.closed);
    EXPECT_FALSE(neighbour.closed || stranger.closed);
    EXPECT_EQ(manager.connection_count(), 3);
}

TEST_F(Partings, OurLibraryIsInvitedBackInPlaceOfAnAnswerAboutTheEnd) {
    client.offer.product = wire::this_product;
    join(client);
    client.call(SegmentType::get, open(client), get_call(MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING));
    quiesce(Afterwards::reconnect);
    rig.runtime.run_until_idle();
    service.dismiss_those_at_rest();
    ASSERT_EQ(client.received.size(), 1);
    expect_dismissal(client.received[0], 1);
    EXPECT_TRUE(client.closed);
    EXPECT_EQ(manager.connection_count(), 0);
}

TEST_F(Partings, IbmsClientIsDismissedOnlyOnceItHasHadTimeToTakeItsAnswer) {
    join(client);
    client.call(
        SegmentType::put, open(client),
        wire::PutCall{.descriptor = {.fields = {.persistence = message::Persistence::persistent}}});
    quiesce(Afterwards::reconnect);
    rig.runtime.run_until_idle();
    service.dismiss_those_at_rest();
    ASSERT_EQ(client.received.size(), 1);
    pass(std::chrono::seconds{1});
    service.dismiss_those_at_rest();
    ASSERT_EQ(client.received.size(), 2);
    EXPECT_EQ(client.received[0].header.type, wire::reply_to(SegmentType::put));
    expect_dismissal(client.received[1], 1);
}

TEST_F(Partings, TheEndWaitsForAClientThatIsToStayAwayToHear) {
    join(client);
    pass(std::chrono::seconds{1});
    quiesce(Afterwards::stay_away);
    expect_dismissal(client.received.back(), 0);
    EXPECT_TRUE(service.awaits_a_departure());
    client.link.reset();
    EXPECT_FALSE(service.awaits_a_departure());
}

class Turns : public Links {
protected:
    static constexpr std::size_t long_size = 900'001;

    /// The conversations whose replies have ended, in that order.
    std::vector<std::uint32_t> finished() {
        std::vector<std::uint32_t> conversations;
        for (const Received& each : client.received) {
            if (each.header.has(wire::flag::last)) {
                conversations.push_back(each.header.conversation);
            }
        }
        return conversations;
    }

    void read_everything() {
        while (client.unread > 0) {
            client.read_backlog();
        }
    }
};

TEST_F(Turns, AShortReplyOvertakesAnotherConversationsLongOneButNotItsOwn) {
    const std::int32_t handle = connect_and_open(client);
    put(client, handle, long_size);
    client.start_conversation(3);
    connect(client);

    client.is_reading = false;
    client.conversation = 1;
    client.call(SegmentType::get, handle, get_call(MQGMO_BROWSE_FIRST));
    client.call(SegmentType::commit, 0, wire::Nothing{});
    client.conversation = 3;
    client.call(SegmentType::commit, 0, wire::Nothing{});
    EXPECT_THAT(finished(), ::testing::ElementsAre(3));

    read_everything();
    EXPECT_THAT(finished(), ::testing::ElementsAre(3, 1, 1));
    EXPECT_EQ(client.received.back().header.type, wire::reply_to(SegmentType::commit));
}

TEST_F(Turns, APeerThatDoesNotReadCannotPileUpLongReplies) {
    const std::int32_t handle = connect_and_open(client);
    put(client, handle, long_size);
    client.is_reading = false;
    client.call(SegmentType::get, handle, get_call(MQGMO_BROWSE_FIRST));
    EXPECT_FALSE(client.paused);
    client.call(SegmentType::get, handle, get_call(MQGMO_BROWSE_FIRST));
    EXPECT_TRUE(client.paused);
    read_everything();
    EXPECT_FALSE(client.paused);
    EXPECT_EQ(finished().size(), 2);
}

}  // namespace
}  // namespace quoin::channel::testing
