// One caller's socket, joined to its conversation. It takes each request to the right desk, and
// sees that it gets one response. Only the reception's thread may call it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "flow/web/front_desk.hpp"
#include "http/conversation.hpp"
#include "net/stream.hpp"

namespace quoin::flow::web {

class Session final : private net::Stream::Handler, private http::Transport, private http::Site {
public:
    /// For the bodies of one entrance's requests and responses together.
    static constexpr std::size_t most_bytes_held = 256 * 1024 * 1024;

    /// It outlives the sessions.
    struct Surroundings {
        net::EventLoop& loop;
        Ticket last_ticket;
        /// Hears why a request was turned away for want of room.
        Callback<const std::string&> note_overload;
        /// Destroys a session whose socket has ended.
        Callback<const Session*> remove;
        std::map<Ticket, Session*> waiting = {};
    };

    /// `desks` are those of its port, in order of precedence. They outlive it.
    Session(Surroundings& surroundings, const std::vector<FrontDesk*>& desks,
            net::Descriptor socket);

    Result<void> start() { return stream_.start(); }

    /// Requires a request that has not been answered.
    void respond(http::Response response);

    /// Tells a caller who waits that the service is stopping, and then closes the socket.
    void wind_down();

    /// Since when it has waited for its peer. Unset while it answers, and once it is winding down.
    [[nodiscard]] std::optional<SteadyTime> waiting_since() const;

    [[nodiscard]] std::size_t backlog() const override { return stream_.backlog(); }

private:
    void on_bytes(ByteView bytes) override;
    void on_drained() override { conversation_.drained(); }
    void on_closed() override { surroundings_.remove(this); }

    void send(ByteView head, const SharedBytes& body) override;
    [[nodiscard]] bool is_open() const override { return stream_.is_open(); }
    void set_reading(bool is_wanted) override;
    void close() override { stream_.close(); }

    http::Task serve(http::Exchange& exchange) override;
    http::Response explain(const http::Peer& peer, const http::Rejection& rejection) override;

    std::optional<http::Response> choose_desk(const http::Request& request);
    void hand_in(const SharedBytes& body);
    void turn_away(const std::string& why);
    void give_up(http::Status status, const std::string& why);
    bool hold(std::size_t bytes);
    bool stop_waiting();
    void end_request();

    Surroundings& surroundings_;
    const std::vector<FrontDesk*>& desks_;
    net::Stream stream_;
    bool is_winding_down_ = false;

    // Of the request in hand.
    http::Exchange* exchange_ = nullptr;
    FrontDesk* desk_ = nullptr;
    bool is_reading_body_ = false;
    std::size_t bytes_held_ = 0;
    /// Not 0 while the flow owes it an answer.
    Ticket ticket_ = 0;
    TimerId deadline_;

    /// The last, because its end ends the request.
    http::Conversation conversation_;
};

}  // namespace quoin::flow::web
