#include "message/selector/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <fmt/core.h>
#include "base/letters.hpp"

namespace quoin::message::selector {
namespace {

using namespace std::string_view_literals;

constexpr std::array keywords{"AND"sv,  "BETWEEN"sv, "ESCAPE"sv, "IN"sv, "IS"sv,
                              "LIKE"sv, "NOT"sv,     "NULL"sv,   "OR"sv};

/// A sign comes before any that it starts with.
constexpr std::array signs{"<>"sv, "<="sv, ">="sv, "<"sv, ">"sv, "="sv, "+"sv,
                           "-"sv,  "*"sv,  "/"sv,  "("sv, ")"sv, ","sv};

/// What other languages and word processors lead people to write.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> slips{{
    {"==", "equality is written ="},
    {"!=", "inequality is written <>"},
    {"!", "negation is written NOT"},
    {"&", "conjunction is written AND"},
    {"|", "disjunction is written OR"},
    {"\u2018", "a string needs straight quotes"},
    {"\u2019", "a string needs straight quotes"},
    {"\u201C", "a string needs straight, single quotes"},
    {"\u201D", "a string needs straight, single quotes"},
}};

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// All that lies beyond ASCII counts as a letter.
bool starts_name(char letter) {
    return (upper_case(letter) >= 'A' && upper_case(letter) <= 'Z') || letter == '_' ||
           letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

bool continues_name(char letter) {
    return starts_name(letter) || is_digit(letter) || letter == '.';
}

bool spells(std::string_view word, std::string_view in_upper_case) {
    return std::ranges::equal(word, in_upper_case, {},
                              [](char letter) { return upper_case(letter); });
}

bool has_hex_prefix(std::string_view text) {
    return spells(text.substr(0, 2), "0X");
}

std::string_view without_suffix(std::string_view number, std::string_view suffixes) {
    const bool has_one = suffixes.find(upper_case(number.back())) != std::string_view::npos;
    return number.substr(0, number.size() - (has_one ? 1 : 0));
}

template <typename Number>
tl::expected<Value, std::errc> read_number(std::string_view text, auto... base) {
    Number number{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number, base...);
    if (end != last || error != std::errc{}) {
        return tl::unexpected{end != last ? std::errc::invalid_argument : error};
    }
    return number;
}

/// The sign is taken with the digits, since the lowest number has no positive counterpart.
tl::expected<Value, std::errc> number_from(std::string_view digits, bool is_negative) {
    const std::string sign = is_negative ? "-" : "";
    if (has_hex_prefix(digits)) {
        return read_number<std::int64_t>(sign + std::string{without_suffix(digits, "L").substr(2)},
                                         16);
    }
    if (digits.find_first_of(".eEfFdD") != std::string_view::npos) {
        return read_number<double>(sign + std::string{without_suffix(digits, "FD")});
    }
    return read_number<std::int64_t>(sign + std::string{without_suffix(digits, "L")},
                                     digits.starts_with('0') ? 8 : 10);
}

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    Parsed<std::vector<Token>> run() {
        while (true) {
            start_ = std::min(text_.find_first_not_of(white_space, next_), text_.size());
            next_ = start_;
            if (start_ == text_.size()) {
                tokens_.push_back({.offset = start_});
                return std::move(tokens_);
            }
            Parsed<Token> token = scan();
            if (!token) {
                return tl::unexpected{std::move(token.error())};
            }
            tokens_.push_back(std::move(*token));
        }
    }

private:
    [[nodiscard]] char at(std::size_t offset) const {
        return offset < text_.size() ? text_[offset] : '\0';
    }

    [[nodiscard]] std::string_view taken() const { return text_.substr(start_, next_ - start_); }

    [[nodiscard]] Token token(Token::Kind kind, Value literal = {}) const {
        return {kind, start_, taken(), std::move(literal)};
    }

    [[nodiscard]] bool is_number_at(std::size_t offset) const {
        return is_digit(at(offset)) || (at(offset) == '.' && is_digit(at(offset + 1)));
    }

    [[nodiscard]] bool follows_operand() const {
        return !tokens_.empty() &&
               (tokens_.back().kind != Token::Kind::symbol || tokens_.back().is(")"));
    }

    Parsed<Token> scan() {
        const std::string_view rest = text_.substr(start_);
        for (const auto& [slip, advice] : slips) {
            if (rest.starts_with(slip)) {
                return error_at(start_, std::string{advice});
            }
        }
        if (rest.starts_with('\'')) {
            return string();
        }
        if (rest.starts_with('"') || spells(rest.substr(0, 3), "0X\"")) {
            return byte_string();
        }
        if (is_number_at(start_) ||
            (rest.starts_with('-') && is_number_at(start_ + 1) && !follows_operand())) {
            return number();
        }
        if (starts_name(rest.front())) {
            return word();
        }
        for (const std::string_view sign : signs) {
            if (rest.starts_with(sign)) {
                next_ += sign.size();
                return token(Token::Kind::symbol);
            }
        }
        return error_at(start_, "this character has no meaning outside a string");
    }

    Parsed<Token> string() {
        std::string content;
        while (true) {
            const std::size_t quote = text_.find('\'', next_ + 1);
            if (quote == std::string_view::npos) {
                return error_at(start_, "the string has no closing quote");
            }
            content += text_.substr(next_ + 1, quote - next_ - 1);
            next_ = quote + 1;
            if (at(next_) != '\'') {
                return token(Token::Kind::literal, std::move(content));
            }
            content += '\'';
        }
    }

    /// Both `"0x2F1C"` and `0x"2F1C"`.
    Parsed<Token> byte_string() {
        if (at(start_) == '"' && !has_hex_prefix(text_.substr(start_ + 1))) {
            return error_at(start_,
                            "double quotes are for byte strings, such as \"0x2F1C\"; a string "
                            "needs single quotes");
        }
        const std::size_t digits = start_ + 3;
        const std::size_t quote = text_.find('"', digits);
        if (quote == std::string_view::npos) {
            return error_at(start_, "the byte string has no closing quote");
        }
        next_ = quote + 1;
        std::optional<Bytes> bytes = from_hex(text_.substr(digits, quote - digits));
        if (!bytes) {
            return error_at(start_, "a byte string needs one or more pairs of hexadecimal digits");
        }
        return token(Token::Kind::literal, std::move(*bytes));
    }

    Parsed<Token> number() {
        const bool is_negative = at(start_) == '-';
        const std::size_t digits = start_ + (is_negative ? 1 : 0);
        const auto is_exponent_sign = [&](std::size_t offset) {
            return (at(offset) == '+' || at(offset) == '-') && upper_case(at(offset - 1)) == 'E' &&
                   !has_hex_prefix(text_.substr(digits));
        };
        next_ = digits + 1;
        while (continues_name(at(next_)) || is_exponent_sign(next_)) {
            ++next_;
        }
        const auto value = number_from(text_.substr(digits, next_ - digits), is_negative);
        if (value) {
            return token(Token::Kind::literal, *value);
        }
        if (value.error() == std::errc::result_out_of_range) {
            return error_at(start_, "the number does not fit in 64 bits");
        }
        const bool is_octal = at(digits) == '0' && is_digit(at(digits + 1));
        return error_at(start_, fmt::format("this is not a number{}",
                                            is_octal ? "; a leading 0 means octal" : ""));
    }

    Parsed<Token> word() {
        while (continues_name(at(next_))) {
            ++next_;
        }
        const std::string_view name = taken();
        if (spells(name, "TRUE") || spells(name, "FALSE")) {
            return token(Token::Kind::literal, spells(name, "TRUE"));
        }
        for (const std::string_view keyword : keywords) {
            if (spells(name, keyword)) {
                return Token{Token::Kind::symbol, start_, keyword, {}};
            }
        }
        if (name.ends_with('.') || name.find("..") != std::string_view::npos) {
            return error_at(start_, "a name needs something after each of its dots");
        }
        return token(Token::Kind::identifier);
    }

    std::string_view text_;
    std::vector<Token> tokens_;
    /// The bounds of the token that is being scanned.
    std::size_t start_ = 0;
    std::size_t next_ = 0;
};

}  // namespace

Parsed<std::vector<Token>> tokenize(std::string_view text) {
    return Scanner{text}.run();
}

std::optional<Bytes> from_hex(std::string_view digits) {
    if (digits.empty() || digits.size() % 2 != 0) {
        return std::nullopt;
    }
    Bytes bytes;
    for (; !digits.empty(); digits.remove_prefix(2)) {
        std::uint8_t byte = 0;
        if (std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr != digits.data() + 2) {
            return std::nullopt;
        }
        bytes.push_back(std::byte{byte});
    }
    return bytes;
}

}  // namespace quoin::message::selector
