// Reasons to doubt an estimate whose sum is right.
#pragma once

#include <string>
#include <vector>

#include "sizing/estimate.hpp"

namespace quoin::sizing {

std::vector<std::string> warnings_about(const Estimate& estimate);

}  // namespace quoin::sizing
