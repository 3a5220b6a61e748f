#include "document/libxml/library.hpp"

#include <algorithm>
#include <mutex>

#include <libxml/catalog.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#include "document/libxml/complaints.hpp"
#include "document/libxml/meter.hpp"
#include "document/xml.hpp"

namespace quoin::document::libxml {
namespace {

int append_to_sink(void* context, const char* bytes, int length) noexcept {
    TextSink& sink = *static_cast<TextSink*>(context);
    sink.text.append(bytes, static_cast<std::size_t>(length));
    return sink.text.size() > sink.limit ? -1 : length;
}

std::size_t name_bytes(const xmlChar* name, const xmlNs* space) {
    return 1 + view(name).size() + (space != nullptr ? view(space->prefix).size() : 0);
}

std::size_t tag_bytes(const xmlNode& element) {
    std::size_t bytes = name_bytes(element.name, element.ns);
    for (const xmlNs* space = element.nsDef; space != nullptr; space = space->next) {
        bytes += 1 + name_bytes(space->href, space);
    }
    for (const xmlAttr* each = element.properties; each != nullptr; each = each->next) {
        bytes += name_bytes(each->name, each->ns);
        for (const xmlNode* text = each->children; text != nullptr; text = text->next) {
            bytes += view(text->content).size();
        }
    }
    return bytes;
}

constexpr std::string_view unfit_text = "a character that XML cannot hold";

/// The library writes it as it is, and so keeps a parsed `&` as `&#38;`.
bool is_writable_namespace(std::string_view name) {
    for (auto at = name.find_first_of("<&"); at < name.size();
         at = name.find_first_of("<&", at + 1)) {
        if (!name.substr(at).starts_with("&#38;")) {
            return false;
        }
    }
    return fits_in_xml(name);
}

std::string_view flaw_in_tag(const xmlNode& element) {
    for (const xmlNs* space = element.nsDef; space != nullptr; space = space->next) {
        if (!is_writable_namespace(view(space->href))) {
            return "a namespace whose name holds <, & or a character that XML cannot hold";
        }
    }
    for (const xmlAttr* each = element.properties; each != nullptr; each = each->next) {
        for (const xmlNode* text = each->children; text != nullptr; text = text->next) {
            if (!fits_in_xml(view(text->content))) {
                return unfit_text;
            }
        }
    }
    return {};
}

std::string_view flaw_in(const xmlNode& node) {
    if (node.type == XML_ELEMENT_NODE) {
        return flaw_in_tag(node);
    }
    const std::string_view text = view(node.content);
    if (node.type == XML_PI_NODE &&
        (xmlValidateNCName(node.name, 0) != 0 || xmlStrcasecmp(node.name, chars("xml")) == 0 ||
         text.find("?>") != std::string_view::npos)) {
        return "a processing instruction with a name that XML does not allow, or with ?> in it";
    }
    return fits_in_xml(text) ? "" : unfit_text;
}

}  // namespace

void prepare() {
    static std::once_flag once;
    std::call_once(once, [] {
        Meter::install();
        xmlInitParser();
        Complaints::install();
        xmlCatalogSetDefaults(XML_CATA_ALLOW_NONE);
        xmlSetExternalEntityLoader(
            [](const char*, const char*, xmlParserCtxt*) -> xmlParserInput* { return nullptr; });
    });
    Meter::prepare_thread();
}

std::string take(xmlChar* text) {
    std::string copy{view(text)};
    xmlFree(text);
    return copy;
}

OutputBuffer TextSink::open() {
    return OutputBuffer{allocated(xmlOutputBufferCreateIO(append_to_sink, nullptr, this, nullptr))};
}

Survey survey(const xmlDoc& document, Flaws flaws) {
    Survey found;
    const auto examine = [&](const xmlNode& node) {
        if (flaws == Flaws::sought && found.flaw.empty()) {
            found.flaw = flaw_in(node);
        }
    };
    std::size_t depth = 1;
    // A loop, since a stylesheet's result can be deeper than the stack.
    for (const xmlNode* node = document.children; node != nullptr; node = node->next) {
        for (; node->type == XML_ELEMENT_NODE; node = node->children, ++depth) {
            examine(*node);
            found.bytes += tag_bytes(*node);
            found.depth = std::max(found.depth, depth);
            if (node->children == nullptr) {
                break;
            }
        }
        if (node->type == XML_TEXT_NODE) {
            examine(*node);
            found.bytes += view(node->content).size();
            found.has_raw_text |= node->name == xmlStringTextNoenc;
        } else if (node->type != XML_ELEMENT_NODE && node->type != XML_DTD_NODE) {
            examine(*node);
            found.bytes += 2 + view(node->name).size() + view(node->content).size();
        }
        for (; node->next == nullptr && depth > 1; --depth) {
            node = node->parent;
        }
    }
    return found;
}

}  // namespace quoin::document::libxml
