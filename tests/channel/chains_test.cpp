#include "tests/channel/links.hpp"

namespace quoin::channel::testing {
namespace {

class ChainLinks : public Links {
protected:
    ChainLinks() {
        client.offer.product = wire::this_product;
        client.offer.conversations = 0;
        handle = connect_and_open(client);
    }

    void add(SegmentType type, const auto& fields, std::uint8_t flags = wire::flag::chained) {
        client.extra_flags = flags;
        const Bytes call = client.encode_call(type, handle, fields);
        calls.insert(calls.end(), call.begin(), call.end());
    }

    void send_put_commit_and_waiting_get() {
        add(SegmentType::put,
            wire::PutCall{
                .descriptor = {.fields = {.persistence = message::Persistence::persistent}},
                .options = {.options = MQPMO_SYNCPOINT}});
        add(SegmentType::commit, wire::Nothing{});
        wire::GetCall get = get_call(MQGMO_WAIT);
        get.descriptor.fields.correlation_id = CorrelationId::from(bytes_of("none has this"));
        add(SegmentType::get, get, 0);
        client.link->receive(calls);
    }

    std::int32_t handle = 0;
    Bytes calls;
};

TEST_F(ChainLinks, AnswersWaitForEachOtherButNotForLong) {
    send_put_commit_and_waiting_get();
    EXPECT_FALSE(client.paused);
    rig.await_durable();
    EXPECT_EQ(depth(), 1);
    EXPECT_TRUE(client.received.empty());
    pass(std::chrono::seconds{1});
    ASSERT_EQ(client.received.size(), 2);
    EXPECT_EQ(client.received[1].header.type, wire::reply_to(SegmentType::commit));
}

TEST_F(ChainLinks, APeerThatSendsOnWhileItsChainWaitsIsPaused) {
    send_put_commit_and_waiting_get();
    client.flow(SegmentType::heartbeat, wire::Nothing{});
    EXPECT_TRUE(client.paused);
    rig.await_durable();
    pass(std::chrono::seconds{1});
    EXPECT_FALSE(client.paused || client.closed);
}

TEST_F(ChainLinks, NothingMayFollowAGet) {
    add(SegmentType::get, get_call(MQGMO_WAIT));
    client.link->receive(calls);
    EXPECT_TRUE(client.closed);
    EXPECT_THAT(log(), ::testing::HasSubstr("no call may be chained to this MQGET"));
}

TEST_F(ChainLinks, APeerOnTcpCannotShareMemory) {
    client.flow(SegmentType::share_memory, wire::Nothing{});
    EXPECT_TRUE(client.closed);
    EXPECT_THAT(log(), ::testing::HasSubstr("only a local connection may share memory"));
}

}  // namespace
}  // namespace quoin::channel::testing
