// How a tool logs in when its command line names no user.
#pragma once

#include <optional>

#include "cli/messaging/session.hpp"

namespace quoin::cli {

/// Asks for the password of QUOIN_USER, once, if there is a terminal and no QUOIN_PASSWORD_FILE.
/// Otherwise it is unset, and those variables are left to the library.
const std::optional<Login>& typed_login();

}  // namespace quoin::cli
