#include "kit/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/names.hpp"

namespace quoin::kit {
namespace {

using Verdict = tl::expected<void, std::string>;

Verdict wrong(std::string problem) {
    return tl::unexpected{std::move(problem)};
}

/// What a string must look like, and how to say so.
struct Form {
    std::size_t longest;
    bool (*fits)(std::string_view);
    std::string_view rule;
};

constexpr Form object_name{QueueName::capacity, is_valid_name,
                           "a name may hold only A-Z, a-z, 0-9 and . / _ %"};
constexpr Form file_name{4095, [](std::string_view) { return true; }, {}};
// A mail program must never take an address for an option, or for several arguments.
constexpr Form mail_address{254,
                            [](std::string_view text) {
                                return !text.starts_with('-') &&
                                       text.find_first_of(" \t") == std::string_view::npos;
                            },
                            "an address may not hold a blank or start with a hyphen"};
constexpr Form login{1024,
                     [](std::string_view text) {
                         return !text.starts_with('/') && text.find('/') != std::string_view::npos;
                     },
                     "expected a user, a slash and a password"};

template <std::string Settings::* Member, const Form& Expected>
Verdict assign_string(Settings& settings, const Value& value) {
    if (!value.is_quoted) {
        return wrong("expected a string in straight double quotes, or DEFAULT");
    }
    if (value.text.empty()) {
        return wrong("the string is empty; write DEFAULT to select the default");
    }
    if (value.text.size() > Expected.longest) {
        return wrong("the string is longer than " + std::to_string(Expected.longest) + " bytes");
    }
    if (!Expected.fits(value.text)) {
        return wrong(std::string{Expected.rule});
    }
    settings.*Member = value.text;
    return {};
}

template <std::int32_t Settings::* Member, std::int32_t Least, std::int32_t Most>
Verdict assign_number(Settings& settings, const Value& value) {
    if (value.is_quoted) {
        return wrong("expected a number without quotes, or DEFAULT");
    }
    const char* const end = value.text.data() + value.text.size();
    std::int32_t number = 0;
    const auto [stop, error] = std::from_chars(value.text.data(), end, number);
    if (stop != end) {
        return wrong("expected a whole number in digits alone, or DEFAULT");
    }
    if (error != std::errc{} || number < Least || number > Most) {
        return wrong("the number must be from " + std::to_string(Least) + " to " +
                     std::to_string(Most));
    }
    settings.*Member = number;
    return {};
}

struct Rule {
    std::string_view keyword;
    Verdict (*assign)(Settings&, const Value&);
};

constexpr Rule rules[] = {
    {"qmanager", assign_string<&Settings::qmanager, object_name>},
    {"input_qname", assign_string<&Settings::input_qname, object_name>},
    {"output_qname", assign_string<&Settings::output_qname, object_name>},
    {"reply_qname", assign_string<&Settings::reply_qname, object_name>},
    {"error_qname", assign_string<&Settings::error_qname, object_name>},
    {"error_filename", assign_string<&Settings::error_filename, file_name>},
    {"error_mail_addr", assign_string<&Settings::error_mail_addr, mail_address>},
    {"sleep_time", assign_number<&Settings::sleep_time, 0, 24 * 60 * 60>},
    {"message_size", assign_number<&Settings::message_size, 1, 1024 * 1024 * 1024>},
    {"warnings_allowed", assign_number<&Settings::warnings_allowed, 0, 999'999'999>},
    {"database_login", assign_string<&Settings::database_login, login>},
};

constexpr auto all_keywords = [] {
    std::array<std::string_view, std::size(rules)> words;
    std::ranges::transform(rules, words.begin(), &Rule::keyword);
    return words;
}();

}  // namespace

std::span<const std::string_view> keywords() {
    return all_keywords;
}

Verdict assign(Settings& settings, std::string_view keyword, const Value& value) {
    return std::ranges::find(rules, keyword, &Rule::keyword)->assign(settings, value);
}

}  // namespace quoin::kit
