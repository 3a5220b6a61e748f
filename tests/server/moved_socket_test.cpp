// A socket on an I/O thread, between a real peer and a stand-in for its link.
#include "server/io/moved_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <functional>
#include <random>

#include <cmqxc.h>
#include <gtest/gtest.h>

namespace quoin::server::io {
namespace {

wire::InitialData compressing_terms() {
    wire::InitialData terms;
    terms.segment_limit = wire::largest_segment;
    terms.message_compression.front() = MQCOMPRESS_ZLIBFAST;
    return terms;
}

class MovedSockets : public testing::Test, public MovedSocket::Owner {
protected:
    void move(std::unique_ptr<wire::Compression> compression = nullptr, int buffer = 100'000) {
        std::array<int, 2> ends{};
        ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &buffer, sizeof buffer);
        peer = net::Descriptor{ends[1]};
        socket.emplace(*loop, *threads.choose(),
                       Cargo{net::Descriptor{ends[0]}, std::nullopt, std::move(compression)},
                       *this);
    }

    void on_bytes(ByteView bytes) override {
        received += text_of(bytes);
        largest_delivery = std::max(largest_delivery, bytes.size());
        after_bytes();
    }
    void on_drained() override { after_drain(); }
    void on_closed() override {
        socket.reset();
        loop->stop();
    }
    void on_malformed(const Error& error) override {
        complaint = error.message;
        socket->close();
    }
    void on_trouble(std::string_view cause) override { ADD_FAILURE() << cause; }

    void send(std::string_view text) { socket->send(std::array{channel::Piece{bytes_of(text)}}); }

    void peer_sends(std::string_view text) const {
        ASSERT_EQ(::send(peer.get(), text.data(), text.size(), MSG_NOSIGNAL), std::ssize(text));
    }

    [[nodiscard]] std::string peer_reads_all() const {
        std::string all;
        std::array<char, 9000> buffer{};
        for (ssize_t size = 0; (size = read(peer.get(), buffer.data(), buffer.size())) > 0;) {
            all.append(buffer.data(), size);
        }
        return all;
    }

    void pause_for_a_moment() {
        socket->pause_reading();
        loop->at(loop->steady_time() + std::chrono::milliseconds{2},
                 [this] { socket ? socket->resume_reading() : void(); });
    }

    std::unique_ptr<net::EventLoop> loop = net::EventLoop::create().value();
    Threads threads{2};
    net::Descriptor peer;
    std::optional<MovedSocket> socket;
    std::string received;
    std::size_t largest_delivery = 0;
    std::string complaint;
    std::function<void()> after_bytes = [] {};
    std::function<void()> after_drain = [] {};
};

std::string noise(std::size_t size) {
    std::mt19937 random{1};
    std::string text(size, ' ');
    std::ranges::generate(text, [&] { return static_cast<char>(random()); });
    return text;
}

TEST_F(MovedSockets, AllThatAPeerSentBeforeItHungUpArrivesThroughPauses) {
    const std::string sent = noise(3'000'000);
    move();
    after_bytes = [&] { pause_for_a_moment(); };
    const std::jthread sender{[&] {
        peer_sends(sent);
        shutdown(peer.get(), SHUT_WR);
    }};
    loop->run();
    EXPECT_TRUE(received == sent);
}

TEST_F(MovedSockets, APausedLinkHoldsThePeerBack) {
    move();
    socket->pause_reading();
    const timeval patience{0, 200'000};
    setsockopt(peer.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    const std::string flood(16'000'000, 'x');
    EXPECT_LT(write(peer.get(), flood.data(), flood.size()), 2'000'000);
}

TEST_F(MovedSockets, WritesOfEverySizeArriveInOrderAndBeforeTheClose) {
    const std::string all = noise(6'000'000);
    std::string_view rest = all;
    std::mt19937 random{2};
    move();
    std::function<void()> close_when_sent = [&] {
        socket->may_have_unsent() ? loop->soon(close_when_sent) : socket->close();
    };
    after_drain = [&] {
        while (!rest.empty() && socket->backlog() == 0) {
            const std::string_view part = rest.substr(0, 1 + (random() % (2U << random() % 18)));
            send(part);
            rest.remove_prefix(part.size());
            rest.empty() ? close_when_sent() : void();
        }
    };
    std::string read;
    std::jthread reader{[&] { read = peer_reads_all(); }};
    after_drain();
    loop->run();
    reader.join();
    EXPECT_TRUE(read == all);
}

TEST_F(MovedSockets, WhatWasNoBacklogOutlastsTheClose) {
    const std::string last = noise(outward_window - 1);
    move(nullptr, 4096);
    send(last);
    EXPECT_EQ(socket->backlog(), 0);
    socket->close();
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    EXPECT_TRUE(peer_reads_all() == last);
}

TEST_F(MovedSockets, ALinkThatAwaitsItsBacklogHearsOfThePeersDeath) {
    move();
    send(noise(2'000'000));
    socket->pause_reading();
    EXPECT_GT(socket->backlog(), 0);
    after_drain = [] { ADD_FAILURE() << "nothing was read"; };
    peer = {};
    loop->run();
    EXPECT_FALSE(socket);
}

TEST_F(MovedSockets, SegmentsAreExpandedAWindowAtATime) {
    wire::Writer segment;
    wire::encode_header(segment, {.type = wire::SegmentType::put, .flags = 0}, 32'000);
    segment.unused(32'000);
    wire::Compression other_end{compressing_terms(), {}};
    std::string plain;
    for (int count = 0; count < 300; ++count) {
        plain += text_of(segment.view());
    }
    const Bytes packed = other_end.compress(std::array{channel::Piece{bytes_of(plain)}});
    ASSERT_LT(packed.size(), 100'000);
    move(wire::Compression::agreed_in(compressing_terms()));
    after_bytes = [&] {
        if (received.size() == plain.size()) {
            EXPECT_EQ(socket->compression_figures().value().saved_in_receiving,
                      plain.size() - packed.size());
            peer_sends("this is no segment");
        }
    };
    peer_sends(text_of(packed));
    loop->run();
    EXPECT_TRUE(received == plain);
    EXPECT_LE(largest_delivery, inward_window + wire::largest_segment);
    EXPECT_NE(complaint, "");
}

}  // namespace
}  // namespace quoin::server::io
