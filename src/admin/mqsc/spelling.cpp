#include "admin/mqsc/spelling.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace quoin::admin::mqsc {
namespace {

using objects::Attribute;

enum class Quotes : bool { no, yes };

std::string spell(const Attribute& attribute, std::int32_t number, Quotes /*quotes*/) {
    const auto word = attribute.word_of(number);
    if (!word) {
        return std::to_string(number);
    }
    // The empty word stands for a value that is not available.
    return word->empty() ? " " : std::string{*word};
}

std::string spell(const Attribute& attribute, const std::string& text, Quotes quotes) {
    const bool is_bare = attribute.type == objects::Type::hexadecimal && !text.empty();
    return quotes == Quotes::yes && !is_bare ? in_quotes(text) : without_controls(text, '.');
}

template <typename Item>
std::string spell(const Attribute& attribute, const std::vector<Item>& items, Quotes quotes) {
    std::string text;
    for (const Item& item : items) {
        text += (&item == items.data() ? "" : ",") + spell(attribute, item, quotes);
    }
    return text;
}

std::string spell(const ShownAttribute& shown, Quotes quotes) {
    return std::visit([&](const auto& held) { return spell(*shown.attribute, held, quotes); },
                      shown.value);
}

std::string with_keyword(const Attribute& attribute, const std::string& value,
                         std::string_view blank) {
    return attribute.type == objects::Type::flag
               ? value
               : fmt::format("{}({})", attribute.keyword, value.empty() ? blank : value);
}

}  // namespace

std::string without_controls(std::string text, char stand_in) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return absl::ascii_iscntrl(letter); }, stand_in);
    return text;
}

std::string in_quotes(std::string_view text) {
    const std::string visible = without_controls(std::string{text.empty() ? " " : text}, '.');
    return '\'' + absl::StrReplaceAll(visible, {{"'", "''"}}) + '\'';
}

std::string displayed_value(const ShownAttribute& shown) {
    return spell(shown, Quotes::no);
}

std::string as_displayed(const ShownAttribute& shown) {
    return with_keyword(*shown.attribute, displayed_value(shown), " ");
}

std::string as_parameter(const ShownAttribute& shown) {
    return with_keyword(*shown.attribute, spell(shown, Quotes::yes), "' '");
}

}  // namespace quoin::admin::mqsc
