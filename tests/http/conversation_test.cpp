// The limits of time on an HTTP peer, which the queue manager's port and a flow's service share.
#include "http/conversation.hpp"

#include <chrono>
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/simulation/simulated_runtime.hpp"

namespace quoin::http {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;
using testing::StartsWith;

/// A site that answers once it has a request's body, and the socket to its peer.
class Silence : public testing::Test, public Site, public Transport {
public:
    Task serve(Exchange& exchange) override {
        exchange.read_body(100, [&exchange](const SharedBytes& /*body*/) { exchange.respond({}); });
        return {};
    }

    Response explain(const Peer& /*peer*/, const Rejection& rejection) override {
        return {.status = rejection.status};
    }

    void send(ByteView head, const SharedBytes& /*body*/) override { sent += text_of(head); }
    [[nodiscard]] std::size_t backlog() const override { return unread; }
    [[nodiscard]] bool is_open() const override { return !is_closed; }
    void set_reading(bool /*is_wanted*/) override {}
    void close() override { is_closed = true; }

protected:
    void receive(std::string_view text) {
        conversation.receive(bytes_of(text));
        runtime.run_until_idle();
    }

    void pass(std::chrono::milliseconds time) {
        runtime.pass(time);
        runtime.run_until_idle();
    }

    void expect_timeout_after(std::chrono::milliseconds time) {
        pass(time - 1ms);
        EXPECT_THAT(sent, IsEmpty());
        pass(1ms);
        EXPECT_THAT(sent, StartsWith("HTTP/1.1 408"));
    }

    void expect_close_after(std::chrono::milliseconds time) {
        pass(time - 1ms);
        EXPECT_FALSE(is_closed);
        pass(1ms);
        EXPECT_TRUE(is_closed);
    }

    std::string sent;
    std::size_t unread = 0;
    bool is_closed = false;
    simulation::Random random{1};
    simulation::SimulatedRuntime runtime{random};
    Conversation conversation{*this, *this, runtime, {}};
};

TEST_F(Silence, HeadersHaveTenSecondsFromTheirFirstByte) {
    pass(50s);
    receive("GET / HTTP/1.1\r\n");
    pass(4s);
    receive("A: b\r\n");
    expect_timeout_after(6s);
}

TEST_F(Silence, ABodyHasThirtySecondsForEachStep) {
    receive("POST / HTTP/1.1\r\nContent-Length: 3\r\n\r\na");
    pass(29s);
    receive("b");
    expect_timeout_after(30s);
}

TEST_F(Silence, TheNextRequestHasSixtySecondsToBegin) {
    pass(59s);
    receive("POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\na");
    EXPECT_THAT(sent, StartsWith("HTTP/1.1 200"));
    expect_close_after(60s);
}

TEST_F(Silence, AResponseThatIsNotReadHasThirtySeconds) {
    unread = 2;
    receive("POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\na");
    expect_close_after(30s);
}

TEST_F(Silence, AResponseIsCutOffWithinSixtySecondsOfItsLastProgress) {
    unread = 2;
    receive("POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\na");
    unread = 1;
    pass(30s);
    expect_close_after(30s);
}

}  // namespace
}  // namespace quoin::http
