#include "document/xml.hpp"

#include <algorithm>
#include <utility>

#include "document/characters.hpp"
#include "document/libxml/library.hpp"
#include "document/pruning.hpp"

namespace quoin::document {

using libxml::allocated;
using libxml::chars;
using libxml::view;

namespace {

/// The bytes at the start that XML can hold.
std::size_t fitting_length(std::string_view text) {
    std::size_t used = 0;
    while (used < text.size()) {
        if (const auto byte = static_cast<unsigned char>(text[used]); byte >= ' ' && byte < 0x80) {
            ++used;
            continue;
        }
        const auto [point, length] = first_character(text.substr(used));
        const bool is_blank = point == '\t' || point == '\n' || point == '\r';
        if ((point < ' ' && !is_blank) || point == 0xFFFE || point == 0xFFFF) {
            break;
        }
        used += length;
    }
    return used;
}

std::string_view reference_for(char character) {
    switch (character) {
        case '<':
            return "&lt;";
        case '>':
            return "&gt;";
        case '&':
            return "&amp;";
        case '"':
            return "&quot;";
        case '\'':
            return "&apos;";
        // A parser would turn these into spaces within an attribute.
        case '\t':
            return "&#9;";
        case '\n':
            return "&#10;";
        case '\r':
            return "&#13;";
        default:
            return {};
    }
}

xmlDoc* new_document() {
    libxml::prepare();
    return allocated(xmlNewDoc(chars("1.0")));
}

/// Also the prefixes that no name uses, since a text such as `xsi:type="o:Order"` may.
/// `xmlNewNs` declines a prefix that the copy has already, so the innermost one counts.
xmlNode* copy_with_prefixes(xmlNode* element, xmlDoc* document) {
    xmlNode* const copy = allocated(xmlDocCopyNode(element, document, 1));
    for (const xmlNode* outer = element->parent;
         outer != nullptr && outer->type == XML_ELEMENT_NODE; outer = outer->parent) {
        for (const xmlNs* space = outer->nsDef; space != nullptr; space = space->next) {
            xmlNewNs(copy, space->href, space->prefix);
        }
    }
    return copy;
}

/// Moves the declarations themselves, because the names within `heir` point to them.
void bequeath_prefixes(xmlNode* outer, xmlNode* heir) {
    for (xmlNs** next = &outer->nsDef; *next != nullptr;) {
        xmlNs** place = &heir->nsDef;
        while (*place != nullptr && xmlStrEqual((*place)->prefix, (*next)->prefix) == 0) {
            place = &(*place)->next;
        }
        if (*place == nullptr) {
            *place = std::exchange(*next, (*next)->next);
            (*place)->next = nullptr;
        } else {
            next = &(*next)->next;
        }
    }
}

/// Keeps the child from falling into its parent's default namespace when it is written.
void adopt(xmlNode* parent, xmlNode* child) {
    const xmlNs* const inherited = xmlSearchNs(parent->doc, parent, nullptr);
    if (inherited != nullptr && !view(inherited->href).empty()) {
        xmlNewNs(child, chars(""), nullptr);
    }
    xmlAddChild(parent, child);
}

}  // namespace

std::string_view Element::name() const {
    return view(node_->name);
}

std::string_view Element::namespace_name() const {
    return node_->ns != nullptr ? view(node_->ns->href) : std::string_view{};
}

std::string Element::attribute(const std::string& name, const std::string& namespace_name) const {
    return libxml::take(
        xmlGetNsProp(node_, chars(name), namespace_name.empty() ? nullptr : chars(namespace_name)));
}

std::vector<Element> Element::children() const {
    std::vector<Element> elements;
    for (xmlNode* child = node_->children; child != nullptr; child = child->next) {
        if (child->type == XML_ELEMENT_NODE) {
            elements.emplace_back(child);
        }
    }
    return elements;
}

std::string Element::text() const {
    return libxml::take(xmlNodeGetContent(node_));
}

Xml Element::copy() const {
    Xml document{new_document()};
    xmlDocSetRootElement(document.get(), copy_with_prefixes(node_, document.get()));
    return document;
}

Element Element::add_element(const std::string& name) const {
    xmlNode* const child = allocated(xmlNewDocNode(node_->doc, nullptr, chars(name), nullptr));
    adopt(node_, child);
    return Element{child};
}

void Element::set_attribute(const std::string& name, std::string_view value) const {
    allocated(xmlSetProp(node_, chars(name), chars(libxml::fitted(value))));
}

void Element::add_text(std::string_view text) const {
    if (!text.empty()) {
        xmlAddChild(node_, allocated(xmlNewDocText(node_->doc, chars(libxml::fitted(text)))));
    }
}

void Element::add_copy(Element other) const {
    adopt(node_, copy_with_prefixes(other.node_, node_->doc));
}

Xml::Xml(const std::string& root_name) : Xml(new_document()) {
    xmlDocSetRootElement(get(),
                         allocated(xmlNewDocNode(get(), nullptr, chars(root_name), nullptr)));
}

Xml::Xml(xmlDoc* document) : document_(document) {
    // With no encoding, the library writes what is not ASCII in attributes as numbers.
    if (document->encoding == nullptr) {
        document->encoding = xmlStrdup(chars("UTF-8"));
    }
}

Element Xml::root() const {
    return Element{xmlDocGetRootElement(get())};
}

std::string Xml::write() const {
    libxml::TextSink sink;
    libxml::OutputBuffer buffer = sink.open();
    for (xmlNode* node = document_->children; node != nullptr; node = node->next) {
        xmlNodeDumpOutput(buffer.get(), get(), node, 0, 0, "UTF-8");
    }
    buffer.reset();
    return std::move(sink.text);
}

void Xml::Free::operator()(xmlDoc* document) const {
    xmlFreeDoc(document);
}

Xml prune_to(Xml whole, Element part) {
    xmlNode* const kept = part.get();
    for (xmlNode* outer = kept->parent; outer->type == XML_ELEMENT_NODE; outer = outer->parent) {
        bequeath_prefixes(outer, kept);
    }
    xmlUnlinkNode(kept);
    while (xmlNode* const other = whole.get()->children) {
        xmlUnlinkNode(other);
        xmlFreeNode(other);
    }
    xmlDocSetRootElement(whole.get(), kept);
    return whole;
}

bool fits_in_xml(std::string_view text) {
    return fitting_length(text) == text.size();
}

std::string libxml::fitted(std::string_view text) {
    std::string result;
    while (true) {
        const std::size_t length = fitting_length(text);
        result += text.substr(0, length);
        text.remove_prefix(length);
        if (text.empty()) {
            return result;
        }
        result += replacement_character;
        text.remove_prefix(std::max<std::size_t>(first_character(text).length, 1));
    }
}

std::string escape_for_xml(std::string_view text) {
    if (!fits_in_xml(text)) {
        return escape_for_xml(libxml::fitted(text));
    }
    std::string escaped;
    std::size_t copied = 0;
    for (std::size_t place = 0; place < text.size(); ++place) {
        if (const std::string_view reference = reference_for(text[place]); !reference.empty()) {
            escaped += text.substr(copied, place - copied);
            escaped += reference;
            copied = place + 1;
        }
    }
    escaped += text.substr(copied);
    return escaped;
}

}  // namespace quoin::document
