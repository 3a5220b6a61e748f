#include "client/properties/names.hpp"

#include <algorithm>
#include <array>

#include "client/properties/descriptor_fields.hpp"
#include "message/folders.hpp"

namespace quoin::client {
namespace {

constexpr auto keywords = std::to_array<std::string_view>(
    {"and", "between", "escape", "false", "in", "is", "like", "not", "null", "or", "true"});

constexpr auto settable_jms_names = std::to_array<std::string_view>(
    {"JMSCorrelationID", "JMSReplyTo", "JMSType", "JMSXGroupID", "JMSXGroupSeq"});

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Every character outside ASCII passes for a letter.
bool may_be_in_name(char letter) {
    return is_digit(letter) || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '$' || letter == '.' ||
           static_cast<unsigned char>(letter) >= 0x80;
}

std::string in_lower_case(std::string_view name) {
    std::string lower{name};
    std::ranges::transform(lower, lower.begin(), [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    });
    return lower;
}

/// Empty if it breaks none.
std::string_view rule_broken_by(std::string_view name) {
    const std::string lower = in_lower_case(name);
    if (is_digit(name.front()) || !std::ranges::all_of(name, may_be_in_name)) {
        return "must be of letters, digits, _, $ and dots, and not begin with a digit";
    }
    if ((name.starts_with("JMS") && std::ranges::count(settable_jms_names, name) == 0) ||
        name.starts_with("usr.JMS")) {
        return "is reserved: of JMS's names only JMSCorrelationID, JMSReplyTo, JMSType, "
               "JMSXGroupID and JMSXGroupSeq can be set";
    }
    if (std::ranges::count(keywords, lower) > 0) {
        return "is a keyword of selectors";
    }
    if (name.starts_with("Root.") || name.starts_with("Body.")) {
        return "begins with Root. or Body., which are reserved";
    }
    if (lower.starts_with("mq") && !lower.starts_with("mq_usr") &&
        std::ranges::count(name, '.') > 1) {
        return "begins with mq, and so may have only one dot";
    }
    return {};
}

tl::unexpected<Refusal> bad_name(std::string_view name, std::string_view rule) {
    return refuse(Reason::property_name_error,
                  std::string{"the property name '"}.append(name).append("' ").append(rule));
}

}  // namespace

Outcome<void> check_name_to_set(std::string_view name, bool validates) {
    if (!message::is_writable_name(message::full_name(name)) || name.ends_with('%')) {
        return bad_name(name, "has a blank, a wildcard, a character of XML's or a stray dot");
    }
    const std::string_view rule = validates ? rule_broken_by(name) : std::string_view{};
    return rule.empty() ? Outcome<void>{} : bad_name(name, rule);
}

Outcome<NamePattern> NamePattern::parse(std::string_view text) {
    const std::size_t wildcard = text.find('%');
    if (wildcard == std::string_view::npos) {
        return NamePattern{message::full_name(text), false};
    }
    if (wildcard + 1 != text.size()) {
        return bad_name(text, "has a % that is not at its end");
    }
    return NamePattern{std::string{text.substr(0, wildcard)}, true};
}

bool NamePattern::is_of_descriptor() const {
    return text_.starts_with(descriptor_prefix);
}

bool NamePattern::matches(std::string_view full_name) const {
    if (!is_wildcard_) {
        return full_name == text_;
    }
    const bool names_folder = text_.find('.') != std::string::npos;
    return (names_folder ? full_name : message::short_name(full_name)).starts_with(text_);
}

}  // namespace quoin::client
