// From a folder's text to properties.
#include <algorithm>
#include <charconv>

#include "base/text_decoder.hpp"
#include "message/folder_words.hpp"
#include "message/folders.hpp"

namespace quoin::message {
namespace {

using namespace std::string_view_literals;

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

/// Appends what the escape at the front of `text` stands for, and returns its length. An ampersand
/// that begins no escape stands for itself.
std::size_t append_escape(std::string& output, std::string_view text) {
    constexpr std::size_t longest = "&#x0010FFFF;"sv.size();
    const std::string_view escape = text.substr(0, text.substr(0, longest).find(';') + 1);
    if (const std::int32_t letter = value_of(entities, escape, 0); letter != 0) {
        output += static_cast<char>(letter);
        return escape.size();
    }
    if (escape.starts_with("&#")) {
        const bool is_hex = escape.starts_with("&#x");
        const std::string_view digits = escape.substr(is_hex ? 3 : 2);
        std::uint32_t code = 0;
        const auto [end, error] =
            std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 10);
        if (error == std::errc{} && *end == ';' && code <= last_character) {
            append_utf8(output, code);
            return escape.size();
        }
    }
    output += '&';
    return 1;
}

std::string unescaped(std::string_view text) {
    std::string output;
    for (std::size_t at = text.find('&'); at != npos; at = text.find('&')) {
        output += text.substr(0, at);
        text.remove_prefix(at + append_escape(output, text.substr(at)));
    }
    return output.append(text);
}

struct Tag {
    std::string_view name;
    std::string_view type;
    PropertyDescriptor descriptor;
    bool is_null = false;
    bool holds_properties = false;
    /// It is its own end tag.
    bool is_empty = false;

    void take_attribute(std::string_view attribute, std::string_view value) {
        if (attribute == "dt") {
            type = value;
        } else if (attribute == "xsi:nil") {
            is_null = value == "true" || value == "1";
        } else if (attribute == "content") {
            holds_properties = value == "properties";
        } else if (attribute == "support") {
            descriptor.support = value_of(supports, value, MQPD_SUPPORT_OPTIONAL);
        } else if (attribute == "context") {
            descriptor.context = value == "user" ? MQPD_USER_CONTEXT : MQPD_NO_CONTEXT;
        } else if (attribute == "copy") {
            descriptor.copy_options = value.find("default") == npos ? MQCOPY_NONE : MQCOPY_DEFAULT;
            for (const Word& option : copy_options) {
                descriptor.copy_options |= value.find(option.text) == npos ? 0 : option.value;
            }
        }
    }
};

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    [[nodiscard]] bool at_end_tag() const { return rest_.starts_with("</"); }

    /// Anything may follow a NUL here. Within a value, where JMS writes it bare, one ends nothing.
    bool is_exhausted() {
        skip_blanks();
        return rest_.empty() || rest_.front() == '\0';
    }

    std::string_view text() { return take(rest_.find('<')); }

    std::optional<Tag> start_tag() {
        if (!accept("<")) {
            return std::nullopt;
        }
        Tag tag{.name = name()};
        while (!tag.name.empty()) {
            tag.is_empty = accept("/>");
            if (tag.is_empty || accept(">")) {
                return tag;
            }
            const std::string_view attribute = name();
            const auto value = !attribute.empty() && accept("=") ? quoted() : std::nullopt;
            if (!value) {
                break;
            }
            tag.take_attribute(attribute, *value);
        }
        return std::nullopt;
    }

    bool end_tag(std::string_view expected) {
        return accept("</") && name() == expected && accept(">");
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip_blanks() { take(rest_.find_first_not_of(blanks)); }

    bool accept(std::string_view token) {
        skip_blanks();
        return rest_.starts_with(token) && !take(token.size()).empty();
    }

    std::string_view name() {
        const auto* end = std::ranges::find_if_not(rest_, is_name_character);
        return take(static_cast<std::size_t>(end - rest_.begin()));
    }

    std::optional<std::string_view> quoted() {
        for (const std::string_view quote : {"'", "\""}) {
            if (accept(quote)) {
                const std::string_view value = take(rest_.find(quote));
                return accept(quote) ? std::optional{value} : std::nullopt;
            }
        }
        return std::nullopt;
    }

    std::string_view rest_;
};

/// A type that is not known leaves the value a string, and so does an implied one that fails.
std::optional<PropertyValue> value_in(const Tag& tag, std::string_view name,
                                      std::string_view text) {
    if (tag.is_null) {
        return PropertyValue{};
    }
    const std::int32_t type = tag.type.empty() ? value_of(implied_types, name, MQTYPE_STRING)
                                               : value_of(types, tag.type, MQTYPE_STRING);
    if (type != MQTYPE_STRING) {
        std::optional<PropertyValue> value = value_from_text(type, text);
        if (value || !tag.type.empty()) {
            return value;
        }
    }
    return unescaped(text);
}

/// Walks the elements of a folder without recursion, however deep they lie.
class Parser {
public:
    Parser(std::string_view folder, FolderReader::Findings& findings)
        : scanner_(folder), findings_(findings) {}

    Result<void> parse() {
        Result<void> step = element();
        while (step && !open_.empty()) {
            step = is_blank(scanner_.text()) ? next_in_group() : fault("has text between elements");
        }
        return step && !scanner_.is_exhausted() ? fail("text follows the end of a folder") : step;
    }

private:
    static bool is_blank(std::string_view text) { return text.find_first_not_of(blanks) == npos; }

    Result<void> next_in_group() { return scanner_.at_end_tag() ? close() : element(); }

    Result<void> element() {
        const std::optional<Tag> tag = scanner_.start_tag();
        if (!tag) {
            return fault("has a malformed tag, or lacks its end tag");
        }
        path_.append(open_.empty() ? "" : ".").append(tag->name);
        open_.push_back(tag->name);
        if (path_.size() > MQ_MAX_PROPERTY_NAME_LENGTH + "usr."sv.size()) {
            return fail("a property's name is longer than 4095 bytes");
        }
        const std::string_view text = tag->is_empty ? std::string_view{} : scanner_.text();
        const bool is_leaf = tag->is_empty || scanner_.at_end_tag();
        const bool is_property = is_leaf && open_.size() > 1;
        if (!is_property && !is_blank(text)) {
            return fault("has text where only elements may be, or lacks its end tag");
        }
        Result<void> added = is_property ? add(*tag, text) : Result<void>{};
        return added && is_leaf ? close(tag->is_empty) : added;
    }

    Result<void> add(const Tag& tag, std::string_view text) {
        findings_.name_bytes += path_.size();
        if (++findings_.count > most_properties || findings_.name_bytes > most_name_bytes) {
            return fail("a message may have at most 65536 properties, with 16 MiB of names");
        }
        const bool takes_any_text = value_of(types, tag.type, MQTYPE_STRING) == MQTYPE_STRING;
        if (findings_.properties == nullptr && takes_any_text) {
            return {};
        }
        std::optional<PropertyValue> value = value_in(tag, path_, text);
        if (!value) {
            return fault("holds no value of its type, " + std::string{tag.type});
        }
        if (findings_.properties != nullptr) {
            findings_.properties->items().push_back({path_, std::move(*value), tag.descriptor});
        }
        return {};
    }

    Result<void> close(bool is_empty = false) {
        if (!is_empty && !scanner_.end_tag(open_.back())) {
            return fault("has the wrong end tag");
        }
        path_.resize(path_.size() - std::min(path_.size(), open_.back().size() + 1));
        open_.pop_back();
        return {};
    }

    [[nodiscard]] tl::unexpected<Error> fault(const std::string& what) const {
        return fail("the element " + path_ + " " + what);
    }

    Scanner scanner_;
    FolderReader::Findings& findings_;
    std::vector<std::string_view> open_;
    std::string path_;
};

}  // namespace

std::optional<std::string_view> property_folder_name(std::string_view folder) {
    const std::optional<Tag> tag = Scanner{folder}.start_tag();
    if (tag && (tag->holds_properties || std::ranges::count(property_folders, tag->name) > 0)) {
        return tag->name;
    }
    return std::nullopt;
}

Result<void> FolderReader::read(std::string_view folder) {
    return Parser{folder, findings_}.parse();
}

}  // namespace quoin::message
