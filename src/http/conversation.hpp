// The state machine of one HTTP connection: it serves requests one at a time and in order, and
// keeps the peer to the limits. It does no I/O. Engine thread only.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/runtime.hpp"
#include "http/parser.hpp"
#include "http/site.hpp"

namespace quoin::http {

/// A socket. None of these calls the conversation or destroys it before returning.
class Transport {
public:
    /// What the socket does not take at once is kept, as the backlog.
    virtual void send(ByteView head, const SharedBytes& body) = 0;
    [[nodiscard]] virtual std::size_t backlog() const = 0;

    /// False once a write has failed, which leaves no backlog.
    [[nodiscard]] virtual bool is_open() const = 0;

    virtual void set_reading(bool is_wanted) = 0;
    virtual void close() = 0;

protected:
    ~Transport() = default;
};

class Conversation final : private Exchange {
public:
    /// The references outlive it.
    Conversation(Site& site, Transport& transport, Runtime& runtime, Peer peer);
    ~Conversation();

    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;

    void receive(ByteView bytes);

    /// The transport's backlog has all been sent.
    void drained();

    /// Any request in progress is the last.
    void wind_down();

    /// Since when it has waited for the peer to send something. Unset while it is being answered.
    [[nodiscard]] std::optional<SteadyTime> waiting_since() const;

private:
    enum class Stage : std::uint8_t { idle, head, working, body, sending, answered, ending };

    [[nodiscard]] const Peer& peer() const override { return peer_; }
    [[nodiscard]] const Request& request() const override { return parser_.request(); }
    void read_body(std::size_t limit, Callback<SharedBytes> done) override;
    void respond(Response response) override;
    void respond_and_confirm(Response response, Job sent) override;
    void finish() override;

    void enter(Stage next);
    void after(std::chrono::seconds delay, void (Conversation::*step)());
    void soon(void (Conversation::*step)());
    void cancel_timer();

    void await_request();
    void parse_head();
    void begin_body();
    void parse_body();
    Parser::Progress take_body(std::size_t limit);
    void drop_taken(std::string_view rest);
    void time_out();
    void reject(const Rejection& rejection);
    void send(const Response& response, Job sent);
    void watch_backlog();
    void close();

    Site& site_;
    Transport& transport_;
    Runtime& runtime_;
    Peer peer_;

    Stage stage_ = Stage::idle;
    SteadyTime stage_began_;
    std::optional<TimerId> timer_;
    /// A step that was left for soon runs only if this is still there.
    std::shared_ptr<void> due_;
    std::string unparsed_;
    Parser parser_;
    /// Whether all of the request has been read.
    bool is_whole_ = false;
    bool is_last_ = false;
    std::size_t body_limit_ = 0;
    std::size_t last_backlog_ = 0;
    Callback<SharedBytes> body_read_;
    Job sent_;
    Task task_;
};

}  // namespace quoin::http
