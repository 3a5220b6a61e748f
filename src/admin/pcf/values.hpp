// How PCF carries the value of an attribute, in a command and in a reply. Pure.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "admin/pcf/parameters.hpp"

namespace quoin::admin::pcf {

/// All texts in commands and replies are in this, until they are converted.
inline constexpr std::int32_t utf8_ccsid = 1208;

/// Takes each attribute of the kind that an administrator may set.
std::vector<Assignment> take_assignments(objects::Kind kind, Parameters& parameters);

/// Takes the list of attributes that `list` gives, and any filter.
Display take_display(Subject subject, Selector list, Parameters& parameters);

Parameter as_parameter(const objects::Attribute& attribute, const objects::Value& value);

/// Padded with blanks to `width`.
Parameter text_parameter(Selector selector, std::string_view text, std::size_t width = 0);

/// The reverse of `to_hex`, padded with zeros to `width`.
Bytes bytes_from(std::string_view digits, std::size_t width);

}  // namespace quoin::admin::pcf
