#include <charconv>

#include <fmt/core.h>

#include "cli/frame/syntax.hpp"

namespace quoin::cli {

Result<std::int64_t> parse_number(std::string_view text, const Number& number) {
    std::int64_t value = 0;
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
    if (error != std::errc{} || stop != end || value < number.least || value > number.most) {
        return fail(fmt::format("'{}' is not a whole number from {} to {}", text, number.least,
                                number.most));
    }
    return value;
}

}  // namespace quoin::cli
