// Who is calling: a password, checked as CONNAUTH checks a client's, or the token from a login.
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "engine/channel_rule_store.hpp"
#include "engine/queue_manager.hpp"
#include "rest/bodies.hpp"
#include "rest/call.hpp"
#include "rest/resources.hpp"
#include "security/login.hpp"

namespace quoin::rest {
namespace {

using http::Json;
using http::Status;

/// Well under the limit on connections, so that wrong passwords leave room for probes and tokens.
constexpr long most_waiting = 128;
constexpr std::size_t longest_login_body = 8 * 1024;

/// A browser sends a host's cookies to all of its ports, so each console has one of its own.
std::string cookie_name(const http::Request& request) {
    if (request.header("x-requested-with") != "console") {
        return "LtpaToken2";
    }
    const std::string_view host = request.header("host").value_or("");
    const std::size_t port = host.find_last_not_of("0123456789") + 1;
    return fmt::format("QuoinConsole{}", host.substr(port));
}

void log_denial(const Call& call, const security::Denial& denial) {
    const auto& [refusal, cause] = denial;
    // It starts as a channel's entry does, and so shares the room that the log keeps for those.
    call.surroundings.log.warning(fmt::format(
        "MQCONN refused with {} ({}) for REST from {}: {}{}{}", static_cast<int>(refusal.reason),
        name_of(refusal.reason), call.exchange.peer().address, refusal.explanation,
        cause.empty() ? "" : ": ", cause));
}

void turn_away(const Call& call, const Refusal& refusal) {
    call.fail(refusal.reason == Reason::not_authorized
                  ? unauthenticated("The user and password were not accepted.")
                  : refused("log in", refusal));
}

/// Groups are looked up for each request, so a token carries no authority that its user has lost.
void identify(Call& call, const std::string& user, const std::string& proven, Job done) {
    call.look_up = engine::screen(
        call.surroundings.queue_manager,
        {.user = user, .proven = proven, .password = security::Candidate::Password::right},
        [&call, done = std::move(done)](security::Verdict verdict) mutable {
            if (!verdict.admission) {
                log_denial(call, verdict.admission.error());
                turn_away(call, verdict.admission.error().refusal);
                return;
            }
            call.identity = std::move(*verdict.admission);
            if (call.surroundings.is_for_developers && call.identity.proven == "admin") {
                call.identity.is_administrator = true;
            }
            done();
        });
}

void check_password(Call& call, security::Credentials credentials, Job done) {
    Surroundings& surroundings = call.surroundings;
    // There is no channel here to say who a caller is, so only a password can.
    security::LoginRules rules = surroundings.queue_manager.login_rules();
    rules.of_clients = security::Demand::required;
    rules.adopts_user = true;
    security::Applicant applicant{.host = call.exchange.peer().host,
                                  .credentials = std::move(credentials)};
    if (const auto early = security::admit_without_checking(rules, applicant); early && !*early) {
        log_denial(call, early->error());
        turn_away(call, early->error().refusal);
        return;
    }
    if (surroundings.waiting_room.use_count() > most_waiting) {
        turn_away(call, {Reason::max_conns_limit_reached,
                         "too many passwords are waiting to be checked: try again"});
        return;
    }
    call.login = std::make_shared<security::Login>(
        std::move(rules), std::move(applicant), surroundings.passwords, surroundings.runtime,
        [&call](const security::Denial& denial) { log_denial(call, denial); },
        [&call, place = surroundings.waiting_room,
         done = std::move(done)](const security::Admission& admission) mutable {
            if (admission) {
                identify(call, admission->user, admission->proven, std::move(done));
            } else {
                turn_away(call, admission.error().refusal);
            }
        });
}

std::optional<security::Credentials> basic_credentials(const std::string& authorization) {
    constexpr absl::string_view scheme = "Basic ";
    std::string pair;
    if (!absl::StartsWithIgnoreCase(authorization, scheme) ||
        !absl::Base64Unescape(authorization.substr(scheme.size()), &pair)) {
        return std::nullopt;
    }
    const std::size_t colon = pair.find(':');
    return colon == std::string::npos
               ? std::nullopt
               : credentials_of(pair.substr(0, colon), pair.substr(colon + 1));
}

std::optional<std::string> token_of(const Call& call) {
    return call.request().cookie(cookie_name(call.request()));
}

void check_token(Call& call, const std::string& token, Job done) {
    Surroundings& surroundings = call.surroundings;
    const auto holder = surroundings.tokens.find(token, surroundings.runtime.steady_time());
    if (holder && holder->generation == surroundings.queue_manager.login_rules().generation) {
        identify(call, holder->user, holder->proven, std::move(done));
    } else {
        call.fail({Status::unauthorized, "MQWB0112E", "The token is unknown, or has expired.",
                   "Log in again."});
    }
}

http::Response with_cookie(const Call& call, std::string_view token) {
    return {Status::no_content,
            {{"Set-Cookie", fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict{}{}",
                                        cookie_name(call.request()), token,
                                        call.exchange.peer().is_encrypted ? "; Secure" : "",
                                        token.empty() ? "; Max-Age=0" : "")}}};
}

void log_in_with(Call& call, security::Credentials credentials) {
    Surroundings& surroundings = call.surroundings;
    const std::uint64_t generation = surroundings.queue_manager.login_rules().generation;
    check_password(call, std::move(credentials), [&call, &surroundings, generation] {
        const std::string token =
            surroundings.tokens.issue({call.identity.user, call.identity.proven, generation,
                                       surroundings.runtime.steady_time()});
        call.exchange.respond(with_cookie(call, token));
    });
}

}  // namespace

void authenticate(Call& call, Job done) {
    if (const auto header = call.request().header("authorization")) {
        if (auto credentials = basic_credentials(std::string{*header})) {
            check_password(call, std::move(*credentials), std::move(done));
        } else {
            call.fail(unauthenticated("The Authorization header holds no user and password."));
        }
    } else if (const auto token = token_of(call)) {
        check_token(call, *token, std::move(done));
    } else {
        http::Response challenge = response_of(unauthenticated("Nobody is logged in."));
        // A browser would put its own dialogue in front of the page's.
        if (!call.request().header("x-requested-with")) {
            challenge.headers.push_back(
                {"WWW-Authenticate", R"(Basic realm="Quoin", charset="UTF-8")"});
        }
        call.exchange.respond(std::move(challenge));
    }
}

void log_in(Call& call) {
    // A form on another site cannot send this type, and so cannot log a browser in.
    if (const auto typed = check_is_json(call.request()); !typed) {
        call.fail(typed.error());
        return;
    }
    call.exchange.read_body(longest_login_body, [&call](const SharedBytes& body) {
        if (auto credentials = read_login(quoin::text_of(body.view()))) {
            log_in_with(call, std::move(*credentials));
        } else {
            call.fail(credentials.error());
        }
    });
}

void show_login(Call& call) {
    std::vector roles{Json::string("MQWebUser")};
    if (call.identity.is_administrator) {
        roles.insert(roles.begin(), Json::string("MQWebAdmin"));
    }
    const Json user =
        Json::object({{"name", Json::string(call.identity.user)}, {"role", Json::array(roles)}});
    call.exchange.respond(response_of(Json::object({{"user", Json::array({user})}})));
}

void log_out(Call& call) {
    call.surroundings.tokens.revoke(token_of(call).value_or(""));
    call.exchange.respond(with_cookie(call, {}));
}

}  // namespace quoin::rest
