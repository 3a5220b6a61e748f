// XML documents, on libxml2. Nothing that a document says makes it read a file or reach the
// network: one with a DOCTYPE is refused. A document serves one thread at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

struct _xmlDoc;   // NOLINT(readability-identifier-naming): libxml2's name
struct _xmlNode;  // NOLINT(readability-identifier-naming): libxml2's name

namespace quoin::document {

class Xml;

/// An element of a document, which must outlive it.
class Element {
public:
    explicit Element(_xmlNode* node) : node_(node) {}

    /// Without its prefix.
    [[nodiscard]] std::string_view name() const;
    /// Empty if it has none.
    [[nodiscard]] std::string_view namespace_name() const;
    /// Empty if it has none of that name.
    [[nodiscard]] std::string attribute(const std::string& name,
                                        const std::string& namespace_name = {}) const;
    [[nodiscard]] std::vector<Element> children() const;
    /// All the text within it.
    [[nodiscard]] std::string text() const;

    /// A document of its own, which declares every prefix that was in scope here.
    [[nodiscard]] Xml copy() const;

    // Names are the program's own. In other texts, what XML cannot hold becomes U+FFFD.

    /// The new element has no namespace.
    Element add_element(const std::string& name) const;
    void set_attribute(const std::string& name, std::string_view value) const;
    void add_text(std::string_view text) const;
    void add_copy(Element other) const;

    [[nodiscard]] _xmlNode* get() const { return node_; }

private:
    _xmlNode* node_;
};

class Xml {
public:
    static constexpr std::size_t deepest = 256;
    // libxml2 takes time by the square of each of these.
    static constexpr int most_attributes = 1000;
    static constexpr int most_namespaces_in_scope = 1000;
    static constexpr int most_names = 100'000;

    /// Whether the bytes are known to be UTF-8, whatever their declaration says.
    enum class Characters : bool { as_declared, utf8 };

    /// An error gives the line and column.
    static Result<Xml> parse(std::string_view bytes, Characters characters);

    /// A document with just a root element.
    explicit Xml(const std::string& root_name);
    /// Takes over a document that has a root element.
    explicit Xml(_xmlDoc* document);

    [[nodiscard]] Element root() const;

    /// In UTF-8, with no declaration, so that it can go inside another document too.
    [[nodiscard]] std::string write() const;

    [[nodiscard]] _xmlDoc* get() const { return document_.get(); }

private:
    struct Free {
        void operator()(_xmlDoc* document) const;
    };

    std::unique_ptr<_xmlDoc, Free> document_;
};

/// How many steps an XPath or a stylesheet may take before it is thought to run without end.
struct Effort {
    std::size_t steps = 50'000'000;
    std::size_t more_for_each_byte = 50;
};

/// Whether it is UTF-8, with only characters that XML allows.
bool fits_in_xml(std::string_view text);

/// Safe as text and within either kind of quotes. What XML cannot hold becomes U+FFFD.
std::string escape_for_xml(std::string_view text);

}  // namespace quoin::document
