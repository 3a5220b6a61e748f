// From the texts of a SERVICE definition, and of service.env, to what a program is given. Pure.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::admin {

using Variables = std::map<std::string, std::string, std::less<>>;

/// Lines of `NAME=value`, in any encoding that a script may have. `#` starts a comment line.
Result<Variables> parse_service_environment(std::string_view file);

/// Puts each variable's value in place of `+NAME+`. Other text stays, and no value is read again.
std::string with_inserts(std::string_view text, const Variables& inserts);

/// Splits at blanks outside quotes, and only then replaces inserts, so that a value is never split.
Result<std::vector<std::string>> arguments_of(std::string_view text, const Variables& inserts);

}  // namespace quoin::admin
