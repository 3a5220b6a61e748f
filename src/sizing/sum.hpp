// A cost as a sum and difference of numbers and patterns: `2.633 + 0.488`, `y - x + 2 * z`.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::sizing {

struct Summand {
    /// Negative for what is taken out.
    double factor = 1;
    /// Empty for a number.
    std::string pattern;
    double cpu_ms = 0;

    friend bool operator==(const Summand&, const Summand&) = default;
};

/// A hyphen with no blank beside it belongs to a name, if `is_pattern` knows that name.
Result<std::vector<Summand>> parse_sum(std::string_view text,
                                       const std::function<bool(std::string_view)>& is_pattern);

}  // namespace quoin::sizing
