// XML to JSON and back. docs/flow-transformations.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "document/json.hpp"
#include "document/xml.hpp"

namespace quoin::document {

/// XML does not say which elements may repeat, or which texts are numbers. These name elements, or
/// attributes as `@name`.
struct JsonHints {
    std::vector<std::string> arrays;
    std::vector<std::string> numbers;
    std::vector<std::string> booleans;
    /// Whether the root element's name is left out.
    bool drops_root = false;
};

Result<Json> json_from_xml(const Xml& document, const JsonHints& hints);

/// Without a `root_name`, the value must be an object with one member, which names the root.
Result<Xml> xml_from_json(const Json& value, const std::string& root_name);

/// Whether an element may have this name.
bool is_xml_name(const std::string& name);

}  // namespace quoin::document
