#include "document/libxml/library.hpp"

#include <algorithm>
#include <mutex>

#include <libxml/catalog.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#include "document/libxml/complaints.hpp"
#include "document/libxml/meter.hpp"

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

Survey survey(const xmlDoc& document) {
    Survey found;
    std::size_t depth = 1;
    // A loop, since a stylesheet's result can be deeper than the stack.
    for (const xmlNode* node = document.children; node != nullptr; node = node->next) {
        for (; node->type == XML_ELEMENT_NODE; node = node->children, ++depth) {
            found.bytes += tag_bytes(*node);
            found.depth = std::max(found.depth, depth);
            if (node->children == nullptr) {
                break;
            }
        }
        if (node->type == XML_TEXT_NODE) {
            found.bytes += view(node->content).size();
            found.has_raw_text |= node->name == xmlStringTextNoenc;
        } else if (node->type != XML_ELEMENT_NODE && node->type != XML_DTD_NODE) {
            found.bytes += 2 + view(node->name).size() + view(node->content).size();
        }
        for (; node->next == nullptr && depth > 1; --depth) {
            node = node->parent;
        }
    }
    return found;
}

}  // namespace quoin::document::libxml
