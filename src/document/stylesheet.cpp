#include "document/stylesheet.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>

#include "base/trimming.hpp"
#include "document/characters.hpp"
#include "document/libxml/complaints.hpp"
#include "document/libxml/inspection.hpp"
#include "document/libxml/library.hpp"
#include "document/libxml/meter.hpp"
#include "document/libxml/sandbox.hpp"
#include "document/quantities.hpp"

namespace quoin::document {
namespace {

constexpr int deepest_templates = 3000;

/// A tree takes many times the bytes of its text.
std::size_t memory_for(std::size_t input_bytes, std::size_t limit) {
    constexpr std::size_t one_megabyte = 1024 * 1024;
    return 32 * (one_megabyte + input_bytes + std::min(limit, 1024 * one_megabyte));
}

/// One run of a stylesheet.
class Transformation {
public:
    Transformation(xsltStylesheet& style, xmlDoc& input)
        : input_(input), context_(libxml::allocated(xsltNewTransformContext(&style, &input))) {
        context_->maxTemplateDepth = deepest_templates;
        xsltSetTransformErrorFunc(context_.get(), this, hear);
    }

    void set_parameter(const std::string& name, const std::string& value) {
        xsltQuoteOneUserParam(context_.get(), libxml::chars(name), libxml::chars(value));
    }

    Result<libxml::Document> run(std::size_t steps, std::size_t memory) {
        libxml::Meter meter{*context_->xpathCtxt, steps, memory};
        meter.also_limit(context_->opCount, context_->opLimit);
        libxml::Document result{xsltApplyStylesheetUser(context_->style, &input_, nullptr, nullptr,
                                                        nullptr, context_.get())};
        if (meter.is_out_of_memory()) {
            return fail(
                "the stylesheet takes too much memory for the size of its input and result");
        }
        if (meter.is_out_of_steps()) {
            return fail("the stylesheet takes too long, and may be running without end");
        }
        if (!result) {
            return fail(cause());
        }
        return result;
    }

private:
    /// Errors and `xsl:message` both come here, but an error first changes the state.
    static void hear(void* self, const char* format, ...) noexcept {
        Transformation& run = *static_cast<Transformation*>(self);
        std::va_list arguments;
        va_start(arguments, format);
        std::string text = libxml::printed(format, arguments);
        va_end(arguments);
        if (run.context_->state != XSLT_STATE_OK) {
            run.complaints_.add(text);
        } else if (text != "\n") {
            run.last_message_ = std::move(text);
        }
    }

    [[nodiscard]] std::string cause() const {
        if (complaints_.empty()) {
            const std::string message = excerpt(trimmed(last_message_), 1000);
            return "the stylesheet stopped" + (message.empty() ? " itself" : ": " + message);
        }
        std::string summary = complaints_.summary();
        // The library would tell our user to raise a limit that is not theirs to change.
        if (summary.find("infinite template recursion") != std::string::npos) {
            return fmt::format(
                "the stylesheet nests more than {} instructions, and may be recursing without end",
                deepest_templates);
        }
        return summary;
    }

    libxml::Complaints complaints_;
    std::string last_message_;
    xmlDoc& input_;
    libxml::Owned<xsltTransformContext, xsltFreeTransformContext> context_;
};

bool asks_for_layout(const xsltStylesheet& style) {
    return (style.method != nullptr && libxml::view(style.method) != "xml") || style.indent == 1 ||
           style.omitXmlDeclaration == 0 || style.standalone != -1 ||
           style.doctypePublic != nullptr || style.doctypeSystem != nullptr ||
           style.cdataSection != nullptr;
}

bool is_one_document(const xmlDoc& result) {
    int elements = 0;
    for (const xmlNode* node = result.children; node != nullptr; node = node->next) {
        if (node->type == XML_ELEMENT_NODE) {
            ++elements;
        } else if (node->type != XML_COMMENT_NODE && node->type != XML_PI_NODE) {
            return false;
        }
    }
    return elements == 1 && result.type == XML_DOCUMENT_NODE;
}

Result<Stylesheet::Output> output_of(libxml::Document result, xsltStylesheet& style,
                                     std::size_t limit) {
    const auto too_long = [&] {
        return fail("the stylesheet's result is longer than the limit of " + size_text(limit));
    };
    const bool is_markup = libxml::view(style.method) != "text";
    const libxml::Survey survey =
        libxml::survey(*result, is_markup ? libxml::Flaws::sought : libxml::Flaws::ignored);
    if (!survey.flaw.empty()) {
        return fail(fmt::format("the stylesheet's result has {}", survey.flaw));
    }
    if (survey.depth > Xml::deepest) {
        return fail(
            fmt::format("the stylesheet's result is more than {} levels deep", Xml::deepest));
    }
    if (asks_for_layout(style) || survey.has_raw_text || !is_one_document(*result)) {
        libxml::TextSink sink{.limit = limit};
        xsltSaveResultTo(sink.open().get(), result.get(), &style);
        if (sink.text.size() > limit) {
            return too_long();
        }
        return std::move(sink.text);
    }
    Xml document{result.release()};
    const bool may_be_too_long = survey.bytes > limit / libxml::Survey::most_growth;
    if (may_be_too_long && (survey.bytes > limit || document.write().size() > limit)) {
        return too_long();
    }
    return document;
}

}  // namespace

struct Stylesheet::Compiled {
    /// As it was written, for `document('')`. The library changes the copy that it compiles.
    Xml source;
    Effort effort;
    libxml::Owned<xsltStylesheet, xsltFreeStylesheet> style;
};

Result<Stylesheet> Stylesheet::compile(std::string_view bytes, Effort effort) {
    libxml::prepare_xslt();
    Result<Xml> source = Xml::parse(bytes, Xml::Characters::as_declared);
    if (!source) {
        return failure_of(source);
    }
    const Result<void> ready =
        libxml::inspect_stylesheet(source->root()).and_then([](libxml::Needs needs) {
            return needs.exslt ? libxml::load_exslt() : Result<void>{};
        });
    if (!ready) {
        return failure_of(ready);
    }
    source->get()->URL = xmlStrdup(libxml::chars(libxml::stylesheet_address));

    Stylesheet stylesheet;
    stylesheet.compiled_ = std::make_shared<Compiled>(Compiled{std::move(*source), effort});
    Compiled& compiled = *stylesheet.compiled_;
    const libxml::Complaints complaints;
    xmlDoc* const copy = libxml::allocated(xmlCopyDoc(compiled.source.get(), 1));
    compiled.style.reset(xsltParseStylesheetDoc(copy));
    if (!compiled.style) {
        xmlFreeDoc(copy);
    }
    // Also what the library only warns of, since it would then ignore a part of the stylesheet.
    if (!compiled.style || !complaints.empty()) {
        return fail(complaints.summary());
    }
    if (compiled.style->methodURI != nullptr) {
        return fail("the method of xsl:output must be xml, html or text");
    }
    compiled.style->_private = compiled.source.get();
    xmlFree(std::exchange(compiled.style->encoding, xmlStrdup(libxml::chars("UTF-8"))));
    return stylesheet;
}

bool Stylesheet::has_parameter(const std::string& name) const {
    const Element root = compiled_->source.root();
    return std::ranges::any_of(root.children(), [&](Element child) {
        return child.name() == "param" && child.namespace_name() == root.namespace_name() &&
               child.attribute("name") == name;
    });
}

Result<Stylesheet::Output> Stylesheet::apply(const Xml& input, const Parameters& parameters,
                                             std::size_t limit) const {
    xsltStylesheet& style = *compiled_->style;
    // `xsl:strip-space` changes the document that it is given.
    const libxml::Document copy{
        style.stripSpaces != nullptr ? libxml::allocated(xmlCopyDoc(input.get(), 1)) : nullptr};
    Transformation transformation{style, copy ? *copy : *input.get()};
    for (const auto& [name, value] : parameters) {
        if (!fits_in_xml(value)) {
            return fail(fmt::format("the parameter {} has bytes that XML cannot hold", name));
        }
        if (has_parameter(name)) {
            transformation.set_parameter(name, value);
        }
    }
    const std::size_t bytes = libxml::survey(*input.get()).bytes;
    const Effort& effort = compiled_->effort;
    Result<libxml::Document> result = transformation.run(
        effort.steps + (effort.more_for_each_byte * bytes), memory_for(bytes, limit));
    if (!result) {
        return failure_of(result);
    }
    return output_of(std::move(*result), style, limit);
}

}  // namespace quoin::document
