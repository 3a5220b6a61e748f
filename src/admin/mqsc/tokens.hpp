// The shape that every MQSC command has: keywords, some with values in parentheses. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "admin/mqsc/syntax_error.hpp"

namespace quoin::admin::mqsc {

/// One of the values between a pair of parentheses.
struct Item {
    /// Without its quotes, or in upper case if it had none.
    std::string text;
    bool quoted = false;
    Span span;
};

struct Token {
    /// In upper case.
    std::string keyword;
    /// Of the keyword.
    Span span;
    /// Empty if the keyword has no parentheses.
    std::vector<Item> items;
};

/// An unquoted item is any run of visible characters here. What takes it decides which it allows.
Parsed<std::vector<Token>> tokenize(std::string_view text);

}  // namespace quoin::admin::mqsc
