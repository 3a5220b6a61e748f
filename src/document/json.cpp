#include "document/json.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "document/characters.hpp"

namespace quoin::document {
namespace {

/// Drops the first character if it is one of these.
bool skip_one_of(std::string_view& text, std::string_view choices) {
    const bool is_there = !text.empty() && choices.find(text.front()) != std::string_view::npos;
    text.remove_prefix(is_there ? 1 : 0);
    return is_there;
}

bool skip_digits(std::string_view& text) {
    const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    text.remove_prefix(count);
    return count > 0;
}

bool is_json_number(std::string_view text) {
    skip_one_of(text, "-");
    if (!skip_one_of(text, "0") && !skip_digits(text)) {
        return false;
    }
    if (skip_one_of(text, ".") && !skip_digits(text)) {
        return false;
    }
    if (skip_one_of(text, "eE")) {
        skip_one_of(text, "+-");
        return skip_digits(text) && text.empty();
    }
    return text.empty();
}

void append_json_escape(std::string& out, char32_t point) {
    constexpr std::string_view characters = "\"\\\b\f\n\r\t";
    constexpr std::string_view letters = "\"\\bfnrt";
    const std::size_t place = characters.find(static_cast<char>(point));
    out += '\\';
    if (place != std::string_view::npos) {
        out += letters[place];
    } else {
        out += fmt::format("u{:04x}", static_cast<unsigned>(point));
    }
}

void append_json_string(std::string& out, std::string_view text) {
    const auto needs_care = [](unsigned char byte) {
        return byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\';
    };
    out += '"';
    while (true) {
        const auto plain =
            static_cast<std::size_t>(std::ranges::find_if(text, needs_care) - text.begin());
        out += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) {
            break;
        }
        const auto [point, length] = first_character(text);
        if (length == 1) {
            append_json_escape(out, point);
        } else {
            out += length == 0 ? replacement_character : text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    out += '"';
}

struct JsonWriter {
    void write(const Json& value, std::size_t depth) {
        if (value.kind == Json::Kind::string) {
            append_json_string(out, value.text);
        } else if (value.kind == Json::Kind::array || value.kind == Json::Kind::object) {
            write_items(value, depth);
        } else {
            out += value.kind == Json::Kind::null ? "null" : std::string_view{value.text};
        }
    }

    void write_items(const Json& value, std::size_t depth) {
        const bool is_object = value.kind == Json::Kind::object;
        out += is_object ? '{' : '[';
        for (std::size_t place = 0; place < value.items.size(); ++place) {
            if (place > 0) {
                out += ',';
            }
            start_line(depth + 1);
            if (is_object) {
                append_json_string(out, value.names[place]);
                out += ':';
                if (is_indented) {
                    out += ' ';
                }
            }
            write(value.items[place], depth + 1);
        }
        if (!value.items.empty()) {
            start_line(depth);
        }
        out += is_object ? '}' : ']';
    }

    void start_line(std::size_t depth) {
        if (is_indented) {
            out += '\n';
            out.append(2 * depth, ' ');
        }
    }

    bool is_indented;
    std::string out;
};

const Json* item_at(const Json& array, std::string_view token) {
    const char* const end = token.data() + token.size();
    std::size_t index = 0;
    const auto [stop, error] = std::from_chars(token.data(), end, index);
    const bool is_index = error == std::errc{} && stop == end && (token[0] != '0' || token == "0");
    return is_index && index < array.items.size() ? &array.items[index] : nullptr;
}

}  // namespace

std::optional<Json> Json::number(std::string_view text) {
    if (!is_json_number(text)) {
        return std::nullopt;
    }
    return Json{Kind::number, std::string{text}};
}

Json& Json::add(std::string name, Json value) {
    names.push_back(std::move(name));
    return items.emplace_back(std::move(value));
}

const Json* Json::find(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? nullptr : &items[static_cast<std::size_t>(found - names.begin())];
}

Json* Json::find(std::string_view name) {
    return const_cast<Json*>(std::as_const(*this).find(name));
}

std::string Json::write(Layout layout) const {
    JsonWriter writer{.is_indented = layout == Layout::indented};
    writer.write(*this, 0);
    return std::move(writer.out);
}

Result<JsonPointer> JsonPointer::parse(std::string_view text) {
    if (!text.empty() && text.front() != '/') {
        return fail(fmt::format("the JSON pointer '{}' must start with /, as in /order/items/0",
                                excerpt(text)));
    }
    JsonPointer pointer;
    for (std::string_view rest = text; !rest.empty();) {
        if (skip_one_of(rest, "/")) {
            pointer.tokens_.emplace_back();
        } else if (rest.starts_with("~0") || rest.starts_with("~1")) {
            pointer.tokens_.back() += rest[1] == '0' ? '~' : '/';
            rest.remove_prefix(2);
        } else if (rest.front() == '~') {
            return fail(fmt::format("in the JSON pointer '{}', write ~0 for ~ and ~1 for /",
                                    excerpt(text)));
        } else {
            pointer.tokens_.back() += rest.front();
            rest.remove_prefix(1);
        }
    }
    return pointer;
}

const Json* JsonPointer::find(const Json& root) const {
    const Json* value = &root;
    for (const std::string& token : tokens_) {
        value = value->kind == Json::Kind::array ? item_at(*value, token) : value->find(token);
        if (value == nullptr) {
            break;
        }
    }
    return value;
}

}  // namespace quoin::document
