#include "sizing/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "document/characters.hpp"

namespace quoin::sizing {
namespace {

constexpr std::size_t longest_numeral = 40;
constexpr double smallest_figure = 1e-12;

bool has_only_digits(std::string_view text) {
    return std::ranges::all_of(text, absl::ascii_isdigit);
}

/// The digits before the decimal mark. In India, the groups before the last have two digits.
std::optional<std::string> ungrouped(std::string_view whole, char decimal_mark) {
    const std::size_t first = whole.find_first_of(decimal_mark == '.' ? ", '_" : ". '_");
    if (first == std::string_view::npos) {
        return has_only_digits(whole) ? std::optional{std::string{whole}} : std::nullopt;
    }
    const std::vector<std::string> groups = absl::StrSplit(std::string{whole}, whole[first]);
    const auto is_group = [&](const std::string& group) {
        return group.size() == 3 || (group.size() == 2 && whole[first] == ',');
    };
    std::string digits = absl::StrJoin(groups, "");
    if (first == 0 || first > 3 || whole.front() == '0' || groups.back().size() != 3 ||
        !std::all_of(groups.begin() + 1, groups.end(), is_group) || !has_only_digits(digits)) {
        return std::nullopt;
    }
    return digits;
}

std::optional<double> meaning_with(char decimal_mark, std::string_view text) {
    const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
    const std::string_view exponent = text.substr(mantissa.size());
    const std::size_t mark = mantissa.find(decimal_mark);
    const bool has_mark = mark != std::string_view::npos;
    const auto whole = ungrouped(mantissa.substr(0, mark), decimal_mark);
    const std::string_view decimals = has_mark ? mantissa.substr(mark + 1) : "0";
    if (mantissa.empty() || !whole || decimals.empty() || !has_only_digits(decimals) ||
        (!exponent.empty() && whole->size() > 1 &&
         whole->size() != mantissa.substr(0, mark).size())) {
        return std::nullopt;
    }
    double value = 0;
    if (!absl::SimpleAtod(fmt::format("{}.{}{}", *whole, decimals, exponent), &value) ||
        value > largest_figure || (value != 0 && value < smallest_figure)) {
        return std::nullopt;
    }
    return value;
}

}  // namespace

Numeral Numeral::read(std::string_view text) {
    if (text.size() > longest_numeral) {
        return {};
    }
    return {.with_point = meaning_with('.', text), .with_comma = meaning_with(',', text)};
}

std::string Numeral::doubt() const {
    const auto [less, more] = std::minmax(*with_point, *with_comma);
    return fmt::format("could be {} or {}", figure(less), figure(more));
}

Result<double> parse_number(std::string_view text) {
    const std::string plain{absl::StripAsciiWhitespace(plainly_typed(text))};
    const Numeral numeral = Numeral::read(plain);
    if (!numeral.is_number()) {
        return fail(fmt::format("{} is not a number from 0 to 10^12", cited(text)));
    }
    if (numeral.is_ambiguous() && plain.find(',') != std::string::npos) {
        return fail(fmt::format("{} {}: write one of those", cited(text), numeral.doubt()));
    }
    return numeral.value();
}

double tidied(double value) {
    double rounded = 0;
    return absl::SimpleAtod(fmt::format("{:.12g}", value), &rounded) ? rounded : value;
}

std::string figure(double value, int decimals) {
    if (value != 0 && decimals > 0) {
        const int needed = 2 - static_cast<int>(std::floor(std::log10(std::abs(value))));
        decimals = std::max(decimals, std::min(needed, 12));
    }
    std::string text = fmt::format("{:.{}f}", value, decimals);
    if (decimals > 0) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

std::string cited(std::string_view text) {
    return fmt::format("'{}'", document::excerpt(text));
}

std::string plainly_typed(std::string_view text) {
    return absl::StrReplaceAll(std::string{text}, {{"\u00A0", " "},
                                                   {"\u2007", " "},
                                                   {"\u2009", " "},
                                                   {"\u202F", " "},
                                                   {"\u200B", ""},
                                                   {"\uFEFF", ""},
                                                   {"\u2011", "-"},
                                                   {"\u2013", "-"},
                                                   {"\u2014", "-"},
                                                   {"\u2212", "-"},
                                                   {"\u00D7", "*"},
                                                   {"\u2019", "'"}});
}

}  // namespace quoin::sizing
