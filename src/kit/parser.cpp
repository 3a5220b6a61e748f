#include "kit/parser.hpp"

#include <algorithm>
#include <map>

#include "base/letters.hpp"
#include "base/spelling.hpp"
#include "base/text_decoder.hpp"

namespace quoin::kit {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// Text that was copied from a web page or a document has these in place of blanks.
constexpr std::string_view no_break_space = "\xC2\xA0";
/// What is left of a character that could not be decoded.
constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

bool is_control(char letter) {
    return (static_cast<unsigned char>(letter) < ' ' && letter != '\t') || letter == '\x7F';
}

std::string first_word(std::string_view text) {
    const auto start = std::ranges::find_if(text, is_word_letter);
    return lower_case(std::string_view{start, std::find_if_not(start, text.end(), is_word_letter)});
}

/// A position in one line, which only moves forward.
class Cursor {
public:
    explicit Cursor(std::string_view line) : line_(line), rest_(line) {}

    [[nodiscard]] std::string_view rest() const { return rest_; }

    /// Whether nothing is left but perhaps a comment.
    [[nodiscard]] bool at_end() const { return rest_.empty() || rest_.front() == '#'; }

    [[nodiscard]] std::int32_t column() const {
        const std::string_view passed = line_.substr(0, line_.size() - rest_.size());
        return static_cast<std::int32_t>(count_characters(passed)) + 1;
    }

    bool skip(std::string_view text) {
        const bool is_there = rest_.starts_with(text);
        rest_.remove_prefix(is_there ? text.size() : 0);
        return is_there;
    }

    bool skip_blanks() {
        const std::size_t before = rest_.size();
        while (skip(" ") || skip("\t") || skip(no_break_space)) {
        }
        return rest_.size() != before;
    }

    std::string_view take(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        return taken;
    }

private:
    std::string_view line_;
    std::string_view rest_;
};

using ValueOrProblem = tl::expected<Value, std::string>;

/// Reads from after the opening quote.
ValueOrProblem take_string(Cursor& cursor) {
    std::string text;
    while (true) {
        text += cursor.take(cursor.rest().find('"'));
        if (!cursor.skip("\"")) {
            return tl::unexpected<std::string>{"the string has no closing quote on its line"};
        }
        if (!cursor.skip("\"")) {
            break;
        }
        text += '"';
    }
    if (std::ranges::any_of(text, is_control) ||
        text.find(replacement_character) != std::string::npos) {
        return tl::unexpected<std::string>{"the string holds a control character or a damaged one"};
    }
    return Value{.text = std::move(text), .is_quoted = true};
}

ValueOrProblem take_value(Cursor& cursor) {
    if (cursor.at_end()) {
        return tl::unexpected<std::string>{
            "the value is missing; write DEFAULT to select the default"};
    }
    if (cursor.skip("\"")) {
        return take_string(cursor);
    }
    Value value;
    while (!cursor.at_end() && !cursor.skip_blanks()) {
        value.text += cursor.take(1);
    }
    return value;
}

class Parser {
public:
    using Step = tl::expected<void, Fault>;

    Step read_line(std::string_view line) {
        ++line_;
        // Files that were joined have a mark at the start of each.
        while (line.starts_with(byte_order_mark)) {
            line.remove_prefix(byte_order_mark.size());
        }
        Cursor cursor{line};
        cursor.skip_blanks();
        if (cursor.at_end()) {
            return {};
        }
        return read_keyword(cursor).and_then([&] { return read_value(cursor); });
    }

    [[nodiscard]] const Settings& settings() const { return settings_; }

private:
    Step read_keyword(Cursor& cursor) {
        const std::string word = first_word(cursor.rest());
        const auto known = std::ranges::find(keywords(), word);
        keyword_ = known == keywords().end() ? nearest_word(word, keywords()) : *known;
        if (!is_word_letter(cursor.rest().front())) {
            return stray(cursor, "expected a keyword, or # to start a comment");
        }
        if (known == keywords().end()) {
            return stray(cursor, "there is no such keyword");
        }
        if (const auto [first, is_new] = first_lines_.emplace(keyword_, line_); !is_new) {
            return wrong(cursor, "it was already set on line " + std::to_string(first->second));
        }
        cursor.take(word.size());
        cursor.skip_blanks();
        if (!cursor.skip("=")) {
            return wrong(cursor, "expected = after the keyword");
        }
        cursor.skip_blanks();
        return {};
    }

    Step read_value(Cursor& cursor) {
        const Cursor start = cursor;
        const ValueOrProblem value = take_value(cursor);
        if (!value) {
            return wrong(start, value.error());
        }
        if (value->is_quoted || lower_case(value->text) != "default") {
            if (const auto assigned = assign(settings_, keyword_, *value); !assigned) {
                return wrong(start, assigned.error());
            }
        }
        cursor.skip_blanks();
        if (!cursor.at_end()) {
            // The column would tell where a password has a quote.
            return wrong(keyword_ == "database_login" ? start : cursor,
                         value->is_quoted ? "only a # comment may follow the value; write a quote "
                                            "inside a string twice"
                                          : "only a # comment may follow the value");
        }
        return {};
    }

    /// A fault in the entry for `keyword_`.
    [[nodiscard]] Step wrong(const Cursor& where, const std::string& problem) const {
        return fault(where, std::string{keyword_} + ": " + problem);
    }

    /// A line that is no entry, and for which `keyword_` is only a guess.
    [[nodiscard]] Step stray(const Cursor& where, std::string problem) const {
        if (!keyword_.empty()) {
            problem += "; the nearest keyword is " + std::string{keyword_};
        }
        return fault(where, std::move(problem));
    }

    [[nodiscard]] Step fault(const Cursor& where, std::string problem) const {
        return tl::unexpected{Fault{std::move(problem), keyword_, line_, where.column()}};
    }

    Settings settings_;
    std::map<std::string_view, std::int32_t> first_lines_;
    std::int32_t line_ = 0;
    std::string_view keyword_;
};

}  // namespace

tl::expected<Settings, Fault> parse_settings(std::string_view bytes) {
    if (bytes.size() > max_file_size) {
        return tl::unexpected{
            Fault{"the file is larger than " + std::to_string(max_file_size) + " bytes"}};
    }
    TextDecoder decoder;
    std::string text = decoder.decode(bytes);
    text += decoder.finish();

    Parser parser;
    for (Cursor lines{text}; !lines.rest().empty();) {
        const auto step = parser.read_line(lines.take(lines.rest().find_first_of("\r\n")));
        if (!step) {
            return tl::unexpected{step.error()};
        }
        lines.skip("\r");
        lines.skip("\n");
    }
    return parser.settings();
}

}  // namespace quoin::kit
