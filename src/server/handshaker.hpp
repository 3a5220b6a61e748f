// Takes a stream through a TLS handshake, as either end. The arithmetic and the reading of keys
// happen on a lane of their own, and the stream is not read meanwhile. Engine thread only.
#pragma once

#include <chrono>
#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <string_view>

#include "net/stream.hpp"
#include "server/key_cache.hpp"
#include "tls/session.hpp"

namespace quoin::server {

struct HandshakePlan {
    trust::KeySource keys;
    tls::Terms terms;
    /// The file of a self-signed certificate, to make and use if there are no keys. Often empty.
    std::string stand_in = {};
};

class Handshaker {
public:
    static constexpr std::chrono::seconds time_limit{10};
    static constexpr std::size_t most_kibibytes = 64;
    /// When more than this are waiting for their peers, the one that has waited longest is ended.
    static constexpr std::size_t most_waiting = 512;

    /// What a process's handshakes have in common. It outlives them.
    struct Shared {
        Runtime& runtime;
        std::shared_ptr<KeyCache> keys = std::make_shared<KeyCache>();
        std::list<Handshaker*> waiting = {};
    };

    class Handler {
    public:
        /// `requested_name` is the server name that a client has asked for, if any.
        virtual HandshakePlan plan_for(std::string_view requested_name) = 0;

        /// `unread` came after the handshake. The handshaker may be destroyed within this call.
        virtual void on_secured(tls::Session session, ByteView unread) = 0;

        /// The stream closes soon afterwards.
        virtual void on_failed(const Refusal& refusal) = 0;

    protected:
        ~Handler() = default;
    };

    Handshaker(Shared& shared, net::Stream& stream, Handler& handler, tls::Role role);
    ~Handshaker();

    Handshaker(const Handshaker&) = delete;
    Handshaker& operator=(const Handshaker&) = delete;

    /// Takes what the stream has read. A client begins with no bytes.
    void receive(ByteView bytes);

    /// Fails, and closes the stream.
    void give_up(std::string explanation);

    /// The stream has closed. `release` runs, now or later, when no work is left on the lane: the
    /// peer's last words may explain it, and a peer should not leave work behind that no limit on
    /// sockets counts. It may destroy the handshaker.
    void on_closed(Job release);

private:
    struct Work;

    void start_step(std::optional<HandshakePlan> plan);
    void finish_step();
    void await_peer();
    void stop_waiting();
    void fail(const Refusal& refusal);

    Shared& shared_;
    net::Stream& stream_;
    Handler& handler_;
    /// Null once it has failed.
    std::shared_ptr<Work> work_;
    TimerId timer_;
    std::optional<std::list<Handshaker*>::iterator> place_in_waiting_;
    std::size_t received_ = 0;
    bool is_working_ = false;
    bool has_failed_ = false;
    Job release_;
};

}  // namespace quoin::server
