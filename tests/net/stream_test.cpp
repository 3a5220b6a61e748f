#include "net/stream.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <optional>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "net/address.hpp"

namespace quoin::net {
namespace {

struct Piece {
    ByteView bytes;
    const SharedBytes* owner = nullptr;
};

/// A stream, the blocking socket at its other end, and a record of what the stream reported.
struct Connection final : Stream::Handler {
    explicit Connection(EventLoop& loop) {
        std::array<int, 2> ends{};
        EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        peer = Descriptor{ends[1]};
        stream.emplace(loop, Descriptor{ends[0]}, *this);
        EXPECT_TRUE(stream->start());
    }

    void on_bytes(ByteView bytes) override {
        received += text_of(bytes);
        after_bytes();
    }
    void on_drained() override { ++drains; }
    void on_closed() override { stream.reset(); }

    void send(std::string_view text) { stream->send(std::span<const Piece>{{{bytes_of(text)}}}); }

    void peer_sends(std::string_view text) const {
        EXPECT_EQ(write(peer.get(), text.data(), text.size()), static_cast<ssize_t>(text.size()));
    }

    Descriptor peer;
    std::optional<Stream> stream;
    std::string received;
    int drains = 0;
    Job after_bytes = [] {};
};

class StreamTest : public testing::Test {
protected:
    void run_until(std::function<bool()> condition) {
        check_ = [this, condition = std::move(condition)] {
            condition() ? loop->stop() : loop->soon(check_);
        };
        loop->soon(check_);
        loop->run();
    }

    std::unique_ptr<EventLoop> loop = EventLoop::create().value();
    Connection connection{*loop};

private:
    std::function<void()> check_;
};

TEST_F(StreamTest, SoonWaitsForARequestThatArrivedDuringTheSameTurn) {
    Connection other{*loop};
    std::optional<std::string> seen;
    connection.after_bytes = [&] {
        other.peer_sends("second");
        loop->soon([&] { seen = other.received; });
    };
    connection.peer_sends("first");
    run_until([&] { return seen.has_value(); });
    EXPECT_EQ(seen, "second");
}

TEST_F(StreamTest, ThousandsOfPiecesArriveInOrderThroughTheBacklog) {
    std::mt19937 random{1};
    Bytes content(4'000'000);
    std::ranges::generate(content, [&] { return static_cast<std::byte>(random()); });
    const std::string expected = std::string{text_of(content)} + "end";
    {
        const SharedBytes shared = SharedBytes::copy_of(content);
        std::vector<Piece> pieces;
        for (std::size_t at = 0; at < content.size(); at += pieces.back().bytes.size()) {
            // Short ones first, so that more than one write succeeds at once.
            const std::size_t longest = pieces.size() < 3000 ? 4 : 2000;
            const std::size_t size = std::min(random() % longest, content.size() - at);
            pieces.push_back(random() % 2 == 0 ? Piece{shared.view().subspan(at, size), &shared}
                                               : Piece{ByteView{content}.subspan(at, size)});
        }
        connection.stream->send(std::span<const Piece>{pieces});
        std::ranges::fill(content, std::byte{});
    }
    connection.send("end");
    EXPECT_GT(connection.stream->backlog(), 0U);

    std::string arrived(expected.size(), '\0');
    std::thread reader{
        [&] { recv(connection.peer.get(), arrived.data(), arrived.size(), MSG_WAITALL); }};
    run_until([&] { return connection.drains > 0; });
    reader.join();
    EXPECT_TRUE(arrived == expected);
    EXPECT_EQ(connection.drains, 1);
    EXPECT_EQ(connection.stream->backlog(), 0U);
}

TEST_F(StreamTest, WhatAPeerSentBeforeItLeftIsDelivered) {
    connection.peer_sends("last words");
    connection.peer = Descriptor{};
    run_until([&] { return !connection.stream; });
    EXPECT_EQ(connection.received, "last words");
}

TEST_F(StreamTest, CloseIsReportedLaterAndEndsBothDirections) {
    connection.peer_sends("too late");
    connection.send("sent");
    connection.stream->close();
    connection.send("dropped");
    ASSERT_TRUE(connection.stream);
    EXPECT_EQ(connection.stream->backlog(), 0U);
    run_until([&] { return !connection.stream; });
    EXPECT_EQ(connection.received, "");
    std::array<char, 16> arrived{};
    EXPECT_EQ(read(connection.peer.get(), arrived.data(), arrived.size()), 4);
}

TEST_F(StreamTest, APausedStreamReadsOnlyOnceResumed) {
    connection.stream->pause_reading();
    connection.peer_sends("held");
    loop->soon([&] {
        EXPECT_EQ(connection.received, "");
        connection.stream->resume_reading();
    });
    run_until([&] { return !connection.received.empty(); });
    EXPECT_EQ(connection.received, "held");
}

TEST_F(StreamTest, APausedStreamNoticesThatItsPeerHasGone) {
    connection.send(std::string(4'000'000, 'x'));
    connection.stream->pause_reading();
    connection.peer = Descriptor{};
    run_until([&] { return !connection.stream; });
    EXPECT_EQ(connection.drains, 0);
}

TEST_F(StreamTest, AStreamDestroyedByAnotherHearsNothingMore) {
    Connection other{*loop};
    connection.after_bytes = [&] { other.stream.reset(); };
    other.after_bytes = [&] { connection.stream.reset(); };
    connection.peer_sends("x");
    other.peer_sends("x");
    run_until([] { return true; });
    EXPECT_EQ(connection.received + other.received, "x");
}

TEST(AddressTest, KnowsLoopbackFromTheRest) {
    for (const char* host : {"127.0.0.1", "127.8.9.10", "localhost", "::1", "[::1]"}) {
        EXPECT_TRUE(Address::parse(host, 1).value().is_loopback()) << host;
    }
    for (const char* host : {"0.0.0.0", "::", "192.0.2.1", "128.0.0.1", "::ffff:192.0.2.1"}) {
        EXPECT_FALSE(Address::parse(host, 1).value().is_loopback()) << host;
    }
    for (const char* host : {"", "127.1", "example.invalid", "127.0.0.1:1414", "[]"}) {
        EXPECT_FALSE(Address::parse(host, 1)) << host;
    }
    EXPECT_EQ(Address::parse("::1", 1414)->text(), "[::1]:1414");
    EXPECT_EQ(Address::parse("localhost", 1414)->text(), "127.0.0.1:1414");
}

}  // namespace
}  // namespace quoin::net
