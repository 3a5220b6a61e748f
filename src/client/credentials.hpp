// Finds the user and password that a connect is to send.
#pragma once

#include <optional>

#include "client/versioned.hpp"
#include "wire/credentials.hpp"

namespace quoin::client {

/// Those in the MQCSP, or else those of QUOIN_USER and QUOIN_PASSWORD_FILE, or else none.
Outcome<std::optional<wire::Credentials>> credentials_for(const Versioned<MQCNO>& options);

}  // namespace quoin::client
