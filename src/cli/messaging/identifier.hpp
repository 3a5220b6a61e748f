// Message and correlation identifiers as they are typed on a command line. Pure.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <cmqc.h>

#include "base/result.hpp"

namespace quoin::cli {

/// Reads 48 hexadecimal digits, with or without JMS's `ID:`, or else a text of up to 24 bytes,
/// which is followed by zeros. Leaves `field` alone if nothing was typed. `option` is for the
/// error.
Result<void> read_identifier(std::string_view option, const std::optional<std::string>& typed,
                             MQBYTE24& field);

std::string spell_identifier(const MQBYTE24& field);

}  // namespace quoin::cli
