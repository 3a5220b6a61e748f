// How a client names its channel in a handshake's Server Name Indication, before any MQ flow:
// `APP.SVRCONN` becomes `app2e-svrconn.chl.mq.ibm.com`. The name is never looked up.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace quoin::trust {

std::string server_name_of(std::string_view channel);

/// Nothing for an ordinary host name.
std::optional<std::string> channel_in(std::string_view server_name);

}  // namespace quoin::trust
