// The bounds on a socket's memory and time, at the last value that is taken and the first that is
// not.
#include <deque>

#include <gmock/gmock.h>

#include <cmqcfc.h>

#include "tests/channel/links.hpp"
#include "wire/pushing.hpp"

namespace quoin::channel::testing {
namespace {

using namespace std::chrono_literals;

void send_all_but_the_last_segment(Client& client, std::int32_t handle, const Bytes& data) {
    const wire::PutCall fields{.length = static_cast<std::uint32_t>(data.size())};
    const Bytes call = client.encode_call(SegmentType::put, handle, fields, data);
    client.link->receive(ByteView{call}.first(call.size() - (call.size() % wire::largest_segment)));
}

TEST_F(Links, PartialCallsOnASocketMayHold64MebibytesAndTheLargestMessage) {
    auto channel = *manager.describe(objects::Family::channel, "SYSTEM.DEF.SVRCONN");
    channel.set(MQIACH_SHARING_CONVERSATIONS, 100);
    ASSERT_TRUE(manager.define(channel, {engine::DefineMode::alter}));
    client.offer.conversations = 100;
    const Bytes data(4'000'000);
    std::int32_t handle = connect_and_open(client);
    for (std::uint32_t id = 2; id <= 18; ++id) {
        send_all_but_the_last_segment(client, handle, data);
        client.start_conversation(id);
        handle = connect_and_open(client);
    }
    // The 17 calls have fields as well as data, which take less than 1,000 bytes each.
    constexpr std::size_t left = (68 << 20) - (17 * 4'000'000);
    EXPECT_EQ(put(client, handle, left - 18'000), Reason::none);
    EXPECT_EQ(put(client, handle, left), Reason::storage_not_available);
}

TEST_F(Links, PartialCallsOnAllSocketsMayHold1088Mebibytes) {
    constexpr std::size_t calls = 285;
    const Bytes data(4'000'000);
    std::deque<Client> peers;
    while (peers.size() < calls) {
        Client& peer = peers.emplace_back(service);
        send_all_but_the_last_segment(peer, connect_and_open(peer), data);
    }
    const std::int32_t handle = connect_and_open(client);
    const std::size_t left = (std::size_t{1088} << 20U) - (calls * data.size());
    EXPECT_EQ(put(client, handle, left - ((calls + 1) * 1000)), Reason::none);
    EXPECT_EQ(put(client, handle, left), Reason::storage_not_available);
}

TEST_F(Links, ReadingPausesPast256KibibytesOfUnsentReplies) {
    const std::int32_t handle = connect_and_open(client);
    client.unread = 262'144;
    EXPECT_EQ(put(client, handle, 1), Reason::none);
    EXPECT_FALSE(client.paused);
    client.unread = 262'145;
    EXPECT_EQ(put(client, handle, 1), Reason::none);
    EXPECT_TRUE(client.paused);
}

TEST_F(Links, ReadAheadStopsOnce256KibibytesAreInFlight) {
    const auto left_behind = [&](std::size_t bytes) {
        constexpr std::size_t descriptor = 364;
        Client peer{service};
        const std::int32_t handle = connect_and_open(peer);
        for (int count = 0; count < 25; ++count) {
            put(peer, handle, 10'000 - descriptor);
        }
        put(peer, handle, bytes - 250'000 - descriptor);
        put(peer, handle, 1);
        peer.flow(SegmentType::request_messages,
                  wire::MessageRequest{.handle = handle,
                                       .room = INT32_MAX,
                                       .status = wire::MessageRequest::reads_ahead,
                                       .flags = wire::MessageRequest::is_synchronous});
        rig.runtime.run_until_idle();
        return depth();
    };
    EXPECT_EQ(left_behind(262'143), 0);
    EXPECT_EQ(left_behind(262'144), 1);
}

TEST_F(Links, WithoutHeartbeatsAHalfSentCallHas360Seconds) {
    auto channel = *manager.describe(objects::Family::channel, "SYSTEM.DEF.SVRCONN");
    channel.set(MQIACH_HB_INTERVAL, 0);
    ASSERT_TRUE(manager.define(channel, {engine::DefineMode::alter}));
    client.offer.heartbeat_seconds = 0;
    const Bytes call =
        client.encode_call(SegmentType::put, connect_and_open(client), wire::PutCall{});
    client.link->receive(ByteView{call}.first(call.size() / 2));
    pass(359s);
    EXPECT_FALSE(client.closed);
    EXPECT_TRUE(client.received.empty());
    pass(1s);
    EXPECT_TRUE(client.closed);
}

}  // namespace
}  // namespace quoin::channel::testing
