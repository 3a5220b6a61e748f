// From properties to the texts of their folders.
#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "base/text_decoder.hpp"
#include "message/folder_words.hpp"
#include "message/folders.hpp"

namespace quoin::message {
namespace {

/// The character with which `text` begins, if that takes four bytes.
std::optional<char32_t> supplementary_at(std::string_view text) {
    if (static_cast<unsigned char>(text.front()) < 0xF0) {
        return std::nullopt;
    }
    char32_t code = static_cast<unsigned char>(text.front()) & 0x07U;
    for (const char byte : text.substr(1, 3)) {
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    std::string again;
    append_utf8(again, code);
    return again.size() == 4 && code <= last_character && text.starts_with(again)
               ? std::optional{code}
               : std::nullopt;
}

void append_escaped(std::string& output, std::string_view text) {
    for (; !text.empty(); text.remove_prefix(1)) {
        const char letter = text.front();
        if (letter == '<' || letter == '>' || letter == '&') {
            output += word_for(entities, letter);
        } else if (const std::optional<char32_t> code = supplementary_at(text)) {
            // IBM's JMS client dead-letters a message that has one of these bare or in decimal.
            std::array<char, 8> digits{};
            char* end = std::to_chars(digits.begin(), digits.end(), std::uint32_t{*code}, 16).ptr;
            output.append("&#x").append(digits.begin(), end).append(";");
            text.remove_prefix(3);
        } else {
            output += letter;
        }
    }
}

/// The names of the elements that lead to a property. None is empty: a stray dot stays in a name.
std::vector<std::string_view> path_of(std::string_view name) {
    // IBM's JMS client reads a dot in an element's name, but dead-letters a group in this folder.
    if (constexpr std::string_view flat = "usr."; name.starts_with(flat)) {
        return {"usr", name.substr(flat.size())};
    }
    std::vector<std::string_view> path;
    for (std::size_t dot = name.find('.', 1); dot < name.size() - 1; dot = name.find('.', 1)) {
        path.push_back(name.substr(0, dot));
        name.remove_prefix(dot + 1);
    }
    path.push_back(name);
    return path;
}

std::string copy_text(std::int32_t options) {
    std::string text;
    for (const Word& option : copy_options) {
        if ((options & option.value) != 0) {
            text.append(text.empty() ? "" : ",").append(option.text);
        }
    }
    return text.empty() ? "none" : text;
}

class FolderWriter {
public:
    void add(std::span<const std::string_view> path, const Property& property) {
        enter(path.first(path.size() - 1));
        text_.append("<").append(path.back());
        describe(property);
        text_ += '>';
        append_escaped(text_, to_text(property.value));
        end_tag(path.back());
    }

    std::string finish() {
        enter({});
        return std::move(text_);
    }

private:
    /// Closes and opens elements until just these are open.
    void enter(std::span<const std::string_view> groups) {
        while (open_.size() > groups.size() ||
               !std::ranges::equal(open_, groups.first(open_.size()))) {
            end_tag(open_.back());
            open_.pop_back();
        }
        for (const std::string_view group : groups.subspan(open_.size())) {
            text_.append("<").append(group);
            if (open_.empty() && std::ranges::count(property_folders, group) == 0) {
                attribute("content", "properties");
            }
            text_ += '>';
            open_.push_back(group);
        }
    }

    void describe(const Property& property) {
        const std::int32_t type = type_of(property.value);
        if (type == MQTYPE_NULL) {
            attribute("xsi:nil", "true");
        } else if (type != value_of(implied_types, property.name, MQTYPE_STRING)) {
            attribute("dt", word_for(types, type));
        }
        const PropertyDescriptor& descriptor = property.descriptor;
        if (descriptor.support != MQPD_SUPPORT_OPTIONAL) {
            attribute("support", word_for(supports, descriptor.support));
        }
        if (descriptor.context == MQPD_USER_CONTEXT) {
            attribute("context", "user");
        }
        if (descriptor.copy_options != MQCOPY_DEFAULT) {
            attribute("copy", copy_text(descriptor.copy_options));
        }
    }

    void attribute(std::string_view name, std::string_view value) {
        text_.append(" ").append(name).append("='").append(value).append("'");
    }

    void end_tag(std::string_view name) { text_.append("</").append(name).append(">"); }

    std::string text_;
    std::vector<std::string_view> open_;
};

}  // namespace

bool is_writable_name(std::string_view name) {
    return std::ranges::all_of(name, is_name_character) &&
           name.find('.') != std::string_view::npos && !name.starts_with('.') &&
           !name.ends_with('.') && name.find("..") == std::string_view::npos;
}

std::vector<std::string> write_folders(const PropertySet& properties) {
    std::vector<FolderWriter> writers;
    std::map<std::string_view, std::size_t> places;
    for (const Property& property : properties) {
        const std::vector<std::string_view> path = path_of(property.name);
        const std::size_t place = places.try_emplace(path.front(), writers.size()).first->second;
        writers.resize(places.size());
        writers[place].add(path, property);
    }
    std::vector<std::string> folders(writers.size());
    std::ranges::transform(writers, folders.begin(), &FolderWriter::finish);
    return folders;
}

}  // namespace quoin::message
