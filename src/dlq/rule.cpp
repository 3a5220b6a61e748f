#include "dlq/rule.hpp"

#include <algorithm>

namespace quoin::dlq {

bool matches(std::string_view pattern, std::string_view text) {
    // Only the last asterisk ever has to take more, so no pattern costs exponential time.
    std::size_t after_asterisk = std::string_view::npos;
    std::size_t taken_to = 0;
    std::size_t next = 0;
    for (std::size_t position = 0; position < text.size();) {
        const bool has_next = next < pattern.size();
        if (has_next && pattern[next] == '*') {
            after_asterisk = ++next;
            taken_to = position;
        } else if (has_next && (pattern[next] == '?' || pattern[next] == text[position])) {
            ++next;
            ++position;
        } else if (after_asterisk != std::string_view::npos) {
            next = after_asterisk;
            position = ++taken_to;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

bool Rule::is_for(const Letter& letter) const {
    const auto fits = [&](const auto& each) { return matches(each.wanted, letter.*each.field); };
    const auto equals = [&](const auto& each) { return each.wanted == letter.*each.field; };
    return std::ranges::all_of(patterns, fits) && std::ranges::all_of(numbers, equals);
}

}  // namespace quoin::dlq
