// One end of a simulated TCP connection. It keeps the promises of net::Stream and no others: bytes
// arrive late and cut anywhere, a close drops the backlog, and a write to a peer that has closed
// can fail before that peer's last words are read.
#pragma once

#include <chrono>
#include <deque>
#include <functional>

#include "channel/service.hpp"
#include "tests/support/simulation/random.hpp"

namespace quoin::simulation {

/// What all the sockets of a network share.
struct Medium {
    Random& random;
    SteadyTime now = {};
    std::chrono::microseconds delay{0};
    /// How much may be on its way before a sender has a backlog.
    std::size_t window = 1 << 20;
    /// Sees each piece as it is sent.
    std::function<void(std::string_view host, ByteView)> tap = {};
};

class Socket final : public channel::Transport {
public:
    /// It calls `wake` when its link has given it or its partner something to do.
    Socket(Medium& medium, std::string owner, Socket& partner, std::function<void()> wake)
        : host(std::move(owner)), medium_(medium), partner_(partner), wake_(std::move(wake)) {}

    void send(std::span<const channel::Piece> pieces) override;
    [[nodiscard]] std::size_t backlog() const override { return backlog_.size(); }
    void pause_reading() override { is_paused_ = true; }
    void resume_reading() override;
    void close() override;

    /// Does one thing that is due. Says whether there was one.
    bool step();
    [[nodiscard]] SteadyTime next_deadline() const;

    /// Destroys the link at once.
    void end();
    /// It reads some of what is on its way, and then finds that the connection has ended.
    void break_off();
    /// Loses the later part of what is on its way, and all that follows.
    void lose_input();

    const std::string host;
    std::unique_ptr<channel::Link> link;
    /// Nothing reaches it for now.
    bool is_held = false;
    /// It is never told that its partner has gone.
    bool misses_the_end = false;

private:
    struct Packet {
        SteadyTime due;
        Bytes bytes;
    };

    [[nodiscard]] bool has_heard_the_end() const;
    bool write_backlog();
    bool read();

    Medium& medium_;
    Socket& partner_;
    std::function<void()> wake_;
    Bytes backlog_;
    std::deque<Packet> input_;
    std::size_t unread_ = 0;
    SteadyTime input_ends_ = SteadyTime::max();
    bool loses_input_ = false;
    bool is_paused_ = false;
    bool is_closed_ = false;
    bool has_been_reset_ = false;
};

}  // namespace quoin::simulation
