// The client against a server that says whatever the test has queued for it.
#include "client/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include <gtest/gtest.h>

#include "wire/calls.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;

class ScriptedServer : public testing::Test {
protected:
    ScriptedServer() { channel.attach(ends_[0]); }
    ~ScriptedServer() override { close(ends_[1]); }

    void say(ByteView bytes) {
        ASSERT_EQ(write(ends_[1], bytes.data(), bytes.size()), std::ssize(bytes));
    }

    void say_script() {
        for (const wire::Outgoing::Part& part : script.parts()) {
            say(part.bytes);
        }
        script.restart(wire::native_order, wire::largest_segment);
    }

    void add_message(std::uint32_t length, std::string_view data) {
        script.add_call({.type = wire::reply_to(SegmentType::get)}, {},
                        wire::GetCall{.length = length}, bytes_of(data));
    }

    /// Once the script has run out, the server has gone.
    Reason get(std::string& buffer) {
        say_script();
        shutdown(ends_[1], SHUT_WR);
        wire::GetCall call;
        const auto place = [&] { return std::as_writable_bytes(std::span{buffer}); };
        return channel.exchange({SegmentType::get}, call, call, place).verdict.reason;
    }

private:
    static std::array<int, 2> socket_pair() {
        std::array<int, 2> ends{};
        EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
        return ends;
    }

    std::array<int, 2> ends_ = socket_pair();

protected:
    Channel channel;
    wire::Outgoing script;
    std::string buffer = "....";
};

TEST_F(ScriptedServer, ABigEndianReplyInManySegmentsAfterAHeartbeatArrivesWhole) {
    std::string data;
    while (data.size() < 50'001) {
        data += std::to_string(data.size());
    }
    script.restart(wire::ByteOrder::big, wire::smallest_segment_limit);
    script.add_flow({.type = SegmentType::heartbeat, .flags = wire::flag::confirm},
                    wire::Nothing{});
    add_message(static_cast<std::uint32_t>(data.size()), data);
    buffer.resize(data.size());
    EXPECT_EQ(get(buffer), Reason::none);
    EXPECT_TRUE(buffer == data);
}

TEST_F(ScriptedServer, SurplusDataIsPassedOverAndTheNextReplyIsStillFound) {
    const std::string surplus(40'000, 'a');
    add_message(4, surplus);
    add_message(4, "next");
    EXPECT_EQ(get(buffer), Reason::none);
    EXPECT_EQ(buffer, "aaaa");
    EXPECT_EQ(get(buffer), Reason::none);
    EXPECT_EQ(buffer, "next");
}

TEST_F(ScriptedServer, MissingDataBreaksTheConnectionForGood) {
    add_message(4, "ab");
    add_message(4, "next");
    EXPECT_EQ(get(buffer), Reason::connection_broken);
    EXPECT_EQ(get(buffer), Reason::connection_broken);
}

TEST_F(ScriptedServer, TheReplyToAnotherCallBreaksTheConnection) {
    script.add_call({.type = wire::reply_to(SegmentType::commit)}, {}, wire::Nothing{});
    add_message(4, "next");
    EXPECT_EQ(get(buffer), Reason::connection_broken);
}

TEST_F(ScriptedServer, AnotherProtocolIsNamedInTheExplanation) {
    say(bytes_of("HTTP/1.1 400 Bad Request\r\n\r\n\r\n"));
    const Outcome<void> started = channel.start({}, {});
    EXPECT_EQ(started.error().reason, Reason::connection_broken);
    EXPECT_TRUE(
        started.error().explanation.starts_with("the server does not follow MQ's protocol"));
}

TEST_F(ScriptedServer, TermsThatCouldOverrunOurBufferAreRefused) {
    script.add_flow({.type = SegmentType::initial_data},
                    wire::InitialData{.segment_limit = 1 << 20});
    say_script();
    EXPECT_FALSE(channel.start({}, {}));
}

}  // namespace
}  // namespace quoin::client
