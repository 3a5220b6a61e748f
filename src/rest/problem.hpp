// A request that has failed, with IBM's status codes, message ids and form of body. Pure.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "http/json.hpp"
#include "http/message.hpp"

namespace quoin::rest {

struct Problem {
    http::Status status;
    std::string_view message_id;
    std::string message;
    /// What the caller can do about it.
    std::string action;
    Reason reason = Reason::none;
    std::string explanation = {};
};

template <typename T>
using Checked = tl::expected<T, Problem>;

/// Something in the request cannot be understood. The message is one or more whole sentences.
tl::unexpected<Problem> bad_request(std::string message,
                                    http::Status status = http::Status::bad_request);

Problem unauthenticated(std::string message);
Problem unknown_queue_manager(std::string_view name);

/// `attempt` completes "Cannot", as in `put to 'ORDERS'`.
Problem refused(std::string_view attempt, const Refusal& refusal);

http::Response response_of(const Problem& problem);
http::Response response_of(const http::Json& body, http::Status status = http::Status::ok);

}  // namespace quoin::rest
