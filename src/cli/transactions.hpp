// What dspmqtrn and rsvmqtrn have in common.
#pragma once

#include <optional>
#include <string>

#include "cli/control.hpp"
#include "cli/messaging/session.hpp"

namespace quoin::cli {

/// Connects on this machine, whatever MQSERVER says. Without a name, to the default queue manager.
ControlResult<Session> connect_for_transactions(const std::optional<std::string>& name);

/// For a connection or a request that was refused.
tl::unexpected<ControlFailure> fail_to_ask(const Refusal& refusal);

}  // namespace quoin::cli
