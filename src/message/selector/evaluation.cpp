#include "message/selector/evaluation.hpp"

#include <algorithm>
#include <compare>
#include <optional>

namespace quoin::message::selector {
namespace {

/// In this order, AND is the least of its operands and OR the greatest.
enum class Truth : std::uint8_t { no, unknown, yes };

Truth truth_of(bool fact) {
    return fact ? Truth::yes : Truth::no;
}

bool is_null(const Value& value) {
    return std::holds_alternative<Null>(value);
}

std::optional<double> as_double(const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return static_cast<double>(*whole);
    }
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? std::optional{*number} : std::nullopt;
}

template <typename Number>
Number apply_sign(char sign, Number left, Number right) {
    switch (sign) {
        case '+':
            return left + right;
        case '-':
            return left - right;
        case '*':
            return left * right;
        default:
            return left / right;
    }
}

/// Wraps around, as Java's long does.
Value calculate_whole(char sign, std::int64_t left, std::int64_t right) {
    if (sign != '/') {
        return static_cast<std::int64_t>(
            apply_sign(sign, static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right)));
    }
    if (right == 0) {
        return Null{};
    }
    // Dividing the lowest number by -1 would trap.
    return right == -1 ? calculate_whole('-', 0, left) : left / right;
}

Value calculate(char sign, const Value& left, const Value& right) {
    if (std::holds_alternative<std::int64_t>(left) && left.index() == right.index()) {
        return calculate_whole(sign, std::get<std::int64_t>(left), std::get<std::int64_t>(right));
    }
    const std::optional<double> first = as_double(left);
    const std::optional<double> second = as_double(right);
    return first && second ? Value{apply_sign(sign, *first, *second)} : Null{};
}

/// Nothing unless both are numbers.
std::optional<std::partial_ordering> order_of(const Value& left, const Value& right) {
    if (std::holds_alternative<std::int64_t>(left) && left.index() == right.index()) {
        return std::get<std::int64_t>(left) <=> std::get<std::int64_t>(right);
    }
    const std::optional<double> first = as_double(left);
    const std::optional<double> second = as_double(right);
    return first && second ? std::optional{*first <=> *second} : std::nullopt;
}

bool satisfies(Operation comparison, std::partial_ordering order) {
    switch (comparison) {
        case Operation::equal:
            return std::is_eq(order);
        case Operation::unequal:
            return std::is_neq(order);
        case Operation::less:
            return std::is_lt(order);
        case Operation::less_or_equal:
            return std::is_lteq(order);
        case Operation::greater:
            return std::is_gt(order);
        default:
            return std::is_gteq(order);
    }
}

/// Values of unlike types are neither equal nor unequal.
Truth compare(Operation comparison, const Value& left, const Value& right) {
    if (is_null(left) || is_null(right)) {
        return Truth::unknown;
    }
    if (const auto order = order_of(left, right)) {
        return truth_of(satisfies(comparison, *order));
    }
    return truth_of(left.index() == right.index() &&
                    comparison == (left == right ? Operation::equal : Operation::unequal));
}

class Evaluation {
public:
    explicit Evaluation(std::span<const Value> fields) : fields_(fields) {}

    [[nodiscard]] Truth truth(const Expression& expression) const {
        const std::span operands{expression.operands};
        switch (expression.operation) {
            case Operation::literal:
            case Operation::field:
            case Operation::arithmetic:
                return as_condition(expression);
            case Operation::any:
                return chain(operands, Truth::yes, Truth::no);
            case Operation::all:
                return chain(operands, Truth::no, Truth::yes);
            case Operation::negation:
                return opposite(truth(operands[0]));
            case Operation::is_null:
                return truth_of(is_null(fields_[operands[0].field]));
            case Operation::among:
            case Operation::like:
                return test_text(expression, fields_[operands[0].field]);
            case Operation::between:
                return std::min(comparison(Operation::greater_or_equal, operands[0], operands[1]),
                                comparison(Operation::less_or_equal, operands[0], operands[2]));
            case Operation::outside:
                return std::max(comparison(Operation::less, operands[0], operands[1]),
                                comparison(Operation::greater, operands[0], operands[2]));
            default:
                return comparison(expression.operation, operands[0], operands[1]);
        }
    }

private:
    static Truth opposite(Truth truth) {
        return truth == Truth::unknown ? truth : truth_of(truth == Truth::no);
    }

    static Truth test_text(const Expression& test, const Value& subject) {
        const auto* text = std::get_if<std::string>(&subject);
        if (text == nullptr) {
            return is_null(subject) ? Truth::unknown : Truth::no;
        }
        if (test.pattern) {
            return truth_of(test.pattern->matches(*text));
        }
        const std::span listed = std::span{test.operands}.subspan(1);
        return truth_of(std::ranges::find(listed, subject, &Expression::literal) != listed.end());
    }

    /// A literal or a field is not copied. What has to be computed is put in `room`.
    const Value& value(const Expression& expression, Value& room) const {
        switch (expression.operation) {
            case Operation::literal:
                return expression.literal;
            case Operation::field:
                return fields_[expression.field];
            case Operation::arithmetic:
                return room = arithmetic(expression);
            default:
                const Truth result = truth(expression);
                return room = result == Truth::unknown ? Value{} : Value{result == Truth::yes};
        }
    }

    [[nodiscard]] Value arithmetic(const Expression& chain) const {
        Value result;
        Value room;
        const Value* so_far = &value(chain.operands.front(), result);
        for (std::size_t index = 0; index < chain.signs.size(); ++index, so_far = &result) {
            result = calculate(chain.signs[index], *so_far, value(chain.operands[index + 1], room));
        }
        return result;
    }

    [[nodiscard]] Truth as_condition(const Expression& expression) const {
        Value room;
        const bool* fact = std::get_if<bool>(&value(expression, room));
        return fact != nullptr ? truth_of(*fact) : Truth::unknown;
    }

    [[nodiscard]] Truth chain(std::span<const Expression> operands, Truth decisive,
                              Truth otherwise) const {
        for (const Expression& operand : operands) {
            const Truth result = truth(operand);
            if (result == decisive) {
                return result;
            }
            otherwise = result == Truth::unknown ? result : otherwise;
        }
        return otherwise;
    }

    [[nodiscard]] Truth comparison(Operation operation, const Expression& left,
                                   const Expression& right) const {
        Value left_room;
        Value right_room;
        return compare(operation, value(left, left_room), value(right, right_room));
    }

    std::span<const Value> fields_;
};

}  // namespace

bool is_true(const Expression& condition, std::span<const Value> fields) {
    return Evaluation{fields}.truth(condition) == Truth::yes;
}

}  // namespace quoin::message::selector
