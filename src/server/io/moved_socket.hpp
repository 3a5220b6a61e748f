// A socket that has moved to an I/O thread, as the engine's thread sees it. It makes no system call
// but to wake that thread. Engine thread only.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "channel/service.hpp"
#include "net/stream.hpp"
#include "server/io/crossing.hpp"

namespace quoin::server::io {

class MovedSocket final : public channel::Transport {
public:
    /// The bytes that it hears of are decrypted and expanded.
    class Owner : public net::Stream::Handler {
    public:
        virtual void on_malformed(const Error& error) = 0;
        /// Why the socket is about to close, if that is worth a line in the log.
        virtual void on_trouble(std::string_view cause) = 0;

    protected:
        ~Owner() = default;
    };

    MovedSocket(net::EventLoop& engine, Thread& thread, Cargo cargo, Owner& owner);
    ~MovedSocket() override;

    MovedSocket(const MovedSocket&) = delete;
    MovedSocket& operator=(const MovedSocket&) = delete;

    void send(std::span<const channel::Piece> pieces) override;
    [[nodiscard]] std::size_t backlog() const override;
    void pause_reading() override { is_paused_ = true; }
    void resume_reading() override;
    void close() override;
    [[nodiscard]] std::optional<wire::CompressionFigures> compression_figures() const override;
    void forget_conversation(std::uint32_t conversation) override;

    /// Whether the socket is not yet known to have taken everything. It asks, for the next time.
    bool may_have_unsent();

    // The carrier's news. Any may destroy this.
    void on_bytes(ByteView bytes);
    void on_blocked() { is_blocked_ = true; }
    void on_sent(std::size_t size);
    void on_malformed(const Error& error);
    void on_ended(std::string_view trouble);

private:
    void tell(auto order);
    void deliver(ByteView bytes);
    /// Delivers what came during a pause, and then any end.
    void catch_up();
    void catch_up_soon();

    std::shared_ptr<Crossing> crossing_;
    Owner& owner_;
    Bytes held_;
    /// It follows what is held.
    std::optional<Error> malformation_;
    std::size_t consumed_ = 0;
    std::size_t unconfirmed_ = 0;
    bool is_blocked_ = false;
    bool is_paused_ = false;
    bool has_ended_ = false;
    /// It has been closed, or could not send. What is held no longer counts.
    bool is_abandoned_ = false;
};

}  // namespace quoin::server::io
