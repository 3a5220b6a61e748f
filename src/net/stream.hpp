// A connected socket. In the usual case a request costs one read and its reply one write.
//
// Whoever serves the connection owns it. Only the loop's thread may call it.
#pragma once

#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <span>

#include "base/bytes.hpp"
#include "net/descriptor.hpp"
#include "net/event_loop.hpp"
#include "passage/end.hpp"

namespace quoin::net {

class Stream final : private Watcher, private Rota::Member {
public:
    /// Never called from within one of the stream's own methods.
    class Handler {
    public:
        /// The bytes last until this returns.
        virtual void on_bytes(ByteView bytes) = 0;

        /// The backlog has all been sent.
        virtual void on_drained() = 0;

        /// The socket has ended, failed or been closed. Nothing follows, and this is the one call
        /// in which the stream may be destroyed.
        virtual void on_closed() = 0;

    protected:
        ~Handler() = default;
    };

    /// The socket must not block.
    Stream(EventLoop& loop, Descriptor socket, Handler& handler);
    ~Stream();

    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    /// Call this first.
    Result<void> start();

    /// Sends what the socket takes at once, and keeps the rest. A piece has `bytes`, and an `owner`
    /// that points to the SharedBytes that hold them, or is null if they have to be copied.
    template <typename Piece>
    void send(std::span<const Piece> pieces) {
        std::size_t sent = backlog_.empty() ? write(pieces, &Piece::bytes) : 0;
        for (const Piece& piece : pieces) {
            const std::size_t taken = std::min(sent, piece.bytes.size());
            sent -= taken;
            if (taken < piece.bytes.size()) {
                keep(piece.bytes.subspan(taken), piece.owner);
            }
        }
        update_interest();
    }

    /// The same for bytes that last only until this returns.
    void send_copy(ByteView bytes);

    [[nodiscard]] std::size_t backlog() const { return backlog_bytes_; }

    /// False once it has ended or failed, when whatever is sent is dropped.
    [[nodiscard]] bool is_open() const { return !closed_; }

    void pause_reading();
    void resume_reading();

    /// For a Unix socket whose peer has asked, and waits. From then on bytes go through a passage.
    void share_memory();

    /// Gives up a plain socket that has no backlog. Nothing more is heard of it, or may be asked.
    Descriptor release();

    /// Drops the backlog and ends the connection. `on_closed` follows in the loop's next turn.
    void close();

private:
    /// Writes until the socket is full, and returns the number of bytes that it took.
    template <typename Pieces, typename Projection>
    std::size_t write(const Pieces& pieces, Projection bytes_in) {
        std::array<iovec, IOV_MAX> vectors;
        std::size_t sent = 0;
        std::size_t offered = 0;
        for (auto next = pieces.begin(); next != pieces.end() && sent == offered;) {
            std::size_t count = 0;
            for (; next != pieces.end() && count < vectors.size(); ++next) {
                const ByteView bytes = std::invoke(bytes_in, *next);
                vectors[count++] = {const_cast<std::byte*>(bytes.data()), bytes.size()};
                offered += bytes.size();
            }
            sent += write_once(std::span{vectors}.first(count));
        }
        return sent;
    }

    std::size_t write_once(std::span<iovec> vectors);
    void keep(ByteView bytes, const SharedBytes* owner);
    void send_backlog();
    void receive();
    void update_interest();
    void on_ready(std::uint32_t events) override;
    void serve_socket(std::uint32_t events);
    void fail_for_good();

    // stream_passage.cpp
    [[nodiscard]] passage::Wishes wishes() const;
    [[nodiscard]] bool has_work() const override;
    void work() override;
    bool ask_for_bell() override;
    void withdraw() override;
    void answer_bell();

    EventLoop& loop_;
    Descriptor socket_;
    Handler& handler_;
    /// Null unless memory is shared.
    std::unique_ptr<passage::End> passage_;
    std::deque<SharedBytes> backlog_;
    std::size_t backlog_bytes_ = 0;
    std::uint32_t interest_ = EPOLLIN;
    bool paused_ = false;
    bool closed_ = false;
};

}  // namespace quoin::net
