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
    return text.size() <= attribute.length &&
           (attribute.type != Type::name || text.empty() || is_valid_name(text));
}

template <typename Item>
bool allows(const Attribute& attribute, const std::vector<Item>& items) {
    return items.size() <= max_list_items &&
           (!items.empty() || attribute.type == Type::text_list) &&
           std::ranges::all_of(items, [&](const Item& item) { return allows(attribute, item); });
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
            return std::vector<std::string>(literal.text.empty() ? 0 : 1,
                                            std::string{literal.text});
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
        case Type::integer:
            return fmt::format("a number from {} to {}{}{}", attribute.minimum, attribute.maximum,
                               attribute.words.empty() ? "" : ", or ", one_of(attribute.words));
        case Type::choice:
        case Type::flag:
            return one_of(attribute.words);
        case Type::choice_list:
            return fmt::format("a list of up to {} of {}", max_list_items, one_of(attribute.words));
        case Type::text_list:
            return fmt::format("a list of up to {} texts of up to {} bytes each", max_list_items,
                               attribute.length);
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
