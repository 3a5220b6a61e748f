// Lets the conversations on a shared socket take turns, so that one's long reply delays the others
// by no more than the socket's buffers. Each conversation's own writes stay in order.
//
// It stands between a link and its transport. Engine thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <span>
#include <utility>

#include "channel/service.hpp"

namespace quoin::channel {

class Interleaver final : public Transport {
public:
    explicit Interleaver(Transport& socket) : socket_(socket) {}

    /// The pieces are whole segments of one conversation, and none cuts a header. A flow that is no
    /// conversation's follows everything that is waiting.
    void send(std::span<const Piece> pieces) override;

    /// Gives out turns until the socket is full. Call it when the socket has drained.
    void refill();

    /// Gives the socket all that is waiting, at once.
    void flush();

    /// For a socket on which sending is hard work. From now on any long write goes in turns, one
    /// for each `refill`, so that other sockets are served between them. `ask_for_refill` runs if
    /// a turn has not filled the socket, which therefore will not report that it has drained.
    void pace(Job ask_for_refill) { ask_for_refill_ = std::move(ask_for_refill); }

    [[nodiscard]] std::size_t backlog() const override { return socket_.backlog() + waiting_; }

    /// The backlog, less the one long write that each conversation may have waiting. A peer that
    /// reads nothing could make only this grow without bound.
    [[nodiscard]] std::size_t excess() const;

    void pause_reading() override { socket_.pause_reading(); }
    void resume_reading() override { socket_.resume_reading(); }
    void share_memory() override { socket_.share_memory(); }
    void close() override;

private:
    struct Lane {
        std::uint32_t conversation = 0;
        std::deque<SharedBytes> pieces;
        std::size_t size = 0;
        /// What is left of the write that opened the lane.
        std::size_t first_size = 0;
    };

    void append(Lane& lane, std::span<const Piece> pieces);
    void take_turn();

    Transport& socket_;
    /// In the order of their turns. There are none unless the socket has a backlog, or is paced.
    std::list<Lane> lanes_;
    std::size_t waiting_ = 0;
    Job ask_for_refill_;
};

}  // namespace quoin::channel
