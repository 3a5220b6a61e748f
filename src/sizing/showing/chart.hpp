// Load against rate, for the chosen number of cores and its neighbours.
#pragma once

#include <string>

#include "sizing/estimate.hpp"

namespace quoin::sizing {

/// An `svg` element, which holds no text of the user's. The page's style sheet colours its classes.
std::string chart_of(const Estimate& estimate);

}  // namespace quoin::sizing
