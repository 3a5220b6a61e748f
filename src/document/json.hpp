// JSON values. Numbers stay the text that they were, so no amount loses a digit on its way through.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::document {

struct Json {
    enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
    enum class Layout : bool { one_line, indented };

    static constexpr std::size_t deepest = 256;

    /// UTF-8, which may start with a byte order mark. An error gives the line and column. A name
    /// that occurs twice in an object is an error, since two readers might each take another.
    static Result<Json> parse(std::string_view text);

    static Json boolean(bool value) { return {Kind::boolean, value ? "true" : "false"}; }
    /// Nothing unless the text is a number in JSON's grammar.
    static std::optional<Json> number(std::string_view text);
    static Json string(std::string text) { return {Kind::string, std::move(text)}; }
    static Json array(std::vector<Json> items = {}) { return {Kind::array, {}, std::move(items)}; }
    static Json object() { return {Kind::object}; }

    /// Appends a member to an object, and returns it.
    Json& add(std::string name, Json value);
    /// Null if this is no object, or has no such member.
    [[nodiscard]] const Json* find(std::string_view name) const;
    [[nodiscard]] Json* find(std::string_view name);

    /// Bytes of a string that are not UTF-8 become U+FFFD.
    [[nodiscard]] std::string write(Layout layout = Layout::one_line) const;

    friend bool operator==(const Json&, const Json&) = default;

    Kind kind = Kind::null;
    /// A string's characters, a number as it was written, or `true` or `false`.
    std::string text = {};
    /// An array's items, or an object's values.
    std::vector<Json> items = {};
    /// An object's names, in the order of `items`.
    std::vector<std::string> names = {};
};

/// As in RFC 6901: `/order/items/0/price`. The empty one means the whole.
class JsonPointer {
public:
    static Result<JsonPointer> parse(std::string_view text);

    /// Null if there is nothing there.
    [[nodiscard]] const Json* find(const Json& root) const;

private:
    std::vector<std::string> tokens_;
};

}  // namespace quoin::document
