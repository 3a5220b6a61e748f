#include "document/libxml/inspection.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/core.h>

#include "base/trimming.hpp"
#include "document/characters.hpp"
#include "document/libxml/library.hpp"
#include "document/xpath_names.hpp"

namespace quoin::document::libxml {
namespace {

constexpr std::string_view xslt_namespace = "http://www.w3.org/1999/XSL/Transform";

struct ExpandedName {
    std::string_view space;
    std::string_view local;

    friend bool operator==(const ExpandedName&, const ExpandedName&) = default;
};

constexpr auto elements_that_use_files = std::to_array<ExpandedName>({
    {xslt_namespace, "include"},
    {xslt_namespace, "import"},
    {xslt_namespace, "document"},
    {xslt_namespace, "result-document"},
    {"http://exslt.org/common", "document"},
    {"http://icl.com/saxon", "output"},
    {"http://www.jclark.com/xt", "document"},
    {"http://xml.apache.org/xalan/redirect", "write"},
    {"org.apache.xalan.xslt.extensions.Redirect", "write"},
});

constexpr auto withheld_namespaces =
    std::to_array<std::string_view>({"http://exslt.org/dynamic", "http://exslt.org/crypto"});

constexpr auto attributes_with_xpath =
    std::to_array<std::string_view>({"select", "test", "match", "use", "count", "from", "value"});

bool is_among(const auto& choices, const auto& value) {
    return std::ranges::find(choices, value) != choices.end();
}

/// The parts in braces of a text such as `order-{@id}`.
std::vector<std::string_view> expressions_in_template(std::string_view text) {
    std::vector<std::string_view> expressions;
    for (std::size_t start = text.find('{'); start < text.size(); start = text.find('{', start)) {
        if (text.substr(++start).starts_with('{')) {
            ++start;
            continue;
        }
        std::size_t end = text.find_first_of("}'\"", start);
        while (end < text.size() && text[end] != '}') {
            const std::size_t closing_quote = std::min(text.find(text[end], end + 1), text.size());
            end = text.find_first_of("}'\"", closing_quote + 1);
        }
        expressions.push_back(text.substr(start, end - start));
        start = end;
    }
    return expressions;
}

bool has_empty_argument(std::string_view rest) {
    rest = trimmed(rest.substr(1));
    return (rest.starts_with("''") || rest.starts_with("\"\"")) &&
           trimmed(rest.substr(2)).starts_with(')');
}

/// A name that is declared or used at this element, with the namespace in place of its prefix.
std::string expanded_at(Element element, const std::string& prefix, std::string_view local) {
    const xmlNs* const space =
        prefix.empty() ? nullptr : xmlSearchNs(element.get()->doc, element.get(), chars(prefix));
    return fmt::format("{{{}}}{}", space != nullptr ? view(space->href) : prefix, local);
}

std::string name_given_by(Element element) {
    const std::string name{trimmed(element.attribute("name"))};
    const std::size_t colon = name.find(':');
    return colon == std::string::npos
               ? expanded_at(element, "", name)
               : expanded_at(element, name.substr(0, colon), name.substr(colon + 1));
}

bool is_xsl(Element element, std::string_view name) {
    return element.namespace_name() == xslt_namespace && element.name() == name;
}

class Inspector {
public:
    Result<Needs> inspect(Element root) {
        const bool is_simplified = root.namespace_name() != xslt_namespace;
        const std::string version =
            root.attribute("version", is_simplified ? std::string{xslt_namespace} : "");
        if (is_simplified && version.empty()) {
            object(root, fmt::format("this is no stylesheet, whose root is xsl:stylesheet in the "
                                     "namespace {}",
                                     xslt_namespace));
        } else if (version != "1.0" && version != "1.1") {
            object(root, fmt::format("only XSLT 1.0 is supported, but the stylesheet's version is "
                                     "'{}'",
                                     excerpt(version)));
        }
        if (!is_simplified) {
            std::ranges::for_each(root.children(), [this](Element child) { declare(child); });
        }
        visit(root, !is_simplified);
        if (!objection_.empty()) {
            return fail(objection_);
        }
        return needs_;
    }

private:
    void declare(Element element) {
        if (is_xsl(element, "variable") || is_xsl(element, "param")) {
            variables_.push_back(name_given_by(element));
        } else if (is_xsl(element, "template")) {
            templates_.push_back(name_given_by(element));
        }
    }

    void visit(Element element, bool holds_declarations) {
        for (const xmlNs* space = element.get()->nsDef; space != nullptr; space = space->next) {
            needs_.exslt |= view(space->href).starts_with("http://exslt.org/");
        }
        if (is_among(elements_that_use_files,
                     ExpandedName{element.namespace_name(), element.name()})) {
            object(element, fmt::format("<{}> is not allowed: a stylesheet cannot use other files",
                                        element.name()));
        }
        for (const xmlAttr* each = element.get()->properties; each != nullptr; each = each->next) {
            check_attribute(element, *each);
        }
        if (is_xsl(element, "call-template") && !is_among(templates_, name_given_by(element))) {
            object(element, fmt::format("there is no template called '{}'",
                                        excerpt(element.attribute("name"))));
        }
        const std::size_t outer_variables = variables_.size();
        for (const Element child : element.children()) {
            // Any other element at the top is data, such as a table for `document('')`.
            if (!holds_declarations || is_instruction(child)) {
                visit(child, false);
            }
            if (!holds_declarations) {
                declare(child);
            }
        }
        variables_.resize(outer_variables);
    }

    static bool is_instruction(Element element) {
        return element.namespace_name() == xslt_namespace ||
               element.namespace_name() == "http://exslt.org/functions";
    }

    void check_attribute(Element element, const xmlAttr& attribute) {
        const std::string value = take(xmlNodeListGetString(attribute.doc, attribute.children, 1));
        if (is_instruction(element) && is_among(attributes_with_xpath, view(attribute.name))) {
            check_expression(element, value);
        } else if (!is_instruction(element) || element.name() != "decimal-format") {
            for (const std::string_view expression : expressions_in_template(value)) {
                check_expression(element, expression);
            }
        }
    }

    void check_expression(Element element, std::string_view expression) {
        for (const XPathName& name : names_in_xpath(expression)) {
            if (name.kind == XPathName::Kind::variable) {
                check_variable(element, name);
            } else if (!name.prefix.empty()) {
                check_prefixed(element, name);
            } else if (name.kind != XPathName::Kind::function) {
                continue;
            } else if (name.local == "document" && !has_empty_argument(name.rest)) {
                object(element,
                       "document() is not allowed, except as document(''): a stylesheet "
                       "cannot read files or reach the network");
            } else {
                object(element, objection_to_function(name.local, Functions::of_xslt));
            }
        }
    }

    void check_variable(Element element, const XPathName& name) {
        if (!is_among(variables_, expanded_at(element, std::string{name.prefix}, name.local))) {
            object(element,
                   fmt::format("the variable ${}{}{} is not declared here", excerpt(name.prefix),
                               name.prefix.empty() ? "" : ":", excerpt(name.local)));
        }
    }

    void check_prefixed(Element element, const XPathName& name) {
        const std::string prefix{name.prefix};
        const xmlNs* const space = xmlSearchNs(element.get()->doc, element.get(), chars(prefix));
        if (space == nullptr) {
            object(element, fmt::format("the prefix '{}' is not declared", excerpt(prefix)));
        } else if (is_among(withheld_namespaces, view(space->href))) {
            object(element,
                   fmt::format("{}:{}() is not available", excerpt(prefix), excerpt(name.local)));
        }
    }

    /// Keeps the first cause that is not empty.
    void object(Element element, const std::string& cause) {
        if (objection_.empty() && !cause.empty()) {
            objection_ = fmt::format("line {}: {}", xmlGetLineNo(element.get()), cause);
        }
    }

    Needs needs_;
    /// Those that are in scope.
    std::vector<std::string> variables_;
    std::vector<std::string> templates_;
    std::string objection_;
};

}  // namespace

Result<Needs> inspect_stylesheet(Element root) {
    return Inspector{}.inspect(root);
}

}  // namespace quoin::document::libxml
