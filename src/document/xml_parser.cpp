// Runs libxml2's parser within our limits.
#include <algorithm>
#include <optional>

#include <fmt/core.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include "document/characters.hpp"
#include "document/libxml/complaints.hpp"
#include "document/libxml/library.hpp"
#include "document/xml.hpp"

namespace quoin::document {
namespace {

/// HUGE lifts the library's limits, of which that of 10 MB for a text is too low. Ours replace
/// them.
constexpr int parser_options =
    XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_COMPACT | XML_PARSE_HUGE;

/// The library's dictionary begins with `xml`, `xmlns` and the name of the first's namespace.
constexpr int predefined_names = 3;

std::string xml_cause(const xmlError& error) {
    if (error.code == XML_ERR_DOCUMENT_EMPTY) {
        return "this is not XML, which starts with '<'";
    }
    const std::string_view message = error.message != nullptr ? error.message : "";
    if (error.code == XML_ERR_ENTITYREF_SEMICOL_MISSING ||
        message.starts_with("xmlParseEntityRef")) {
        return "an & must be written as &amp;";
    }
    return libxml::as_clause(message);
}

/// Each document has a context, and so a dictionary of names, of its own. With a shared one it
/// could not move to another thread.
class XmlParser {
public:
    explicit XmlParser(std::string_view bytes)
        : context_(libxml::allocated(xmlNewParserCtxt())), unread_(bytes) {
        context_->_private = this;
        context_->sax->internalSubset = start_doctype;
        context_->sax->startElementNs = start_element;
        context_->sax->serror = hear_error;
    }

    Result<Xml> parse(int options) {
        libxml::Document document{
            xmlCtxtReadIO(context_.get(), read, nullptr, this, nullptr, nullptr, options)};
        // The library takes a NUL for the end, and ignores the rest.
        if (!document || !unread_.empty() || context_->input->cur != context_->input->end) {
            refuse("XML cannot hold this character");
        }
        if (cause_) {
            return fail(std::move(*cause_));
        }
        return Xml{document.release()};
    }

    [[nodiscard]] bool is_mislabelled() const { return is_mislabelled_; }

private:
    static XmlParser& of(void* context) {
        return *static_cast<XmlParser*>(static_cast<xmlParserCtxt*>(context)->_private);
    }

    /// Handing over a little at a time lets us end the input within a tag that is too long, or
    /// after an error. The library would go on to the end.
    static int read(void* self, char* buffer, int room) noexcept {
        XmlParser& parser = *static_cast<XmlParser*>(self);
        // It keeps five pointers for an attribute, and doubles their room as it needs.
        parser.check_breadth((parser.context_->maxatts / 10) - 1);
        if (parser.cause_) {
            return 0;
        }
        const std::size_t count = parser.unread_.copy(buffer, static_cast<std::size_t>(room));
        parser.unread_.remove_prefix(count);
        return static_cast<int>(count);
    }

    static void start_doctype(void* context, const xmlChar*, const xmlChar*,
                              const xmlChar*) noexcept {
        of(context).refuse(
            "a DOCTYPE is not allowed, since it could read files or grow without end");
        xmlStopParser(static_cast<xmlParserCtxt*>(context));
    }

    static void start_element(void* context, const xmlChar* name, const xmlChar* prefix,
                              const xmlChar* space, int declaration_count,
                              const xmlChar** declarations, int attribute_count, int default_count,
                              const xmlChar** attributes) noexcept {
        XmlParser& parser = of(context);
        if (static_cast<std::size_t>(parser.context_->nodeNr) >= Xml::deepest) {
            parser.refuse(fmt::format("this is more than {} levels deep", Xml::deepest));
        }
        parser.check_breadth(attribute_count);
        for (int place = 0; place < declaration_count; ++place) {
            // The library would write it back unescaped.
            if (xmlStrchr(declarations[(2 * place) + 1], '<') != nullptr) {
                parser.refuse("the name of a namespace cannot hold '<'");
            }
        }
        if (parser.cause_) {
            xmlStopParser(parser.context_.get());
            return;
        }
        xmlSAX2StartElementNs(context, name, prefix, space, declaration_count, declarations,
                              attribute_count, default_count, attributes);
    }

    static void hear_error(void* context, xmlError* error) noexcept {
        XmlParser& parser = of(context);
        // Namespaces whose names are not quite URIs are common, and do no harm.
        const bool breaks_namespaces = error->domain == XML_FROM_NAMESPACE &&
                                       error->level == XML_ERR_ERROR &&
                                       error->code != XML_WAR_NS_URI;
        if (!parser.cause_ && (error->level == XML_ERR_FATAL || breaks_namespaces)) {
            parser.is_mislabelled_ = error->code == XML_ERR_INVALID_ENCODING;
            parser.refuse(xml_cause(*error));
        }
    }

    void check_breadth(int attribute_count) {
        if (attribute_count > Xml::most_attributes) {
            refuse(fmt::format("an element has more than {} attributes", Xml::most_attributes));
        } else if (context_->nsNr / 2 > Xml::most_namespaces_in_scope) {
            refuse(
                fmt::format("more than {} namespaces are in scope", Xml::most_namespaces_in_scope));
        } else if (xmlDictSize(context_->dict) - predefined_names > Xml::most_names) {
            refuse(fmt::format("there are more than {} different names", Xml::most_names));
        }
    }

    void refuse(std::string_view cause) {
        if (!cause_) {
            const xmlParserInput* const input = context_->input;
            cause_ =
                located(input != nullptr ? Position{input->line, input->col} : Position{}, cause);
        }
    }

    libxml::Owned<xmlParserCtxt, xmlFreeParserCtxt> context_;
    std::string_view unread_;
    std::optional<std::string> cause_;
    bool is_mislabelled_ = false;
};

}  // namespace

Result<Xml> Xml::parse(std::string_view bytes, Characters characters) {
    libxml::prepare();
    const bool is_declared = characters == Characters::as_declared;
    XmlParser parser{bytes};
    Result<Xml> document = parser.parse(parser_options | (is_declared ? 0 : XML_PARSE_IGNORE_ENC));
    // Programs that build XML in a string often declare UTF-16, and then send it as UTF-8.
    if (is_declared && parser.is_mislabelled()) {
        return parse(bytes, Characters::utf8);
    }
    return document;
}

}  // namespace quoin::document
