// Finds the names in an XPath expression, which libxml2 would look up only when it reaches them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quoin::document {

struct XPathName {
    enum class Kind : unsigned char { node, function, variable };

    Kind kind = Kind::node;
    std::string_view prefix;
    std::string_view local;
    /// The rest of the expression, from the next character that is not blank.
    std::string_view rest;
};

/// Operators and axes come out as nodes with no prefix.
std::vector<XPathName> names_in_xpath(std::string_view expression);

enum class Functions : bool { of_xpath, of_xslt };

/// Why no function of this name can be called. Empty if one can.
std::string objection_to_function(std::string_view name, Functions known);

}  // namespace quoin::document
