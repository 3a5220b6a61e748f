// A parsed selector. A chain such as `a OR b OR c` is one node, so only nesting makes a tree deep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "message/selector/fields.hpp"
#include "message/selector/pattern.hpp"

namespace quoin::message::selector {

enum class Operation : std::uint8_t {
    literal,
    field,
    // Of any number of operands.
    any,
    all,
    arithmetic,
    /// The first operand is among the others.
    among,
    /// The first operand lies between the other two, or outside them.
    between,
    outside,
    // Of two.
    equal,
    unequal,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    // Of one.
    negation,
    is_null,
    like,
};

struct Expression {
    Operation operation = Operation::literal;
    /// Where it starts in the selector's text.
    std::size_t offset = 0;
    std::vector<Expression> operands;
    Value literal;
    /// Which of the program's fields it is.
    std::size_t field = 0;
    /// In arithmetic, the sign between each operand and the next.
    std::string signs;
    std::unique_ptr<const Pattern> pattern;
};

struct Program {
    std::string text;
    /// Each that the selector names, once.
    std::vector<Field> fields;
    Expression condition;
};

}  // namespace quoin::message::selector
