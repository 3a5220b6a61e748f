#include "document/xpath_names.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "base/trimming.hpp"
#include "document/characters.hpp"

namespace quoin::document {
namespace {

constexpr std::size_t xpath_function_count = 27;
/// Those of XPath, and then those that XSLT adds.
constexpr auto function_names = std::to_array<std::string_view>({"boolean",
                                                                 "ceiling",
                                                                 "concat",
                                                                 "contains",
                                                                 "count",
                                                                 "false",
                                                                 "floor",
                                                                 "id",
                                                                 "lang",
                                                                 "last",
                                                                 "local-name",
                                                                 "name",
                                                                 "namespace-uri",
                                                                 "normalize-space",
                                                                 "not",
                                                                 "number",
                                                                 "position",
                                                                 "round",
                                                                 "starts-with",
                                                                 "string",
                                                                 "string-length",
                                                                 "substring",
                                                                 "substring-after",
                                                                 "substring-before",
                                                                 "sum",
                                                                 "translate",
                                                                 "true",
                                                                 "current",
                                                                 "document",
                                                                 "element-available",
                                                                 "format-number",
                                                                 "function-available",
                                                                 "generate-id",
                                                                 "key",
                                                                 "system-property",
                                                                 "unparsed-entity-uri"});

/// A parenthesis may follow these, but they are no functions.
constexpr auto operators_and_tests = std::to_array<std::string_view>(
    {"and", "or", "div", "mod", "comment", "node", "processing-instruction", "text"});

bool starts_name(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           static_cast<unsigned char>(byte) >= 0x80;
}

std::string_view take_word(std::string_view& text) {
    const auto end = std::ranges::find_if_not(text, [](char byte) {
        return starts_name(byte) || (byte >= '0' && byte <= '9') || byte == '-' || byte == '.';
    });
    const std::string_view word{text.begin(), end};
    text.remove_prefix(word.size());
    return word;
}

XPathName take_name(std::string_view& text, bool is_variable) {
    XPathName name{.local = take_word(text)};
    if (text.starts_with(':') && !text.starts_with("::")) {
        text.remove_prefix(1);
        name.prefix = name.local;
        name.local = take_word(text);
    }
    name.rest = trimmed(text);
    const bool is_reserved =
        name.prefix.empty() &&
        std::ranges::find(operators_and_tests, name.local) != operators_and_tests.end();
    if (is_variable) {
        name.kind = XPathName::Kind::variable;
    } else if (name.rest.starts_with('(') && !is_reserved) {
        name.kind = XPathName::Kind::function;
    }
    return name;
}

}  // namespace

std::vector<XPathName> names_in_xpath(std::string_view expression) {
    std::vector<XPathName> names;
    char previous = 0;
    while (!expression.empty()) {
        const char next = expression.front();
        if (starts_name(next)) {
            names.push_back(take_name(expression, previous == '$'));
        } else {
            const std::size_t last = next == '"' || next == '\'' ? expression.find(next, 1) : 0;
            expression.remove_prefix(std::min(last, expression.size() - 1) + 1);
        }
        previous = next;
    }
    return names;
}

std::string objection_to_function(std::string_view name, Functions known) {
    const bool is_xslt = known == Functions::of_xslt;
    const auto names =
        std::span{function_names}.first(is_xslt ? function_names.size() : xpath_function_count);
    if (std::ranges::find(names, name) != names.end()) {
        return {};
    }
    const std::string_view meant = likely_meant(name, names);
    return fmt::format("{} 1.0 has no function {}(){}", is_xslt ? "XSLT" : "XPath", excerpt(name),
                       meant.empty() ? "" : fmt::format("; did you mean {}()?", meant));
}

}  // namespace quoin::document
