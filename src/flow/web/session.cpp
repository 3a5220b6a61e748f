#include "flow/web/session.hpp"

#include <array>
#include <set>
#include <utility>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "flow/web/paths.hpp"

namespace quoin::flow::web {
namespace {

constexpr auto gateway_timeout = static_cast<http::Status>(504);

}  // namespace

Session::Session(Surroundings& surroundings, const std::vector<FrontDesk*>& desks,
                 net::Descriptor socket)
    : surroundings_(surroundings),
      desks_(desks),
      stream_(surroundings.loop, std::move(socket), *this),
      conversation_(*this, *this, surroundings.loop, {}) {}

void Session::respond(http::Response response) {
    stop_waiting();
    hold(response.body.size());
    exchange_->respond(std::move(response));
}

void Session::wind_down() {
    is_winding_down_ = true;
    if (is_reading_body_) {
        give_up(http::Status::service_unavailable, "the service is closing this connection");
    }
    conversation_.wind_down();
    if (ticket_ != 0) {
        give_up(http::Status::service_unavailable, "the service is stopping");
    }
}

std::optional<SteadyTime> Session::waiting_since() const {
    return is_winding_down_ ? std::nullopt : conversation_.waiting_since();
}

void Session::on_bytes(ByteView bytes) {
    conversation_.receive(bytes);
    // What has come is counted, and not what is declared, which costs a sender nothing.
    if (is_reading_body_ && !hold(bytes_held_ + bytes.size())) {
        turn_away(fmt::format("{} MB of requests are in hand", most_bytes_held >> 20));
    }
}

void Session::send(ByteView head, const SharedBytes& body) {
    struct Piece {
        ByteView bytes;
        const SharedBytes* owner;
    };
    const std::array<Piece, 2> both{{{head, nullptr}, {body.view(), &body}}};
    stream_.send(std::span<const Piece>{both}.first(body.empty() ? 1 : 2));
}

void Session::set_reading(bool is_wanted) {
    is_wanted ? stream_.resume_reading() : stream_.pause_reading();
}

http::Task Session::serve(http::Exchange& exchange) {
    exchange_ = &exchange;
    if (std::optional<http::Response> response = choose_desk(exchange.request())) {
        exchange.respond(std::move(*response));
        return nullptr;
    }
    is_reading_body_ = true;
    exchange.read_body(desk_->size_limit, [this](const SharedBytes& body) { hand_in(body); });
    return {this, [](Session* session) { session->end_request(); }};
}

http::Response Session::explain(const http::Peer& /*peer*/, const http::Rejection& rejection) {
    is_reading_body_ = false;
    return desk_ == nullptr ? refusal_for({}, {}, rejection)
                            : refusal_for(desk_->entrance, exchange_->request(), rejection);
}

/// Gives the response instead, if the request is not one for a flow.
std::optional<http::Response> Session::choose_desk(const http::Request& request) {
    std::set<std::string> allowed;
    for (FrontDesk* desk : desks_) {
        if (!match_path(desk->entrance, request)) {
            continue;
        }
        if (std::optional<http::Response> description = describe(desk->entrance, request)) {
            return description;
        }
        if (takes_method(desk->entrance, request.method)) {
            desk_ = desk;
            return std::nullopt;
        }
        allowed.insert(desk->entrance.methods.begin(), desk->entrance.methods.end());
    }
    const std::string path = '/' + absl::StrJoin(request.path, "/");
    if (allowed.empty()) {
        return refusal_for({}, request, {http::Status::not_found, "no flow serves " + path});
    }
    if (allowed.contains("GET")) {
        allowed.insert("HEAD");
    }
    const std::string methods = absl::StrJoin(allowed, ", ");
    http::Response response =
        refusal_for({}, request,
                    {http::Status::method_not_allowed,
                     fmt::format("{} takes {}, not {}", path, methods, request.method)});
    response.headers.push_back({"Allow", methods});
    return response;
}

void Session::hand_in(const SharedBytes& body) {
    is_reading_body_ = false;
    const Ticket ticket = ++surroundings_.last_ticket;
    if (!hold(body.size())) {
        turn_away(fmt::format("{} MB of requests are in hand", most_bytes_held >> 20));
        return;
    }
    if (!desk_->offer({ticket, exchange_->request(), std::string{text_of(body.view())}})) {
        turn_away(fmt::format("{} callers are waiting", desk_->entrance.most_callers));
        return;
    }
    ticket_ = ticket;
    surroundings_.waiting.emplace(ticket, this);
    net::EventLoop& loop = surroundings_.loop;
    deadline_ = loop.at(loop.steady_time() + desk_->entrance.timeout, [this] {
        give_up(gateway_timeout, fmt::format("the flow did not answer within {} ms",
                                             desk_->entrance.timeout.count()));
    });
}

void Session::turn_away(const std::string& why) {
    surroundings_.note_overload(fmt::format("{} at {} on port {}, which is the limit", why,
                                            desk_->entrance.path, desk_->entrance.port));
    give_up(http::Status::service_unavailable, fmt::format("the service is busy: {}", why));
}

/// A caller must know whether it is safe to ask again.
void Session::give_up(http::Status status, const std::string& why) {
    const bool is_untouched = stop_waiting();
    http::Response response = refusal_for(
        desk_->entrance, exchange_->request(),
        {status, why + (is_untouched ? ". The request has not been handled"
                                     : ". The request may have been handled, or may yet be")});
    if (is_untouched) {
        response.headers.push_back({"Retry-After", "1"});
    }
    respond(std::move(response));
}

/// Sets this request's share of the desk's bytes, and says whether they are within the limit.
bool Session::hold(std::size_t bytes) {
    desk_->bytes_held += bytes - std::exchange(bytes_held_, bytes);
    return desk_->bytes_held <= most_bytes_held;
}

/// True if no instance has seen the request.
bool Session::stop_waiting() {
    is_reading_body_ = false;
    if (ticket_ == 0) {
        return true;
    }
    surroundings_.loop.cancel(deadline_);
    surroundings_.waiting.erase(ticket_);
    return desk_->withdraw(std::exchange(ticket_, 0));
}

void Session::end_request() {
    stop_waiting();
    hold(0);
    desk_ = nullptr;
}

}  // namespace quoin::flow::web
