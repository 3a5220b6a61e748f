// Partners that break the protocol, or use it as Quoin's own would not.
#include "tests/mover/pair.hpp"
#include "tests/support/network/impostor.hpp"

namespace quoin::simulation {
namespace {

using wire::SegmentType;
namespace flag = wire::flag;

constexpr wire::SegmentHeader confirm_batch{
    .type = SegmentType::status, .flags = flag::whole | flag::confirm, .batch = 7};

class FalseSender : public Simulated {
protected:
    FalseSender() {
        b.define("RCVR(A.B)");
        b.define("QLOCAL(IN)");
    }

    Node& b = world.add("B");
    Impostor a{world, "A"};
};

TEST_F(FalseSender, ABrokenFlowEndsTheChannelAndCommitsNothing) {
    const Bytes message = transmission_of("text");
    const auto size = static_cast<std::uint32_t>(message.size());
    const auto piece = [&](std::uint8_t flags, const wire::MessageHeader& start) {
        return encode_flow({.type = SegmentType::message, .flags = flags, .batch = 7}, start,
                           message);
    };
    const std::vector<std::pair<Bytes, const char*>> cases{
        {Bytes(40), "AMQ9504E"},
        {encode_flow({.type = SegmentType::put}, wire::Nothing{}), "type 0x86 out of turn"},
        {encode_flow({.type = SegmentType::reset}, wire::SequenceNumber{5}), "out of turn"},
        {encode_flow({.type = SegmentType::resynchronise}, wire::SequenceNumber{}), "out of turn"},
        {encode_flow({.type = SegmentType::status, .flags = flag::confirm, .batch = 8},
                     wire::Nothing{}),
         "a batch that it had not sent"},
        {encode_flow({.kind = wire::HeaderKind::conversation, .type = SegmentType::heartbeat},
                     wire::Nothing{}),
         "only a client's socket"},
        {encode_message(1, 7, message), "message 1 came when 2 was expected"},
        {encode_message(2, 7, bytes_of("no header")), "AMQ9504E"},
        {piece(flag::whole, {2, size + 1, 0, size + 1}), "malformed"},
        {piece(flag::whole, {2, size, 1, size}), "do not fit together"},
        {piece(flag::whole, {2, size, 0, size + 1}), "do not fit together"},
        {piece(flag::first, {2, size, 0, UINT32_MAX}), "and 4194304 were agreed"},
        {piece(flag::first, {2, size, 0, 2 * size}), "type 0x05 out of turn"},
    };
    for (const auto& [bytes, complaint] : cases) {
        a.begin_sending_to("B");
        a.send(encode_message(1, 7, message));
        EXPECT_EQ(b.depth("IN"), 1);
        a.send(bytes);
        a.send(confirm_batch, wire::Nothing{});
        EXPECT_THAT(last_error(b), HasSubstr(complaint));
        EXPECT_TRUE(a.heard.back().header.has(flag::close_channel));
        EXPECT_EQ(b.depth("IN"), 0);
        world.run_for(10s);
        EXPECT_FALSE(a.is_connected());
    }
}

TEST_F(FalseSender, ABatchWithoutEndIsRefused) {
    a.begin_sending_to("B");
    for (std::int32_t number = 1; number <= 51; ++number) {
        a.send(encode_message(number, 7, transmission_of("text")));
    }
    EXPECT_THAT(last_error(b), HasSubstr("longer than was agreed"));
    EXPECT_EQ(b.depth("IN"), 0);
}

TEST_F(FalseSender, ABatchMayBeConfirmedByItsLastMessage) {
    a.begin_sending_to("B");
    const Bytes message = transmission_of("text");
    const auto size = static_cast<std::uint32_t>(message.size());
    a.send(encode_flow({.type = SegmentType::message, .flags = confirm_batch.flags, .batch = 7},
                       wire::MessageHeader{1, size, 0, size}, message));
    EXPECT_TRUE(a.heard.back().header.has(flag::accepted));
    EXPECT_EQ(b.drain("IN"), Texts{"text"});
}

TEST_F(FalseSender, TermsThatCannotBeUsedAreRefused) {
    using Change = void (*)(wire::InitialData&);
    for (const Change change : std::initializer_list<Change>{
             [](wire::InitialData& terms) { terms.batch_size = 0; },
             [](wire::InitialData& terms) { terms.segment_limit = 100; },
             [](wire::InitialData& terms) { terms.level = 9; },
             [](wire::InitialData& terms) { terms.queue_manager = QueueManagerName{"a\nb"}; }}) {
        wire::InitialData terms = a.terms;
        change(terms);
        a.call("B");
        a.send({.type = SegmentType::initial_data}, terms);
        EXPECT_THAT(last_error(b), HasSubstr("AMQ9503E"));
        EXPECT_FALSE(b.channels().is_active(a_to_b));
        stop(b);
        stop(b, {.leaves_inactive = true});
    }
}

TEST_F(FalseSender, OneThatNeverAgreesIsDropped) {
    a.terms.batch_size = 51;
    a.call("B");
    for (const auto pause : {10s, 10s, 9s}) {
        a.send({.type = SegmentType::initial_data}, a.terms);
        world.run_for(pause);
    }
    EXPECT_THAT(last_error(b), testing::Not(HasSubstr("had not agreed on terms")));
    world.run_for(2s);
    EXPECT_THAT(last_error(b), HasSubstr("had not agreed on terms"));
    world.run_for(8s);
    EXPECT_TRUE(a.is_connected()) << "it has 10 seconds to close first";
    world.run_for(2s);
    EXPECT_FALSE(a.is_connected());
}

TEST_F(FalseSender, OneThatAsksAndNeverReadsIsDropped) {
    world.network.medium.window = 100'000;
    a.call("B");
    a.send({.type = SegmentType::initial_data}, a.terms);
    a.transport().pause_reading();
    for (int pings = 0; pings < 50; ++pings) {
        a.send({.type = SegmentType::ping}, wire::PingData{Bytes(30'000)});
    }
    EXPECT_THAT(last_error(b), HasSubstr("does not read"));
}

class FalseReceiver : public Simulated {
protected:
    FalseReceiver() {
        a.define("QLOCAL(B) USAGE(XMITQ)");
        a.define("SDR(A.B) XMITQ(B) CONNAME(B) SHORTRTY(100)");
        a.define("QREMOTE(OUT) RNAME(IN) RQMNAME(B)");
    }

    Node& a = world.add("A");
    Impostor b{world, "B"};
};

TEST_F(FalseReceiver, OnlyAnAnswerAboutTheBatchEndsItsDoubt) {
    a.put("OUT", "1");
    a.put("OUT", "2");
    start(a);
    using Answer = Bytes (*)(std::uint64_t);
    static constexpr auto failure = [](std::uint64_t batch, std::int32_t count) {
        return encode_flow({.type = SegmentType::status, .flags = flag::error, .batch = batch},
                           wire::BatchFailure{.acceptable_count = count});
    };
    for (const Answer answer : std::initializer_list<Answer>{
             [](std::uint64_t batch) {
                 return encode_flow({.type = SegmentType::status, .batch = batch + 1},
                                    wire::Nothing{});
             },
             [](std::uint64_t batch) { return encode_message(1, batch, transmission_of("")); },
             [](std::uint64_t batch) { return failure(batch, 0); },
             [](std::uint64_t batch) { return failure(batch, 3); },
             [](std::uint64_t batch) {
                 return encode_flow(
                     {.type = SegmentType::status, .flags = flag::close_channel, .batch = batch},
                     wire::Nothing{});
             }}) {
        b.begin_receiving();
        const engine::Doubt doubt = a.saved_sender("A.B").doubt.value();
        EXPECT_EQ(doubt.message_count, 2);
        b.send(answer(doubt.mark.id));
        EXPECT_EQ(state(a), State::retrying);
        EXPECT_EQ(a.saved_sender("A.B").doubt, doubt);
        world.run_for(60s);
    }
}

TEST_F(FalseReceiver, OneThatKeepsToHigherLimitsIsRefused) {
    b.terms.batch_size = 51;
    start(a);
    b.send({.type = SegmentType::initial_data}, b.terms);
    EXPECT_THAT(last_error(a), HasSubstr("AMQ9503E"));
}

TEST_F(FalseReceiver, ItsSmallerSegmentsAreKeptTo) {
    b.terms.segment_limit = 4096;
    a.put("OUT", std::string(10'000, 'x'));
    start(a);
    b.begin_receiving();
    std::vector<std::size_t> sizes;
    for (const Flow& flow : b.heard) {
        if (flow.header.type == SegmentType::message) {
            sizes.push_back(28 + flow.payload.size());
        }
    }
    EXPECT_THAT(sizes, testing::ElementsAre(4096, 4096, 10'000 + 428 + (3 * 48) - (2 * 4096)));
}

TEST_F(FalseReceiver, ACallerThatComesToNothingDoesNotSwallowATrigger) {
    a.define("QLOCAL(B) TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)");
    Impostor caller{world, "C"};
    caller.terms.capabilities |= wire::capability::requests_messages;
    caller.terms.batch_size = 51;
    caller.call("A");
    caller.send({.type = SegmentType::initial_data}, caller.terms);
    a.put("OUT", "1");
    world.settle();
    caller.hang_up();
    EXPECT_TRUE(b.is_connected());
}

}  // namespace
}  // namespace quoin::simulation
