// The words, literals and signs of a selector.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "message/selector/value.hpp"

namespace quoin::message::selector {

inline constexpr std::string_view white_space = " \t\n\f\r";

struct SyntaxError {
    /// In bytes, from the start of the selector.
    std::size_t offset = 0;
    std::string cause;
};

template <typename T>
using Parsed = tl::expected<T, SyntaxError>;

inline tl::unexpected<SyntaxError> error_at(std::size_t offset, std::string cause) {
    return tl::unexpected{SyntaxError{offset, std::move(cause)}};
}

struct Token {
    /// A symbol is a sign or a keyword.
    enum class Kind : std::uint8_t { symbol, identifier, literal, end };

    Kind kind = Kind::end;
    std::size_t offset = 0;
    /// As it was written, but a keyword is in upper case.
    std::string_view text;
    Value literal;

    [[nodiscard]] bool is(std::string_view symbol) const {
        return kind == Kind::symbol && text == symbol;
    }
};

/// The tokens refer to `text`, and the last is of the kind `end`.
Parsed<std::vector<Token>> tokenize(std::string_view text);

/// Nothing unless `digits` is one or more pairs of hexadecimal digits.
std::optional<Bytes> from_hex(std::string_view digits);

}  // namespace quoin::message::selector
