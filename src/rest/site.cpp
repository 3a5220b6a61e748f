#include "rest/site.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "rest/call.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using http::Status;

/// Who may use a route. Each asks all that those before it do.
enum class Entry : std::uint8_t {
    anyone,
    /// Whoever can send a password unseen.
    in_private,
    logged_in,
    /// A user who may connect to the queue manager.
    connected,
};

struct Route {
    std::string_view method;
    /// `API` stands for `ibmmq/rest/v1` and so on, and `TOPIC` and `FILE` for one or more segments.
    std::string_view pattern;
    Entry entry;
    void (*serve)(Call&);
    /// The parameters that it knows. To ignore another could get the wrong message.
    std::string_view parameters = {};
};

constexpr std::string_view message_path = "API/messaging/qmgr/QMGR/queue/NAME/message";

constexpr Route routes[] = {
    {"GET", "health/started", Entry::anyone, probe_started},
    {"GET", "health/ready", Entry::anyone, probe_ready},
    {"GET", "health/healthy", Entry::anyone, probe_healthy},
    {"GET", "metrics", Entry::logged_in, show_metrics},
    {"POST", "API/login", Entry::in_private, log_in},
    {"GET", "API/login", Entry::logged_in, show_login},
    {"DELETE", "API/login", Entry::logged_in, log_out},
    {"GET", "API/admin/installation", Entry::logged_in, show_installation, "attributes"},
    {"GET", "API/admin/installation/NAME", Entry::logged_in, show_installation, "attributes"},
    {"GET", "API/admin/qmgr", Entry::logged_in, show_queue_manager, "attributes status state"},
    {"GET", "API/admin/qmgr/QMGR", Entry::logged_in, show_queue_manager, "attributes status state"},
    {"POST", "API/admin/action/qmgr/QMGR/mqsc", Entry::connected, run_command},
    {"POST", message_path, Entry::connected, put_message},
    {"GET", message_path, Entry::connected, browse_message, "messageId correlationId"},
    {"DELETE", message_path, Entry::connected, get_message, "messageId correlationId wait"},
    {"GET", "API/messaging/qmgr/QMGR/queue/NAME/messagelist", Entry::connected, list_messages,
     "messageId correlationId limit"},
    {"POST", "API/messaging/qmgr/QMGR/topic/TOPIC/message", Entry::connected, publish_message},
    {"GET", "", Entry::anyone, lead_to_console},
    {"GET", "console", Entry::anyone, lead_to_console},
    {"GET", "ibmmq/console", Entry::anyone, lead_to_console},
    {"GET", "console/FILE", Entry::anyone, show_console_file},
    {"GET", "quoin/v1/notices", Entry::logged_in, list_notices},
    {"GET", "quoin/v1/queues", Entry::connected, list_queues, "search system sort offset limit"},
    {"GET", "quoin/v1/queues/NAME", Entry::connected, list_queues},
    {"GET", "quoin/v1/queues/NAME/messages", Entry::connected, page_through_messages,
     "after limit selector"},
    {"GET", "quoin/v1/queues/NAME/messages/TOKEN", Entry::connected, show_message, "ccsid"},
    {"DELETE", "quoin/v1/queues/NAME/messages/TOKEN", Entry::connected, delete_message},
    {"POST", "quoin/v1/queues/NAME/messages/TOKEN/move", Entry::connected, move_message, "to"},
    {"POST", "quoin/v1/queues/NAME/messages/TOKEN/retry", Entry::connected, retry_message},
    {"POST", "quoin/v1/mqi/MQCONN", Entry::connected, connect_exerciser},
    {"POST", "quoin/v1/mqi/NAME", Entry::logged_in, exercise_verb},
};

using Segments = std::span<const std::string>;

std::vector<std::string> split(std::string_view text, char separator) {
    return absl::StrSplit(std::string{text}, separator, absl::SkipEmpty{});
}

/// How many segments of `path`, which is not empty, a word of a pattern takes. 0 if it does not
/// fit.
std::size_t match_word(std::string_view word, Segments path, Place& place) {
    if (word == "API") {
        const bool fits = path.size() >= 3 && path[0] == "ibmmq" && path[1] == "rest" &&
                          (path[2] == "v1" || path[2] == "v2" || path[2] == "v3");
        place.version = fits ? path[2].back() - '0' : 0;
        return fits ? 3 : 0;
    }
    if (word == "TOPIC" || word == "FILE") {
        const Segments taken = path.first(path.size() - (word == "TOPIC" ? 1 : 0));
        place.name = absl::StrJoin(taken, "/");
        return taken.size();
    }
    if (word == "TOKEN") {
        place.token = path.front();
        return 1;
    }
    if (word == "QMGR" || word == "NAME") {
        (word == "QMGR" ? place.queue_manager : place.name) = path.front();
        return 1;
    }
    return word == path.front() ? 1 : 0;
}

std::optional<Place> match(const Route& route, Segments path) {
    if (!path.empty() && path.back().empty()) {
        path = path.first(path.size() - 1);
    }
    Place place;
    for (const std::string& word : split(route.pattern, '/')) {
        const std::size_t taken = path.empty() ? 0 : match_word(word, path, place);
        if (taken == 0) {
            return std::nullopt;
        }
        path = path.subspan(taken);
    }
    return path.empty() ? std::optional{std::move(place)} : std::nullopt;
}

http::Response no_route(const std::string& allowed_methods) {
    if (allowed_methods.empty()) {
        return response_of(Problem{Status::not_found, "MQWB0116E", "Nothing is served at this URL.",
                                   "See docs/rest.md for the paths that Quoin has."});
    }
    http::Response response = response_of(Problem{Status::method_not_allowed, "MQWB0116E",
                                                  "This URL does not take that method.",
                                                  fmt::format("Use one of: {}.", allowed_methods)});
    response.headers.push_back({"Allow", allowed_methods});
    return response;
}

Checked<void> check_privacy(const Call& call) {
    const http::Peer& peer = call.exchange.peer();
    if (peer.is_encrypted || peer.is_on_this_machine) {
        return {};
    }
    call.surroundings.log.warning(fmt::format(
        "Refused a request from {}: it came from another machine without TLS", peer.address));
    return tl::unexpected{Problem{Status::forbidden, "MQWB0103E",
                                  "No password or token is accepted from another machine by HTTP.",
                                  "Use https, on the same port."}};
}

/// A page of another site can make a browser send its cookie, but not a header of the page's own.
Checked<void> check_forgery(const Route& route, const Call& call) {
    if (route.method == "GET" || route.entry < Entry::logged_in ||
        call.request().header("ibm-mq-rest-csrf-token")) {
        return {};
    }
    return tl::unexpected{Problem{Status::unauthorized, "MQWB0100E",
                                  "The header ibm-mq-rest-csrf-token is missing.",
                                  "Send it, with any value."}};
}

Checked<void> check_target(const Route& route, const Call& call) {
    const std::optional<std::string>& named = call.place.queue_manager;
    if (named && *named != call.surroundings.queue_manager.name().view()) {
        return tl::unexpected{unknown_queue_manager(*named)};
    }
    const std::vector<std::string> known = split(route.parameters, ' ');
    for (const http::Field& parameter : call.request().query) {
        if (std::ranges::count(known, parameter.name) == 0) {
            return bad_request(fmt::format("This URL has no parameter '{}'. It has: {}.",
                                           parameter.name,
                                           known.empty() ? "none" : route.parameters));
        }
    }
    return {};
}

void serve_user(const Route& route, Call& call) {
    if (const auto checked = check_target(route, call); !checked) {
        call.fail(checked.error());
        return;
    }
    if (route.entry == Entry::connected) {
        constexpr std::int32_t utf8 = 1208;
        auto connection =
            call.surroundings.queue_manager.connect({.user = UserName{call.identity.user},
                                                     .name = ApplicationName{"Quoin REST API"},
                                                     .ccsid = utf8,
                                                     .identity = call.identity});
        if (!connection) {
            call.refuse("connect", connection.error());
            return;
        }
        call.connection = std::move(*connection);
    }
    route.serve(call);
}

void follow(const Route& route, Call& call) {
    const auto checked =
        (route.entry == Entry::anyone ? Checked<void>{} : check_privacy(call)).and_then([&] {
            return check_forgery(route, call);
        });
    if (!checked) {
        call.fail(checked.error());
    } else if (route.entry < Entry::logged_in) {
        route.serve(call);
    } else {
        authenticate(call, [&route, &call] { serve_user(route, call); });
    }
}

}  // namespace

http::Task Site::serve(http::Exchange& exchange) {
    const http::Request& request = exchange.request();
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    std::string allowed_methods;
    for (const Route& route : routes) {
        std::optional<Place> place = match(route, request.path);
        if (place && route.method == method) {
            const auto call = std::make_shared<Call>(surroundings_, exchange, std::move(*place));
            follow(route, *call);
            return call;
        }
        if (place) {
            allowed_methods.append(allowed_methods.empty() ? "" : ", ").append(route.method);
        }
    }
    exchange.respond(no_route(allowed_methods));
    return {};
}

http::Task OpenMetrics::serve(http::Exchange& exchange) {
    const http::Request& request = exchange.request();
    const bool is_for_metrics = request.path == std::vector<std::string>{"metrics"};
    if (!is_for_metrics || (request.method != "GET" && request.method != "HEAD")) {
        exchange.respond(no_route(is_for_metrics ? "GET" : ""));
        return {};
    }
    const auto call = std::make_shared<Call>(site_.surroundings(), exchange, Place{});
    call->identity.is_administrator = true;
    show_metrics(*call);
    return call;
}

http::Response Site::explain(const http::Peer& peer, const http::Rejection& rejection) {
    surroundings_.log.warning(
        fmt::format("Refused an HTTP request from {}: {}", peer.address, rejection.explanation));
    return response_of(bad_request(rejection.explanation, rejection.status).value());
}

}  // namespace quoin::rest
