#include "sizing/sum.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "sizing/numbers.hpp"

namespace quoin::sizing {
namespace {

constexpr std::size_t longest_sum = 1000;
constexpr std::string_view sum_operators = "+-*()";
constexpr std::string_view sum_blanks = " \t\r\n";

class SumParser {
public:
    SumParser(std::string_view text, const std::function<bool(std::string_view)>& is_pattern)
        : rest_(text), is_pattern_(is_pattern) {}

    Result<std::vector<Summand>> parse() {
        take('=');  // As in a spreadsheet.
        auto summands = parse_terms();
        if (summands && !rest_.empty()) {
            return fail("a + or - is missing before " + cited(rest_));
        }
        return summands;
    }

private:
    using Summands = std::vector<Summand>;

    Result<Summands> parse_terms() {
        Summands all;
        bool is_negative = take('-');
        do {
            const auto term = parse_product();
            if (!term) {
                return failure_of(term);
            }
            for (Summand summand : *term) {
                summand.factor *= is_negative ? -1 : 1;
                all.push_back(std::move(summand));
            }
            is_negative = take('-');
        } while (is_negative || take('+'));
        return all;
    }

    Result<Summands> parse_product() {
        auto left = parse_operand();
        if (!left || !take('*')) {
            return left;
        }
        auto right = parse_product();
        if (!right) {
            return right;
        }
        const auto is_number = [](const Summands& operand) {
            return operand.size() == 1 && operand[0].pattern.empty();
        };
        if (!is_number(*left)) {
            std::swap(*left, *right);
        }
        if (!is_number(*left)) {
            return fail("one side of * must be a number");
        }
        for (Summand& summand : *right) {
            summand.factor *= left->front().factor * left->front().cpu_ms;
            if (std::abs(summand.factor) > largest_figure) {
                return fail("a product is more than 10^12");
            }
        }
        return right;
    }

    Result<Summands> parse_operand() {
        if (take('(')) {
            auto inner = parse_terms();
            return !inner || take(')') ? inner : fail("a ( has no )");
        }
        const std::string_view word = take_word();
        if (word.empty()) {
            return fail("a number or a pattern is missing " +
                        (rest_.empty() ? "at the end" : "before " + cited(rest_)));
        }
        const auto number =
            parse_number(word.substr(0, word.size() - (word.ends_with("ms") ? 2 : 0)));
        if (number) {
            return Summands{{.cpu_ms = *number}};
        }
        if (std::ranges::any_of(word, absl::ascii_isalpha) || is_pattern_(word)) {
            return Summands{{.pattern = std::string{word}}};
        }
        return failure_of(number);
    }

    /// Up to the next operator, or past hyphens to the end of the longest name or number.
    std::string_view take_word() {
        const auto up_to = [&](std::size_t end) {
            const std::string_view word = rest_.substr(0, end);
            return word.substr(0, word.find_last_not_of(sum_blanks) + 1);
        };
        std::size_t end = rest_.find_first_of(sum_operators);
        std::string_view word = up_to(end);
        while (end != std::string_view::npos && end > 0 && rest_[end] == '-' &&
               absl::ascii_isalnum(rest_[end - 1]) && end + 1 < rest_.size() &&
               absl::ascii_isalnum(rest_[end + 1])) {
            end = rest_.find_first_of(sum_operators, end + 1);
            if (Numeral::read(up_to(end)).is_number() || is_pattern_(up_to(end))) {
                word = up_to(end);
            }
        }
        rest_.remove_prefix(word.size());
        return word;
    }

    bool take(char symbol) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(sum_blanks), rest_.size()));
        const bool is_there = rest_.starts_with(symbol);
        rest_.remove_prefix(is_there ? 1 : 0);
        return is_there;
    }

    std::string_view rest_;
    const std::function<bool(std::string_view)>& is_pattern_;
};

/// An `x` beside a number, as in `2 x parse`, is a `*`. In `y - x + 2` it is a name.
std::string with_stars(std::string text) {
    for (std::size_t x = text.find("x "); x != std::string::npos; x = text.find("x ", x + 1)) {
        const std::size_t before = text.substr(0, x).find_last_not_of(sum_blanks);
        const std::size_t after = text.find_first_not_of(sum_blanks, x + 1);
        if (before == std::string::npos || after == std::string::npos ||
            absl::ascii_isalpha(text[x - 1])) {
            continue;
        }
        const char left = text[before];
        const char right = text[after];
        if ((absl::ascii_isdigit(left) && (absl::ascii_isalnum(right) || right == '(')) ||
            (absl::ascii_isdigit(right) && (absl::ascii_isalpha(left) || left == ')'))) {
            text[x] = '*';
        }
    }
    return text;
}

}  // namespace

Result<std::vector<Summand>> parse_sum(std::string_view text,
                                       const std::function<bool(std::string_view)>& is_pattern) {
    if (text.size() > longest_sum) {
        return fail(fmt::format("a sum may have up to {} characters", longest_sum));
    }
    const std::string plain = with_stars(plainly_typed(text));
    return SumParser{plain, is_pattern}.parse();
}

}  // namespace quoin::sizing
