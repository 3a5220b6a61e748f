#include "rest/problem.hpp"

#include <utility>

#include <cmqc.h>
#include <fmt/core.h>

namespace quoin::rest {

using http::Json;
using http::Status;

tl::unexpected<Problem> bad_request(std::string message, Status status) {
    return tl::unexpected{Problem{status, "MQWB0107E", std::move(message),
                                  "Correct the request, and send it again."}};
}

Problem unauthenticated(std::string message) {
    return {Status::unauthorized, "MQWB0104E", std::move(message),
            "Give a user and password by basic authentication, or the cookie from POST /login."};
}

Problem unknown_queue_manager(std::string_view name) {
    return {Status::not_found, "MQWB0009E", fmt::format("This is not queue manager '{}'.", name),
            "GET /admin/qmgr gives the name of the one that this port serves.",
            Reason::q_mgr_name_error};
}

Problem refused(std::string_view attempt, const Refusal& refusal) {
    Problem problem{Status::internal_server_error,
                    "MQWB0004E",
                    fmt::format("Cannot {}: {} {}.", attempt, static_cast<int>(refusal.reason),
                                name_of(refusal.reason)),
                    fmt::format("See: quoin reason {}", static_cast<int>(refusal.reason)),
                    refusal.reason,
                    refusal.explanation};
    switch (refusal.reason) {
        case Reason::not_authorized:
            problem.status = Status::forbidden;
            problem.message_id = "MQWB0103E";
            break;
        case Reason::unknown_object_name:
        case Reason::unknown_alias_base_q:
            problem.status = Status::not_found;
            problem.message_id = "MQWB0037E";
            break;
        case Reason::q_mgr_quiescing:
        case Reason::q_mgr_stopping:
        case Reason::max_conns_limit_reached:
            problem.status = Status::service_unavailable;
            break;
        default:
            break;
    }
    return problem;
}

http::Response response_of(const Problem& problem) {
    // IBM's documentation calls the id messageId, and its server calls it msgId.
    const Json error = Json::object({
        {"type", Json::string("rest")},
        {"msgId", Json::string(problem.message_id)},
        {"messageId", Json::string(problem.message_id)},
        {"message", Json::string(fmt::format("{}: {}", problem.message_id, problem.message))},
        {"explanation",
         Json::string(problem.explanation.empty() ? problem.message : problem.explanation)},
        {"action", Json::string(problem.action)},
        {"completionCode", Json::number(problem.reason == Reason::none ? MQCC_OK : MQCC_FAILED)},
        {"reasonCode", Json::number(static_cast<int>(problem.reason))},
    });
    return response_of(Json::object({{"error", Json::array({error})}}), problem.status);
}

http::Response response_of(const Json& body, Status status) {
    return http::make_response(status, "application/json; charset=utf-8", body.text());
}

}  // namespace quoin::rest
