// An estimate for a terminal, a program and a browser.
#pragma once

#include <string>

#include "sizing/estimate.hpp"

namespace quoin::sizing {

/// Without the warnings, which belong on standard error.
std::string as_table(const Estimate& estimate);

std::string as_json(const Estimate& estimate);

/// One page, with no script and nothing to fetch.
std::string as_html(const Estimate& estimate);

}  // namespace quoin::sizing
