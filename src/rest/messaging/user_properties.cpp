#include "rest/messaging/user_properties.hpp"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "message/folders.hpp"

namespace quoin::rest {
namespace {

constexpr std::string_view folder = "usr.";

struct TypeName {
    std::string_view name;
    std::int32_t type;
};

constexpr TypeName type_names[] = {{"boolean", MQTYPE_BOOLEAN}, {"byte", MQTYPE_INT8},
                                   {"short", MQTYPE_INT16},     {"integer", MQTYPE_INT32},
                                   {"long", MQTYPE_INT64},      {"float", MQTYPE_FLOAT32},
                                   {"double", MQTYPE_FLOAT64},  {"string", MQTYPE_STRING}};

/// Takes what follows an opening quote, and the closing one.
void take_quoted(std::string_view& rest, std::string& text) {
    while (!rest.empty() && rest.front() != '"') {
        const bool is_escaped = rest.starts_with(R"(\")") || rest.starts_with(R"(\\)");
        text += rest[is_escaped ? 1 : 0];
        rest.remove_prefix(is_escaped ? 2 : 1);
    }
    rest.remove_prefix(rest.empty() ? 0 : 1);
}

/// Takes the parts of one property, and the comma after it. Blanks count only within quotes.
std::vector<std::string> take_parts(std::string_view& rest) {
    std::vector<std::string> parts(1);
    while (!rest.empty()) {
        const char letter = rest.front();
        rest.remove_prefix(1);
        if (letter == ',') {
            break;
        }
        if (letter == ';') {
            parts.emplace_back();
        } else if (letter == '"') {
            take_quoted(rest, parts.back());
        } else if (letter != ' ' || !(parts.back().empty() || rest.find_first_of(" ;,") == 0)) {
            parts.back() += letter;
        }
    }
    return parts;
}

std::optional<message::PropertyValue> value_of(const std::string& text, std::int32_t type) {
    if (type != MQTYPE_BOOLEAN) {
        return message::value_from_text(type, text);
    }
    const std::string word = absl::AsciiStrToLower(text);
    return word == "true" || word == "false" ? std::optional{message::PropertyValue{word == "true"}}
                                             : std::nullopt;
}

std::string in_quotes(const std::string& text) {
    return '"' + absl::StrReplaceAll(text, {{R"(\)", R"(\\)"}, {R"(")", R"(\")"}}) + '"';
}

/// An MQRFH2 allows names that would otherwise read as further properties.
std::string spell_name(const std::string& name) {
    return name.find_first_of(R"(",; )") == std::string::npos ? name : in_quotes(name);
}

std::string spell(const message::PropertyValue& value) {
    if (const auto* const text = std::get_if<std::string>(&value)) {
        return in_quotes(*text);
    }
    if (const bool* const truth = std::get_if<bool>(&value)) {
        return *truth ? "true" : "false";
    }
    return message::to_text(value);
}

}  // namespace

Checked<void> read_user_properties(std::string_view header, message::PropertySet& properties) {
    while (!header.empty()) {
        const std::vector<std::string> parts = take_parts(header);
        const std::string type_name = absl::AsciiStrToLower(parts.back());
        const auto* const type = std::ranges::find(type_names, type_name, &TypeName::name);
        if (parts.size() != 3 || type == std::end(type_names)) {
            return bad_request(
                "ibm-mq-usr takes name;value;type, where the type is boolean, byte, short, "
                "integer, long, float, double or string.");
        }
        const std::string name = std::string{folder} + parts[0];
        if (!message::is_writable_name(name)) {
            return bad_request(fmt::format("A property cannot be named '{}'.", parts[0]));
        }
        auto value = value_of(parts[1], type->type);
        if (!value) {
            return bad_request(fmt::format("The property {} is no {}.", parts[0], type->name));
        }
        properties.set(name, std::move(*value));
    }
    return {};
}

std::string write_user_properties(const message::PropertySet& properties) {
    std::string header;
    for (const message::Property& property : properties) {
        const auto* const type =
            std::ranges::find(type_names, message::type_of(property.value), &TypeName::type);
        if (property.name.starts_with(folder) && type != std::end(type_names)) {
            header += fmt::format("{}{};{};{}", header.empty() ? "" : ",",
                                  spell_name(property.name.substr(folder.size())),
                                  spell(property.value), type->name);
        }
    }
    return header;
}

}  // namespace quoin::rest
