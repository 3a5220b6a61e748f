#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "base/trimming.hpp"
#include "document/characters.hpp"
#include "document/libxml/library.hpp"
#include "document/translation.hpp"

namespace quoin::document {
namespace {

/// Of these nodes themselves, and not of the elements among them.
std::string text_among(const xmlNode* node) {
    std::string text;
    for (; node != nullptr; node = node->next) {
        if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) {
            text += libxml::view(node->content);
        }
    }
    return text;
}

std::string_view namespace_of(const xmlAttr& attribute) {
    return attribute.ns != nullptr ? libxml::view(attribute.ns->href) : "";
}

std::size_t depth_of(const Json& value) {
    std::size_t deepest = 0;
    for (const Json& item : value.items) {
        deepest = std::max(deepest, depth_of(item));
    }
    return deepest + (value.kind == Json::Kind::array || value.kind == Json::Kind::object ? 1 : 0);
}

class JsonMaker {
public:
    explicit JsonMaker(const JsonHints& hints) : hints_(hints) {}

    Result<Json> make(Element root) {
        Json value = value_of(*root.get());
        if (!hints_.drops_root) {
            Json wrapper = Json::object();
            wrapper.add(std::string{root.name()}, std::move(value));
            value = std::move(wrapper);
        }
        if (depth_of(value) > Json::deepest) {
            refuse(fmt::format("the JSON would be more than {} levels deep", Json::deepest));
        }
        if (!cause_.empty()) {
            return fail(cause_);
        }
        return value;
    }

private:
    Json value_of(const xmlNode& element) {
        Json object = Json::object();
        const bool is_nil = add_attributes(element, object);
        const std::size_t attribute_count = object.items.size();
        add_children(element, object);
        const bool has_children = object.items.size() > attribute_count;

        std::string text = text_among(element.children);
        const std::string_view name = libxml::view(element.name);
        if (object.items.empty()) {
            return is_nil && text.empty() ? Json{} : typed(name, std::move(text));
        }
        if (has_children ? !trimmed(text).empty() : !text.empty()) {
            object.add("#text", typed(name, std::move(text)));
        } else if (is_nil) {
            object.add("#text", Json{});
        }
        return object;
    }

    /// Whether one is `xsi:nil="true"`.
    bool add_attributes(const xmlNode& element, Json& object) {
        bool is_nil = false;
        for (const xmlAttr* each = element.properties; each != nullptr; each = each->next) {
            const std::string_view space = namespace_of(*each);
            std::string text = text_among(each->children);
            if (space == schema_instance_namespace && libxml::view(each->name) == "nil") {
                is_nil = trimmed(text) == "true" || trimmed(text) == "1";
                continue;
            }
            std::string name = space == libxml::view(XML_XML_NAMESPACE) ? "@xml:" : "@";
            name += libxml::view(each->name);
            if (object.find(name) != nullptr) {
                refuse(fmt::format("two attributes of <{}> would both be named {}",
                                   excerpt(libxml::view(element.name)), excerpt(name)));
            }
            Json value = typed(name, std::move(text));
            object.add(std::move(name), std::move(value));
        }
        return is_nil;
    }

    void add_children(const xmlNode& element, Json& object) {
        std::map<std::string_view, std::size_t> places;
        for (const xmlNode* child = element.children; child != nullptr; child = child->next) {
            if (child->type != XML_ELEMENT_NODE) {
                continue;
            }
            const std::string_view name = libxml::view(child->name);
            const auto [entry, is_first] = places.try_emplace(name, object.items.size());
            if (is_first && !is_hinted(hints_.arrays, name)) {
                object.add(std::string{name}, value_of(*child));
                continue;
            }
            Json& member = is_first ? object.add(std::string{name}, Json::array())
                                    : object.items[entry->second];
            // An element's own value is never an array, so this is the second of its name.
            if (member.kind != Json::Kind::array) {
                Json first = std::exchange(member, Json::array());
                member.items.push_back(std::move(first));
            }
            member.items.push_back(value_of(*child));
        }
    }

    Json typed(std::string_view name, std::string text) {
        const bool is_number = is_hinted(hints_.numbers, name);
        if (!is_number && !is_hinted(hints_.booleans, name)) {
            return Json::string(std::move(text));
        }
        const std::string_view word = trimmed(text);
        std::optional<Json> value = is_number ? number_from_xml(word) : boolean_from_xml(word);
        if (!value && !word.empty()) {
            refuse(fmt::format("{} should be {}, but is '{}'", name,
                               is_number ? "a number" : "true or false", excerpt(word)));
        }
        return std::move(value).value_or(Json{});
    }

    static bool is_hinted(const std::vector<std::string>& names, std::string_view name) {
        return std::ranges::find(names, name) != names.end();
    }

    void refuse(std::string cause) {
        if (cause_.empty()) {
            cause_ = std::move(cause);
        }
    }

    const JsonHints& hints_;
    std::string cause_;
};

}  // namespace

std::optional<Json> number_from_xml(std::string_view text) {
    const std::string sign = text.starts_with('-') ? "-" : "";
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    const std::string_view mantissa = text.substr(0, text.find_first_not_of("0123456789."));
    if (mantissa.empty() || mantissa == ".") {
        return std::nullopt;
    }
    const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
    const std::size_t zeros = std::min(mantissa.find_first_not_of('0'), point);
    const std::string_view whole = zeros == point ? "0" : mantissa.substr(zeros, point - zeros);
    const std::string_view fraction = mantissa.substr(point) == "." ? "" : mantissa.substr(point);
    return Json::number(
        fmt::format("{}{}{}{}", sign, whole, fraction, text.substr(mantissa.size())));
}

std::optional<Json> boolean_from_xml(std::string_view text) {
    if (text == "true" || text == "1" || text == "false" || text == "0") {
        return Json::boolean(text == "true" || text == "1");
    }
    return std::nullopt;
}

Result<Json> json_from_xml(const Xml& document, const JsonHints& hints) {
    return JsonMaker{hints}.make(document.root());
}

}  // namespace quoin::document
