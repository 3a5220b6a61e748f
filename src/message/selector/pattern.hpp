// The pattern of a LIKE. Matching follows every way through it at once, a bit for each, so it reads
// the text once and never backtracks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::message::selector {

class Pattern {
public:
    /// Both are UTF-8. `escape` is one character, or empty for none.
    static Result<Pattern> compile(std::string_view pattern, std::string_view escape);

    [[nodiscard]] bool matches(std::string_view text) const;

private:
    /// Bit N stands for having matched the pattern's first N steps. A step is a byte, or a `_`.
    using States = std::vector<std::uint64_t>;

    explicit Pattern(std::size_t most_steps);
    void add_byte(char byte);

    std::size_t steps_ = 0;
    /// The states that a `%` keeps as they are.
    States after_any_text_;
    /// The states that a `_` leads to, and that the later bytes of its character keep.
    States after_any_character_;
    /// The states that each byte leads to. The first row is for those that the pattern lacks.
    std::vector<States> after_byte_;
    std::array<std::uint16_t, 256> row_of_byte_{};
};

}  // namespace quoin::message::selector
