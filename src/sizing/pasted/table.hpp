// A vendor's table of costs, as people paste or save it. docs/sizing.md has the forms.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "sizing/report.hpp"

namespace quoin::sizing::pasted {

/// An error gives `name`, the line and the cause. Nothing ambiguous is read.
Result<Report> read_table(std::string_view utf8, const std::string& name);

}  // namespace quoin::sizing::pasted
