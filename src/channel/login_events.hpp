// Tells the queue manager's events what has become of an MQCONN. Engine thread only.
#pragma once

#include <string_view>

#include "channel/outlet.hpp"
#include "wire/calls.hpp"

namespace quoin::security {
struct Verdict;
}

namespace quoin::channel {

void report_refused_password(const Outlet& outlet, const wire::ConnectCall& call,
                             std::string_view user);

/// The channel rules that have blocked it, or would have.
void report_verdict(const Outlet& outlet, const wire::ConnectCall& call,
                    const security::Verdict& verdict);

/// It lacks the authority to connect.
void report_refused_connection(const Outlet& outlet, const wire::ConnectCall& call,
                               std::string_view user);

}  // namespace quoin::channel
