#include "objects/value.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "base/names.hpp"

namespace quoin::objects {
namespace {

/// `A, B or C`.
std::string one_of(std::span<const Word> words) {
    std::string text;
    for (const Word& word : words) {
        if (!text.empty()) {
            text += &word == &words.back() ? " or " : ", ";
        }
        text += word.text;
    }
    return text;
}

bool allows(const Attribute& attribute, std::int32_t number) {
    return attribute.word_of(number).has_value() ||
           (attribute.type == Type::integer && number >= attribute.minimum &&
            number <= attribute.maximum);
}

bool allows(const Attribute& attribute, const std::string& text) {
    if (attribute.type == Type::hexadecimal) {
        return text.empty() || (text.size() == attribute.length &&
                                text.find_first_not_of("0123456789ABCDEF") == std::string::npos);
    }
    const bool must_be_name =
        attribute.type == Type::name_list || (attribute.type == Type::name && !text.empty());
    return text.size() <= attribute.length && (!must_be_name || is_valid_name(text));
}

template <typename Item>
bool allows(const Attribute& attribute, const std::vector<Item>& items) {
    return items.size() <= (attribute.type == Type::name_list ? max_names : max_list_items) &&
           (!items.empty() || attribute.type != Type::choice_list) &&
           std::ranges::all_of(items, [&](const Item& item) { return allows(attribute, item); });
}

std::vector<std::string> split_at_commas(std::string_view text) {
    std::vector<std::string> items;
    while (!text.empty()) {
        items.emplace_back(text.substr(0, text.find(',')));
        text.remove_prefix(std::min(items.back().size() + 1, text.size()));
    }
    return items;
}

}  // namespace

Value value_of(const Attribute& attribute, const Literal& literal) {
    switch (attribute.type) {
        case Type::integer:
        case Type::choice:
        case Type::flag:
            return literal.number;
        case Type::choice_list:
            return std::vector{literal.number};
        case Type::text_list:
        case Type::name_list:
            return split_at_commas(literal.text);
        case Type::hexadecimal:
        case Type::text:
        case Type::name:
        case Type::secret:
            break;
    }
    return std::string{literal.text};
}

bool has_type_of(const Attribute& attribute, const Value& value) {
    return value.index() == value_of(attribute, {}).index();
}

std::string allowed_values(const Attribute& attribute) {
    switch (attribute.type) {
        case Type::integer: {
            const std::string words = one_of(attribute.words);
            return fmt::format("a number from {} to {}{}{}", attribute.minimum, attribute.maximum,
                               words.empty() ? "" : ", or ", words);
        }
        case Type::choice:
        case Type::flag:
            return one_of(attribute.words);
        case Type::choice_list:
            return fmt::format("a list of up to {} of {}", max_list_items, one_of(attribute.words));
        case Type::text_list:
            return fmt::format("a list of up to {} texts of up to {} bytes each", max_list_items,
                               attribute.length);
        case Type::name_list:
            return fmt::format("up to {} names of up to {} characters from A-Z a-z 0-9 . / _ %",
                               max_names, attribute.length);
        case Type::hexadecimal:
            return fmt::format("up to {} hexadecimal digits, two for each byte", attribute.length);
        case Type::name:
            return fmt::format("a name of up to {} characters from A-Z a-z 0-9 . / _ %",
                               attribute.length);
        case Type::text:
        case Type::secret:
            break;
    }
    return fmt::format("a text of up to {} bytes", attribute.length);
}

Result<void> check_value(const Attribute& attribute, const Value& value) {
    if (has_type_of(attribute, value) &&
        std::visit([&](const auto& held) { return allows(attribute, held); }, value)) {
        return {};
    }
    return fail(fmt::format("{} takes {}", attribute.keyword, allowed_values(attribute)));
}

}  // namespace quoin::objects
