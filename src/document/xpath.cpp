#include "document/xpath.hpp"

#include <array>
#include <charconv>
#include <span>

#include <fmt/core.h>
#include <libxml/xpathInternals.h>

#include "document/characters.hpp"
#include "document/libxml/complaints.hpp"
#include "document/libxml/library.hpp"
#include "document/libxml/meter.hpp"
#include "document/xpath_names.hpp"

namespace quoin::document {
namespace {

using XPathValue = libxml::Owned<xmlXPathObject, xmlXPathFreeObject>;

constexpr std::size_t most_xpath_memory = 1024 * 1024 * 1024;

std::string objection_to_name(const XPathName& name, const Namespaces& namespaces) {
    if (name.kind == XPathName::Kind::variable) {
        return fmt::format("there is no variable ${}", excerpt(name.local));
    }
    const std::string prefix{name.prefix};
    if (name.kind == XPathName::Kind::function) {
        return objection_to_function((prefix.empty() ? "" : prefix + ":").append(name.local),
                                     Functions::of_xpath);
    }
    if (!prefix.empty() && prefix != "xml" && !namespaces.contains(prefix)) {
        return fmt::format("the prefix '{}' is not among the namespaces", excerpt(prefix));
    }
    return {};
}

std::span<xmlNode* const> nodes_of(const xmlXPathObject& value) {
    if (value.nodesetval == nullptr) {
        return {};
    }
    return {value.nodesetval->nodeTab, static_cast<std::size_t>(value.nodesetval->nodeNr)};
}

/// XPath never writes an exponent, but the library does, from a thousand million up.
std::string without_exponent(std::string number) {
    double value = 0;
    if (number.find('e') == std::string::npos ||
        std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc{}) {
        return number;
    }
    std::array<char, 400> digits{};
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr};
}

}  // namespace

struct XPath::Compiled {
    Result<XPathValue> evaluate(const Xml& document) {
        // Numbered elements are quick to put in order. The library keeps the number in `content`.
        if (document.root().get()->content == nullptr) {
            xmlXPathOrderDocElems(document.get());
        }
        Result<XPathValue> value = evaluate_within(document, effort.steps);
        // Measuring the document costs more than most expressions do, so it waits until it matters.
        if (!value && is_exhausted) {
            const std::size_t more =
                effort.more_for_each_byte * libxml::survey(*document.get()).bytes;
            if (more > effort.steps / 100) {
                return evaluate_within(document, effort.steps + more);
            }
        }
        return value;
    }

    Result<XPathValue> evaluate_within(const Xml& document, std::size_t steps) {
        context->doc = document.get();
        context->node = reinterpret_cast<xmlNode*>(document.get());
        context->contextSize = context->proximityPosition = 1;
        context->depth = 0;
        const libxml::Complaints complaints;
        const libxml::Meter meter{*context, steps, most_xpath_memory};
        XPathValue value{xmlXPathCompiledEval(expression.get(), context.get())};
        is_exhausted = meter.is_out_of_steps();
        if (is_exhausted) {
            return failure("it takes too long, or too much memory");
        }
        if (!value || !complaints.empty()) {
            return failure(complaints.summary());
        }
        return value;
    }

    [[nodiscard]] tl::unexpected<Error> failure(std::string_view cause) const {
        return fail(fmt::format("in the XPath '{}': {}", excerpt(source, 100), cause));
    }

    std::string source;
    Effort effort;
    libxml::Owned<xmlXPathContext, xmlXPathFreeContext> context;
    libxml::Owned<xmlXPathCompExpr, xmlXPathFreeCompExpr> expression;
    bool is_exhausted = false;
};

Result<XPath> XPath::compile(const std::string& text, const Namespaces& namespaces, Effort effort) {
    libxml::prepare();
    XPath xpath;
    xpath.compiled_ = std::make_shared<Compiled>(Compiled{text, effort});
    Compiled& compiled = *xpath.compiled_;
    if (!fits_in_xml(text)) {
        return compiled.failure("it holds a character that XML does not allow");
    }
    compiled.context.reset(libxml::allocated(xmlXPathNewContext(nullptr)));
    xmlXPathContext* const context = compiled.context.get();
    for (const auto& [prefix, name] : namespaces) {
        xmlXPathRegisterNs(context, libxml::chars(prefix), libxml::chars(name));
    }

    const libxml::Complaints complaints;
    compiled.expression.reset(xmlXPathCtxtCompile(context, libxml::chars(text)));
    if (compiled.expression) {
        // Without parentheses the library matches a plain path against every node of the document.
        compiled.expression.reset(xmlXPathCtxtCompile(context, libxml::chars("(" + text + ")")));
    }
    if (!compiled.expression) {
        const auto offset = std::min(static_cast<std::size_t>(complaints.offset()), text.size());
        return compiled.failure(fmt::format("{} at character {}", complaints.summary(),
                                            position_in(text, offset).column));
    }
    for (const XPathName& name : names_in_xpath(text)) {
        if (const std::string objection = objection_to_name(name, namespaces); !objection.empty()) {
            return compiled.failure(objection);
        }
    }
    // A trial finds wrong numbers and types of arguments, at least outside predicates.
    if (const Result<bool> trial = xpath.test(Xml{"trial"}); !trial) {
        return failure_of(trial);
    }
    return xpath;
}

Result<bool> XPath::test(const Xml& document) const {
    return compiled_->evaluate(document).map(
        [](const XPathValue& value) { return xmlXPathCastToBoolean(value.get()) != 0; });
}

Result<std::optional<std::string>> XPath::text(const Xml& document) const {
    return compiled_->evaluate(document).map(
        [](const XPathValue& value) -> std::optional<std::string> {
            if (value->type == XPATH_NODESET && nodes_of(*value).empty()) {
                return std::nullopt;
            }
            std::string text = libxml::take(xmlXPathCastToString(value.get()));
            return value->type == XPATH_NUMBER ? without_exponent(text) : std::move(text);
        });
}

Result<std::vector<Element>> XPath::elements(const Xml& document) const {
    const Result<XPathValue> value = compiled_->evaluate(document);
    if (!value) {
        return failure_of(value);
    }
    if ((*value)->type != XPATH_NODESET) {
        return compiled_->failure("it gives a single value, but must select elements");
    }
    std::vector<Element> elements;
    for (xmlNode* const node : nodes_of(**value)) {
        if (node->type != XML_ELEMENT_NODE) {
            return compiled_->failure("it must select only elements, not attributes or texts");
        }
        elements.emplace_back(node);
    }
    return elements;
}

}  // namespace quoin::document
