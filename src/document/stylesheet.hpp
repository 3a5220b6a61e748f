// An XSLT 1.0 stylesheet, compiled once. It can neither read nor write a file, nor reach the
// network. It serves one thread at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "document/xml.hpp"

namespace quoin::document {

class Stylesheet {
public:
    /// Names, and values that are text and never XPath.
    using Parameters = std::vector<std::pair<std::string, std::string>>;

    /// A document if the result is one and asks for no special layout, so that a next step need
    /// not parse it. Otherwise the text that `xsl:output` asks for, always in UTF-8.
    using Output = std::variant<Xml, std::string>;

    /// An error gives the line within the stylesheet.
    static Result<Stylesheet> compile(std::string_view bytes, Effort effort = {});

    /// Whether it has an `xsl:param` of this name at its top level. `apply` ignores any other.
    [[nodiscard]] bool has_parameter(const std::string& name) const;

    /// An error holds the text of any `xsl:message` that ended it. It gives up on a stylesheet that
    /// recurses or runs without end, or whose result is longer than `limit`.
    [[nodiscard]] Result<Output> apply(const Xml& input, const Parameters& parameters,
                                       std::size_t limit) const;

private:
    struct Compiled;

    std::shared_ptr<Compiled> compiled_;
};

}  // namespace quoin::document
