#include "engine/get_rules.hpp"

#include <fmt/core.h>

#include "engine/option_rules.hpp"
#include "engine/selection.hpp"

namespace quoin::engine {
namespace {

Outcome<void> check_access(const Handle& handle, GetOptions options) {
    Outcome<void> allowed;
    if (options.has(browse_options | under_cursor_options | MQGMO_UNLOCK)) {
        allowed = handle.require(MQOO_BROWSE, "MQOO_BROWSE", Reason::not_open_for_browse);
    }
    if (allowed && !options.has(browse_options | MQGMO_UNLOCK)) {
        allowed = handle.require(input_options, "an input option", Reason::not_open_for_input);
    }
    if (allowed && options.has(MQGMO_MARK_BROWSE_CO_OP | MQGMO_UNMARK_BROWSE_CO_OP)) {
        allowed = handle.require(MQOO_CO_OP, "MQOO_CO_OP, which a co-operative mark needs",
                                 Reason::options_error);
    }
    return allowed;
}

Outcome<void> check_wait(const GetRequest& request) {
    if (request.options.has(MQGMO_WAIT) && request.wait_interval < MQWI_UNLIMITED) {
        return refuse(Reason::wait_interval_error,
                      fmt::format("WaitInterval is {}, and must be MQWI_UNLIMITED or at least 0",
                                  request.wait_interval));
    }
    if (request.options.has(MQGMO_WAIT) && request.match.options.has(MQMO_MATCH_MSG_TOKEN) &&
        !request.match.token.is_none() && !request.options.has(under_cursor_options)) {
        return refuse(Reason::msg_token_error, "MQMO_MATCH_MSG_TOKEN cannot go with MQGMO_WAIT");
    }
    return {};
}

}  // namespace

Outcome<Filter> check_get(ConnectionState& connection, HandleId handle, const GetRequest& request) {
    return connection.handles.find(handle).and_then([&](const Handle* open) {
        return check_options(request.options)
            .and_then([&] { return check_access(*open, request.options); })
            .and_then([&] { return check_wait(request); })
            .and_then([&] { return filter_for(connection.core, *open, request); });
    });
}

}  // namespace quoin::engine
