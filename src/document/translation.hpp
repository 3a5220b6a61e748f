// XML to JSON and back. docs/flow-transformations.md has the rules.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/json.hpp"
#include "document/xml.hpp"

namespace quoin::document {

/// That of `xsi:nil`, which stands for null.
constexpr std::string_view schema_instance_namespace = "http://www.w3.org/2001/XMLSchema-instance";

/// XML does not say which elements may repeat, or which texts are numbers. These name elements, or
/// attributes as `@name`.
struct JsonHints {
    std::vector<std::string> arrays;
    std::vector<std::string> numbers;
    std::vector<std::string> booleans;
    /// Whether the root element's name is left out.
    bool drops_root = false;
};

/// As in XML Schema, which also allows `+5`, `007`, `.5` and `5.`.
std::optional<Json> number_from_xml(std::string_view text);
/// `true`, `false`, `1` or `0`.
std::optional<Json> boolean_from_xml(std::string_view text);

Result<Json> json_from_xml(const Xml& document, const JsonHints& hints);

/// Without a `root_name`, the value must be an object with one member, which names the root.
/// More than `limit` bytes of XML are an error: an array repeats its name for each item.
Result<Xml> xml_from_json(const Json& value, const std::string& root_name,
                          std::size_t limit = 100 * 1024 * 1024);

/// Whether an element may have this name, with no prefix.
bool is_xml_name(const std::string& name);

}  // namespace quoin::document
