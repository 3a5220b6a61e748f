// Makes a tree of LibYAML's events, and puts its complaints into plain words.
#include <algorithm>
#include <map>
#include <new>
#include <set>

#include <fmt/core.h>
#include <yaml.h>

#include "document/quantities.hpp"
#include "document/yaml.hpp"

namespace quoin::document {
namespace {

/// Of all keys and values, once aliases have been replaced.
constexpr std::size_t most_yaml_text = 16 * Yaml::longest_file;

Position position_of(const yaml_mark_t& mark) {
    return {static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
}

std::string string_of(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

std::string_view line_of(std::string_view text, std::size_t lines_before) {
    for (; lines_before > 0; --lines_before) {
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    return text.substr(0, text.find('\n'));
}

std::string plain_cause(std::string_view problem, std::string_view line) {
    const auto has = [](std::string_view text, std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    const bool is_stray = has(problem, "cannot start any token");
    const std::string_view indent = line.substr(0, line.find_first_not_of(" \t-"));
    if (has(problem, "tab character") || (is_stray && has(indent, "\t"))) {
        return "YAML does not allow a tab here; indent with spaces";
    }
    if (is_stray) {
        return "a text that starts with this character needs quotes";
    }
    if (has(problem, "mapping values are not allowed")) {
        return "a key cannot start here; check the indentation, or put quotes round a text that "
               "holds ': '";
    }
    if (has(problem, "expected ','") && has(line, "${")) {
        return "within brackets or braces, a text that holds ${...} needs quotes";
    }
    if (has(problem, "expected key") || has(problem, "expected '-'")) {
        return "this does not line up with the keys or items above it, or follows a closing quote";
    }
    if (has(problem, "unknown escape")) {
        return "a backslash within double quotes must be doubled; or use single quotes";
    }
    return has(problem, "end of stream") ? "a quote is not closed" : std::string{problem};
}

class YamlEvents {
public:
    explicit YamlEvents(std::string_view text) : text_(text) {
        if (yaml_parser_initialize(&parser_) == 0) {
            throw std::bad_alloc{};
        }
        yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
        yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                     text.size());
    }
    YamlEvents(const YamlEvents&) = delete;
    YamlEvents& operator=(const YamlEvents&) = delete;
    ~YamlEvents() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }

    /// Moves on to the next event, and gives its type.
    yaml_event_type_t advance() {
        yaml_event_delete(&event_);
        if (yaml_parser_parse(&parser_, &event_) == 0) {
            throw mistake();
        }
        return event_.type;
    }

    [[nodiscard]] const yaml_event_t& current() const { return event_; }

private:
    [[nodiscard]] Mistake mistake() const {
        if (parser_.error == YAML_MEMORY_ERROR) {
            throw std::bad_alloc{};
        }
        const std::string_view problem = parser_.problem;
        if (parser_.error == YAML_READER_ERROR) {
            return {position_in(text_, parser_.problem_offset),
                    problem.starts_with("control") ? "YAML does not allow this control character"
                                                   : "this is not UTF-8; save the file as UTF-8"};
        }
        std::string cause = plain_cause(problem, line_of(text_, parser_.problem_mark.line));
        if (parser_.context != nullptr && parser_.context_mark.line != parser_.problem_mark.line) {
            cause += fmt::format(" (in what starts on line {})", parser_.context_mark.line + 1);
        }
        return {position_of(parser_.problem_mark), cause};
    }

    std::string_view text_;
    yaml_parser_t parser_{};
    yaml_event_t event_{};
};

class YamlReader {
public:
    explicit YamlReader(std::string_view text) : events_(text) {}

    Yaml read_document() {
        events_.advance();
        if (events_.advance() == YAML_STREAM_END_EVENT) {
            return {};
        }
        events_.advance();
        Yaml root = read_value(1);
        events_.advance();
        if (events_.advance() != YAML_STREAM_END_EVENT) {
            throw Mistake{here(), "a second document starts here, but the file may hold only one"};
        }
        return root;
    }

private:
    [[nodiscard]] Position here() const { return position_of(events_.current().start_mark); }

    Yaml read_value(std::size_t depth) {
        const yaml_event_t& event = events_.current();
        if (event.type == YAML_ALIAS_EVENT) {
            return read_alias(string_of(event.data.alias.anchor), depth);
        }
        Yaml value{.position = here()};
        std::string anchor;
        if (event.type == YAML_SCALAR_EVENT) {
            anchor = string_of(event.data.scalar.anchor);
            read_text(value);
            count(value, depth);
        } else if (event.type == YAML_SEQUENCE_START_EVENT) {
            anchor = string_of(event.data.sequence_start.anchor);
            check_tag(event.data.sequence_start.tag, YAML_SEQ_TAG);
            count(value, depth);
            read_list(value, depth);
        } else {
            anchor = string_of(event.data.mapping_start.anchor);
            check_tag(event.data.mapping_start.tag, YAML_MAP_TAG);
            count(value, depth);
            read_map(value, depth);
        }
        if (!anchor.empty()) {
            // The copy counts too, or anchors within anchors would multiply the memory.
            count(value, depth);
            anchors_[anchor] = value;
        }
        return value;
    }

    Yaml read_alias(const std::string& name, std::size_t depth) {
        const auto found = anchors_.find(name);
        if (found == anchors_.end()) {
            throw Mistake{here(), fmt::format("no value above has the anchor '&{}'; a text that "
                                              "starts with * needs quotes",
                                              excerpt(name))};
        }
        count(found->second, depth);
        Yaml value = found->second;
        value.position = here();
        return value;
    }

    void read_text(Yaml& value) const {
        const auto& scalar = events_.current().data.scalar;
        check_tag(scalar.tag, YAML_STR_TAG);
        value.scalar.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
        if (value.scalar.find('\0') != std::string::npos) {
            value.reject("a text cannot hold the character NUL");
        }
        value.is_plain = scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar.tag == nullptr;
        const std::string& text = value.scalar;
        const bool is_null =
            text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
        value.kind = value.is_plain && is_null ? Yaml::Kind::nothing : Yaml::Kind::scalar;
    }

    void read_list(Yaml& list, std::size_t depth) {
        list.kind = Yaml::Kind::list;
        while (events_.advance() != YAML_SEQUENCE_END_EVENT) {
            list.items.push_back(read_value(depth + 1));
        }
    }

    void read_map(Yaml& map, std::size_t depth) {
        map.kind = Yaml::Kind::map;
        std::set<std::string> seen;
        Yaml merged;
        while (events_.advance() != YAML_MAPPING_END_EVENT) {
            Yaml key = read_value(depth + 1);
            if (key.is_list() || key.is_map()) {
                key.reject("a key must be a text; one that starts with { or [ needs quotes");
            }
            key.kind = Yaml::Kind::scalar;
            if (!seen.insert(key.scalar).second) {
                key.reject(fmt::format("the key '{}' occurs twice", excerpt(key.scalar)));
            }
            events_.advance();
            if (key.is_plain && key.scalar == "<<") {
                merged = read_value(depth + 1);
            } else {
                map.items.push_back(read_value(depth + 1));
                map.keys.push_back(std::move(key));
            }
        }
        for (const Yaml& source : merged.list()) {
            merge(source, map, seen);
        }
    }

    static void merge(const Yaml& source, Yaml& map, std::set<std::string>& seen) {
        source.require_map();
        for (std::size_t place = 0; place < source.keys.size(); ++place) {
            if (seen.insert(source.keys[place].scalar).second) {
                map.keys.push_back(source.keys[place]);
                map.items.push_back(source.items[place]);
            }
        }
    }

    void check_tag(const yaml_char_t* tag, std::string_view harmless) const {
        if (tag != nullptr && string_of(tag) != harmless) {
            throw Mistake{here(),
                          "tags have no meaning here; a text that starts with ! needs quotes"};
        }
    }

    void count(const Yaml& value, std::size_t depth) {
        if (depth > Yaml::deepest) {
            throw Mistake{here(), fmt::format("this is more than {} levels deep", Yaml::deepest)};
        }
        text_length_ += value.scalar.size();
        if (++values_ > Yaml::most_values || text_length_ > most_yaml_text) {
            throw Mistake{here(), fmt::format("the file holds more than {} values or {} of text, "
                                              "counting what its aliases stand for",
                                              Yaml::most_values, size_text(most_yaml_text))};
        }
        for (const Yaml& key : value.keys) {
            count(key, depth + 1);
        }
        for (const Yaml& item : value.items) {
            count(item, depth + 1);
        }
    }

    YamlEvents events_;
    std::map<std::string, Yaml> anchors_;
    std::size_t values_ = 0;
    std::size_t text_length_ = 0;
};

}  // namespace

Yaml Yaml::parse(std::string_view text) {
    if (text.size() > longest_file) {
        throw Mistake{{}, "the file is longer than the limit of " + size_text(longest_file)};
    }
    const std::string clean = clean_text(text);
    return YamlReader{clean}.read_document();
}

}  // namespace quoin::document
