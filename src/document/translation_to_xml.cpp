// Writes the XML as text and parses that, so that the parser's rules and limits hold for it too.
#include <algorithm>

#include <fmt/core.h>

#include "document/characters.hpp"
#include "document/libxml/library.hpp"
#include "document/quantities.hpp"
#include "document/translation.hpp"

namespace quoin::document {
namespace {

/// What a name cannot hold becomes its number, as in SQL/XML: `first_x0020_name`.
std::string as_xml_name(std::string_view text) {
    if (std::string name{text}; is_xml_name(name)) {
        return name;
    }
    std::string name;
    while (!text.empty()) {
        const auto [point, length] = first_character(text);
        const std::string character{text.substr(0, std::max<std::size_t>(length, 1))};
        name += is_xml_name(name.empty() ? character : "_" + character)
                    ? character
                    : fmt::format("_x{:04X}_", static_cast<unsigned>(length == 0 ? 0xFFFD : point));
        text.remove_prefix(character.size());
    }
    return name.empty() ? "_" : name;
}

class XmlMaker {
public:
    explicit XmlMaker(std::size_t limit) : limit_(limit) {}

    Result<Xml> make(std::string_view name, const Json& value) {
        write_element(name, value);
        if (!cause_.empty()) {
            return fail(cause_);
        }
        return Xml::parse(out_, Xml::Characters::utf8).map_error([](const Error& error) {
            // The line and column are in a text that nobody sees.
            return Error{"the XML cannot be made" + error.message.substr(error.message.find(':'))};
        });
    }

private:
    void write_element(std::string_view name, const Json& value) {
        if (!cause_.empty()) {
            return;
        }
        const std::size_t outer_prefixes = prefixes_.size();
        declare_prefixes(value);
        const std::string tag = qualified(name);
        out_.append("<").append(tag);
        write_attributes(value);
        out_ += '>';
        write_content(name, value);
        out_.append("</").append(tag).append(">");
        prefixes_.resize(outer_prefixes);
        if (out_.size() > limit_) {
            refuse("the XML would be longer than the limit of " + size_text(limit_));
        }
    }

    void declare_prefixes(const Json& value) {
        constexpr std::string_view declaration = "@xmlns:";
        for (const std::string_view name : value.names) {
            // The parser will refuse more, and searching them all would be slow.
            if (name.starts_with(declaration) &&
                prefixes_.size() <= Xml::most_namespaces_in_scope) {
                prefixes_.push_back(name.substr(declaration.size()));
            }
        }
    }

    /// A colon stays only after a prefix that is declared.
    [[nodiscard]] std::string qualified(std::string_view name) const {
        const std::size_t colon = name.find(':');
        const std::string_view prefix = name.substr(0, colon);
        if (colon == std::string_view::npos ||
            (prefix != "xml" && prefix != "xmlns" &&
             std::ranges::find(prefixes_, prefix) == prefixes_.end())) {
            return as_xml_name(name);
        }
        return as_xml_name(prefix) + ":" + as_xml_name(name.substr(colon + 1));
    }

    void write_attributes(const Json& value) {
        for (std::size_t place = 0; place < value.names.size(); ++place) {
            const std::string_view name = value.names[place];
            if (name.starts_with('@') && value.items[place].kind != Json::Kind::null) {
                out_.append(" ").append(qualified(name.substr(1))).append("=\"");
                write_text(name, value.items[place]);
                out_ += '"';
            }
        }
        const Json* const text = value.find("#text");
        if ((text != nullptr ? *text : value).kind == Json::Kind::null) {
            if (value.find("@xmlns:xsi") == nullptr) {
                out_.append(" xmlns:xsi=\"").append(schema_instance_namespace).append("\"");
            }
            out_ += " xsi:nil=\"true\"";
        }
    }

    void write_content(std::string_view name, const Json& value) {
        if (value.kind == Json::Kind::array) {
            write_member("item", value);
        } else if (value.kind != Json::Kind::object) {
            write_text(name, value);
        }
        for (std::size_t place = 0; place < value.names.size(); ++place) {
            const std::string& member = value.names[place];
            if (member == "#text") {
                write_text(member, value.items[place]);
            } else if (!member.starts_with('@')) {
                write_member(member, value.items[place]);
            }
        }
    }

    void write_member(std::string_view name, const Json& value) {
        if (value.kind != Json::Kind::array) {
            write_element(name, value);
            return;
        }
        for (const Json& item : value.items) {
            write_element(name, item);
        }
    }

    void write_text(std::string_view name, const Json& value) {
        if (value.kind == Json::Kind::array || value.kind == Json::Kind::object) {
            refuse(fmt::format("\"{}\" cannot be an array or an object", excerpt(name)));
        } else if (!fits_in_xml(value.text)) {
            refuse(fmt::format("\"{}\" holds a character that XML does not allow", excerpt(name)));
        } else {
            out_ += escape_for_xml(value.text);
        }
    }

    void refuse(std::string cause) {
        if (cause_.empty()) {
            cause_ = std::move(cause);
        }
    }

    std::size_t limit_;
    std::string out_;
    std::vector<std::string_view> prefixes_;
    std::string cause_;
};

}  // namespace

Result<Xml> xml_from_json(const Json& value, const std::string& root_name, std::size_t limit) {
    if (!root_name.empty()) {
        return XmlMaker{limit}.make(root_name, value);
    }
    if (value.names.size() != 1 || value.items.front().kind == Json::Kind::array) {
        return fail(
            "XML has one root, so give it a name, or JSON that is an object with one member that "
            "is no array");
    }
    return XmlMaker{limit}.make(value.names.front(), value.items.front());
}

bool is_xml_name(const std::string& name) {
    libxml::prepare();
    return fits_in_xml(name) && xmlValidateNCName(libxml::chars(name), 0) == 0;
}

}  // namespace quoin::document
