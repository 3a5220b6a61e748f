#include "sizing/quantities.hpp"

#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "document/quantities.hpp"
#include "sizing/numbers.hpp"
#include "sizing/words.hpp"

namespace quoin::sizing {
namespace {

constexpr double seconds_in_an_hour = 3600;
constexpr double seconds_in_a_day = 24 * seconds_in_an_hour;

std::string plain_lower_case(std::string_view text) {
    return absl::AsciiStrToLower(absl::StripAsciiWhitespace(plainly_typed(text)));
}

/// Takes the characters of a number off the front.
std::string_view take_numeral(std::string_view& text) {
    std::size_t end = text.find_first_not_of("0123456789.,'_ ");
    if (end != std::string_view::npos && end > 0 && text[end] == 'e') {
        end = text.find_first_not_of("+-0123456789", end + 1);
    }
    const std::string_view numeral = text.substr(0, end);
    text.remove_prefix(numeral.size());
    return numeral.substr(0, numeral.find_last_not_of(' ') + 1);
}

std::optional<double> seconds_in(const Words& unit) {
    if (unit.size() != 1) {
        return std::nullopt;
    }
    if (has_any(unit, {"s", "sec", "secs", "second", "seconds"})) {
        return 1;
    }
    if (has_any(unit, {"m", "min", "mins", "minute", "minutes"})) {
        return 60;
    }
    if (has_any(unit, {"h", "hr", "hrs", "hour", "hours"})) {
        return seconds_in_an_hour;
    }
    return has_any(unit, {"d", "day", "days"}) ? std::optional{seconds_in_a_day} : std::nullopt;
}

/// `h` or `5 min`.
std::optional<double> period_of(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::string_view count = take_numeral(text);
    const Numeral number = Numeral::read(count.empty() ? "1" : count);
    const auto unit = seconds_in(words_of(text));
    if (!unit || number.is_ambiguous() || number.value() <= 0) {
        return std::nullopt;
    }
    return number.value() * *unit;
}

/// The words between a count and its period, as what they multiply it by.
std::optional<double> multiplier_of(std::string_view text) {
    if (!std::ranges::all_of(
            text, [](char letter) { return letter == ' ' || absl::ascii_isalpha(letter); })) {
        return std::nullopt;
    }
    Words words = words_of(text);
    if (!words.empty() && has_any({words.back()}, {"msg", "msgs", "message", "messages", "req",
                                                   "requests", "transactions"})) {
        words.pop_back();
    }
    if (words.size() != 1) {
        return words.empty() ? std::optional{1.0} : std::nullopt;
    }
    if (has_any(words, {"k", "thousand"})) {
        return 1e3;
    }
    return has_any(words, {"m", "million"}) ? std::optional{1e6} : std::nullopt;
}

Result<Peak> parse_messages_in_period(std::string_view text, double usual_seconds,
                                      std::string_view wanted) {
    const std::string plain = absl::StrReplaceAll(
        plain_lower_case(text), {{" per ", "/"}, {" a ", "/"}, {" an ", "/"}, {"tps", "/s"}});
    std::string_view rest = plain;
    const std::string_view count = take_numeral(rest);
    const Numeral number = Numeral::read(count);
    const std::size_t slash = rest.find('/');
    const bool has_period = slash != std::string_view::npos;
    const auto multiplier = multiplier_of(rest.substr(0, slash));
    const auto seconds = has_period ? period_of(rest.substr(slash + 1)) : usual_seconds;
    // `5m` might as well be five a minute.
    if (!number.is_number() || !multiplier || !seconds ||
        (multiplier == 1e6 && !has_period && usual_seconds == 1)) {
        return fail(fmt::format("{} is not {}", cited(text), wanted));
    }
    double messages = number.value();
    if (number.is_ambiguous()) {
        // Nobody counts an hour's messages in thousandths, and with a decimal comma at that.
        if (count.find(',') == std::string_view::npos || *seconds < seconds_in_an_hour ||
            multiplier != 1) {
            return fail(fmt::format(
                "{} is ambiguous: it {}. Leave out a thousands separator, or add a 0 to decimals",
                cited(count), number.doubt()));
        }
        messages = *number.with_point;
    }
    messages *= *multiplier;
    if (messages == 0 || messages / *seconds > largest_figure) {
        return fail(fmt::format("{} must be more than 0, and at most 10^12 a second", cited(text)));
    }
    return Peak{.messages = messages, .seconds = *seconds};
}

}  // namespace

Result<Peak> parse_peak(std::string_view text) {
    return parse_messages_in_period(text, 1,
                                    "a rate, such as 200/s, 12000/min, 720000/h or 1000000/day");
}

Result<double> parse_daily(std::string_view text) {
    constexpr std::string_view wanted = "a number of messages in a day, such as 460000";
    const auto volume = parse_messages_in_period(text, seconds_in_a_day, wanted);
    if (volume && volume->seconds != seconds_in_a_day) {
        return fail(fmt::format("{} is not {}", cited(text), wanted));
    }
    return volume.map([](Peak day) { return day.messages; });
}

Result<double> parse_max_load(std::string_view text) {
    const std::string plain = plain_lower_case(text);
    const bool has_sign = plain.ends_with('%');
    auto percent = parse_number(plain.substr(0, plain.size() - (has_sign ? 1 : 0)));
    if (!percent || *percent < 0.01 || *percent > 100) {
        return fail(cited(text) + " is not a percentage above 0 and up to 100, such as 70");
    }
    if (*percent <= 1 && !has_sign) {
        return fail(
            fmt::format("{0} is ambiguous, since the load is in percent: write {1} for "
                        "{1}%, or {0}% if you mean that little",
                        figure(*percent), figure(*percent * 100)));
    }
    return percent;
}

Result<double> parse_factor(std::string_view text) {
    auto factor = parse_number(text);
    return factor == 0.0 ? fail("it must be more than 0") : factor;
}

Result<std::size_t> parse_message_size(std::string_view text) {
    auto size = document::parse_size(plainly_typed(text));
    return size == std::size_t{0} ? fail("a size must be more than 0") : size;
}

Result<Content> parse_content(std::string_view text) {
    const Words words = words_of(text);
    if (words == Words{"xml"}) {
        return Content::xml;
    }
    if (words == Words{"non", "xml"} || words == Words{"not", "xml"} || words == Words{"json"} ||
        words == Words{"nonxml"}) {
        return Content::not_xml;
    }
    return fail(cited(text) + " is not a kind of message: write xml, or non-xml or json");
}

}  // namespace quoin::sizing
