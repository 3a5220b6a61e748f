// The grammar of headers, for requests and responses alike. For any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "http/message.hpp"

namespace quoin::http {

std::optional<std::string_view> first_named(const std::vector<Field>& fields,
                                            std::string_view name);

/// In any letter case.
bool has_header(const std::vector<Field>& headers, std::string_view name);

/// The parts of a value such as `a; b=1; c="2"`.
std::vector<Field> parts_of(std::string_view value);

/// A control character becomes a blank, so that no value can start a header of its own.
std::string on_one_line(std::string value);

bool may_have_body(Status status);

}  // namespace quoin::http
