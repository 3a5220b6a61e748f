// Numbers as people of either convention write them, and as the working shows them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace quoin::sizing {

/// No figure is larger, so no product of a few figures overflows.
inline constexpr double largest_figure = 1e12;

/// What a text without a sign means in each convention. `3,430.6` has only the first meaning,
/// `98,3` only the second, and `5,732` both.
struct Numeral {
    static Numeral read(std::string_view text);

    [[nodiscard]] bool is_number() const { return with_point || with_comma; }
    [[nodiscard]] bool is_ambiguous() const {
        return with_point && with_comma && *with_point != *with_comma;
    }
    /// The meaning with a decimal point, if it has one.
    [[nodiscard]] double value() const { return with_point.value_or(with_comma.value_or(0)); }
    /// Of an ambiguous one: `could be 5.732 or 5732`.
    [[nodiscard]] std::string doubt() const;

    std::optional<double> with_point;
    std::optional<double> with_comma;
};

/// A number that stands alone. A point marks decimals, and so does a comma that cannot mark
/// thousands.
Result<double> parse_number(std::string_view text);

/// To 12 significant digits, which drops what binary arithmetic adds to decimal figures.
double tidied(double value);

/// With at most so many decimals, or as many as a small number needs for three digits.
std::string figure(double value, int decimals = 4);

/// Between quotes, and cut short if it is long.
std::string cited(std::string_view text);

/// With plain blanks and hyphens for the typographic ones that come with pasted text.
std::string plainly_typed(std::string_view text);

}  // namespace quoin::sizing
