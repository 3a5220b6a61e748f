// Reads the JSON bodies of requests. No error quotes a value, which could be a secret. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rest/console/fields.hpp"
#include "rest/problem.hpp"
#include "security/identity.hpp"

namespace quoin::rest {

Checked<void> check_is_json(const http::Request& request);

/// Unset for what no MQI client could send: no user, a NUL, or more than an MQCSP holds.
std::optional<security::Credentials> credentials_of(std::string user, std::string password);

Checked<security::Credentials> read_login(std::string_view body);

/// An object of strings and whole numbers.
Checked<Fields> read_fields(std::string_view body);

struct CommandRequest {
    /// One MQSC command, however it came.
    std::string text;
    /// It came as runCommandJSON, and is answered in kind.
    bool is_structured = false;
};

Checked<CommandRequest> read_command(std::string_view body);

}  // namespace quoin::rest
