// What commands know of TLS. The keys themselves are the server's. Pure.
#pragma once

#include <string_view>

#include "admin/command.hpp"

namespace quoin::admin {

/// Refuses a value for SSLCIPH or SSLPEER with which no channel could start.
Attempt<void> check_tls_assignment(const Assignment& assignment);

/// Whether the text is REFRESH SECURITY TYPE(SSL).
bool refreshes_tls(std::string_view text);

Failure failed_tls_refresh(const Refusal& refusal);

}  // namespace quoin::admin
