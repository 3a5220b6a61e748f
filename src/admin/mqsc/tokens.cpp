#include "admin/mqsc/tokens.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/result.hpp"

namespace quoin::admin::mqsc {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::string_view separators = " \t,";

bool is_control(char letter) {
    return letter != '\t' && absl::ascii_iscntrl(static_cast<unsigned char>(letter));
}

bool is_keyword_letter(char letter) {
    return absl::ascii_isalnum(static_cast<unsigned char>(letter)) || letter == '_';
}

bool is_bare_letter(char letter) {
    return std::string_view{" \t,()'"}.find(letter) == std::string_view::npos;
}

std::string why_unexpected(char letter) {
    switch (letter) {
        case '#':
            return "A comment is a line of its own that starts with *.";
        case '(':
            return "A keyword must come before this parenthesis.";
        case ')':
            return "This parenthesis closes nothing.";
        case '\'':
        case '"':
            return "A value goes in parentheses after its keyword.";
        case '+':
        case '-':
            return "A continuation sign must be the last character of its line.";
        default:
            return "A keyword was expected.";
    }
}

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    Parsed<std::vector<Token>> tokens() {
        std::vector<Token> found;
        for (skip(separators); !at_end() && !at(';'); skip(separators)) {
            auto next = token();
            if (!next) {
                return failure_of(next);
            }
            found.push_back(std::move(*next));
        }
        skip(" \t;");
        if (!at_end()) {
            return malformed(here(),
                             "Nothing may follow a semicolon: give each command its own line.");
        }
        return found;
    }

private:
    [[nodiscard]] bool at_end() const { return offset_ == text_.size(); }
    [[nodiscard]] bool at(char letter) const { return !at_end() && text_[offset_] == letter; }
    [[nodiscard]] Span here() const { return {offset_, std::min(offset_ + 1, text_.size())}; }

    void skip(std::string_view letters) {
        offset_ = std::min(text_.find_first_not_of(letters, offset_), text_.size());
    }

    bool accept(char letter) {
        const bool found = at(letter);
        offset_ += found ? 1 : 0;
        return found;
    }

    Item word(bool (*belongs)(char)) {
        const std::size_t begin = offset_;
        while (!at_end() && belongs(text_[offset_])) {
            ++offset_;
        }
        Item item{std::string{text_.substr(begin, offset_ - begin)}, false, {begin, offset_}};
        absl::AsciiStrToUpper(&item.text);
        return item;
    }

    Parsed<Token> token() {
        Item keyword = word(is_keyword_letter);
        if (keyword.text.empty()) {
            return malformed(here(), why_unexpected(text_[offset_]));
        }
        Token found{std::move(keyword.text), keyword.span, {}};
        skip(blanks);
        const Span opening = here();
        if (!accept('(')) {
            return found;
        }
        for (skip(separators); !accept(')'); skip(separators)) {
            if (at_end()) {
                return malformed({opening.begin, offset_}, "This parenthesis is never closed.");
            }
            auto next = item();
            if (!next) {
                return failure_of(next);
            }
            found.items.push_back(std::move(*next));
        }
        if (found.items.empty() && found.keyword == "NAMES") {
            found.items.push_back({.span = opening});  // The one list that may be written empty.
        } else if (found.items.empty()) {
            return malformed({opening.begin, offset_},
                             "The parentheses are empty. A blank value is written (' ').");
        }
        return found;
    }

    Parsed<Item> item() {
        auto found = at('\'') ? quoted() : word(is_bare_letter);
        if (found && at('(')) {
            return malformed(here(),
                             "A ) is missing before this, or else a value that holds "
                             "parentheses needs single quotes.");
        }
        // A word may run into a quote, as in WHERE(DESCR EQ'x'), but not the other way round.
        if (found && found->quoted && !at_end() && is_bare_letter(text_[offset_])) {
            return malformed(here(),
                             "The quoted value has ended. A quote within one is written twice.");
        }
        return found;
    }

    Parsed<Item> quoted() {
        Item found{.quoted = true, .span = here()};
        for (++offset_; !at_end(); ++offset_) {
            if (accept('\'') && !at('\'')) {
                found.span.end = offset_;
                return found;
            }
            found.text += text_[offset_];
        }
        return malformed({found.span.begin, offset_}, "This quote is never closed.");
    }

    std::string_view text_;
    std::size_t offset_ = 0;
};

}  // namespace

Parsed<std::vector<Token>> tokenize(std::string_view text) {
    if (const auto* control = std::ranges::find_if(text, is_control); control != text.end()) {
        const auto offset = static_cast<std::size_t>(control - text.begin());
        return malformed({offset, offset + 1},
                         fmt::format("A command cannot hold the control character 0x{:02X}.",
                                     static_cast<unsigned>(*control)));
    }
    return Scanner{text}.tokens();
}

}  // namespace quoin::admin::mqsc
