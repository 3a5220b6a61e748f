// An XPath 1.0 expression, compiled once. It serves one thread at a time.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "document/xml.hpp"

namespace quoin::document {

/// From each prefix to its namespace.
using Namespaces = std::map<std::string, std::string>;

class XPath {
public:
    /// A prefix, function or variable that is not known is an error now, and not at its first use.
    static Result<XPath> compile(const std::string& text, const Namespaces& namespaces,
                                 Effort effort = {});

    // An error means that the expression would take too long, or gives the wrong type of result.

    /// As XPath's `boolean()`.
    [[nodiscard]] Result<bool> test(const Xml& document) const;
    /// As its `string()`, but nothing for an empty set of nodes.
    [[nodiscard]] Result<std::optional<std::string>> text(const Xml& document) const;
    [[nodiscard]] Result<std::vector<Element>> elements(const Xml& document) const;

private:
    struct Compiled;

    std::shared_ptr<Compiled> compiled_;
};

}  // namespace quoin::document
