#include "message/selector/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/letters.hpp"
#include "message/selector/selector.hpp"

namespace quoin::message::selector {
namespace {

constexpr std::array<std::pair<std::string_view, Operation>, 6> comparisons{{
    {"=", Operation::equal},
    {"<>", Operation::unequal},
    {"<", Operation::less},
    {"<=", Operation::less_or_equal},
    {">", Operation::greater},
    {">=", Operation::greater_or_equal},
}};

constexpr std::string_view a_condition = "a condition";
constexpr std::string_view a_number = "a number";

/// Empty for a field, whose type only a message can tell.
std::string_view type_of(const Expression& expression) {
    constexpr std::array<std::string_view, std::variant_size_v<Value>> of_literal{
        "", a_condition, a_number, a_number, "a string", "a byte string"};
    switch (expression.operation) {
        case Operation::literal:
            return of_literal.at(expression.literal.index());
        case Operation::field:
            return {};
        case Operation::arithmetic:
            return a_number;
        default:
            return a_condition;
    }
}

Expression applied(Operation operation, Expression first) {
    Expression expression{.operation = operation, .offset = first.offset};
    expression.operands.push_back(std::move(first));
    return expression;
}

/// The first error is kept, and from then on the parser sees only the end of the text. So no rule
/// has to check on those that it calls.
class Parser {
public:
    explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

    Parsed<Program> run(std::string_view text) {
        Expression condition = disjunction();
        if (next().kind != Token::Kind::end) {
            reject_next("AND, OR or the end");
        }
        require(condition, a_condition, "a selector");
        if (error_) {
            return tl::unexpected{std::move(*error_)};
        }
        return Program{std::string{text}, std::move(fields_), std::move(condition)};
    }

private:
    using Rule = Expression (Parser::*)();

    [[nodiscard]] const Token& next() const { return error_ ? tokens_.back() : tokens_[position_]; }

    bool accept(std::string_view symbol) {
        const bool is_next = next().is(symbol);
        position_ += is_next ? 1 : 0;
        return is_next;
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol)) {
            reject_next(symbol);
        }
    }

    void reject(std::size_t offset, std::string cause) {
        if (!error_) {
            error_ = SyntaxError{offset, std::move(cause)};
        }
    }

    void reject_next(std::string_view expected) {
        reject(next().offset, fmt::format("expected {}", expected));
    }

    void require(const Expression& operand, std::string_view type, std::string_view user) {
        if (const std::string_view found = type_of(operand); !found.empty() && found != type) {
            reject(operand.offset, fmt::format("{} needs {}, and this is {}", user, type, found));
        }
    }

    Expression with_operands_of(std::string_view type, std::string_view user, Expression whole) {
        for (const Expression& operand : whole.operands) {
            require(operand, type, user);
        }
        return whole;
    }

    /// For what follows a parenthesis, a NOT or a sign.
    Expression nested(Rule rule) {
        if (depth_ == Selector::deepest) {
            reject(next().offset,
                   fmt::format("parentheses, NOT and signs are nested more than {} deep", depth_));
            return {};
        }
        ++depth_;
        Expression inner = (this->*rule)();
        --depth_;
        return inner;
    }

    Expression disjunction() { return logical_chain("OR", Operation::any, &Parser::conjunction); }
    Expression conjunction() { return logical_chain("AND", Operation::all, &Parser::negation); }

    Expression logical_chain(std::string_view keyword, Operation operation, Rule operand) {
        Expression first = (this->*operand)();
        if (!next().is(keyword)) {
            return first;
        }
        Expression chain = applied(operation, std::move(first));
        while (accept(keyword)) {
            chain.operands.push_back((this->*operand)());
        }
        return with_operands_of(a_condition, keyword, std::move(chain));
    }

    Expression negation() {
        if (!accept("NOT")) {
            return predicate();
        }
        return with_operands_of(a_condition, "NOT",
                                applied(Operation::negation, nested(&Parser::negation)));
    }

    Expression predicate() {
        Expression subject = sum();
        for (const auto& [sign, operation] : comparisons) {
            if (accept(sign)) {
                return comparison(sign, applied(operation, std::move(subject)));
            }
        }
        const bool is_null_test = accept("IS");
        const bool is_negated = accept("NOT");
        Expression test;
        if (is_null_test) {
            expect("NULL");
            test = test_of_field(Operation::is_null, "IS NULL", std::move(subject));
        } else if (accept("BETWEEN")) {
            return range(is_negated ? Operation::outside : Operation::between, std::move(subject));
        } else if (accept("IN")) {
            test = list(std::move(subject));
        } else if (accept("LIKE")) {
            test = like(std::move(subject));
        } else if (is_negated) {
            reject_next("BETWEEN, IN or LIKE");
        } else {
            return subject;
        }
        return is_negated ? applied(Operation::negation, std::move(test)) : std::move(test);
    }

    Expression comparison(std::string_view sign, Expression whole) {
        whole.operands.push_back(sum());
        if (whole.operation != Operation::equal && whole.operation != Operation::unequal) {
            return with_operands_of(a_number, sign, std::move(whole));
        }
        adapt(whole.operands.front(), whole.operands.back());
        adapt(whole.operands.back(), whole.operands.front());
        return whole;
    }

    void adapt(Expression& literal, const Expression& compared_with) const {
        if (literal.operation == Operation::literal &&
            compared_with.operation == Operation::field) {
            fields_[compared_with.field].adapt(literal.literal);
        }
    }

    Expression range(Operation operation, Expression subject) {
        Expression whole = applied(operation, std::move(subject));
        whole.operands.push_back(sum());
        expect("AND");
        whole.operands.push_back(sum());
        return with_operands_of(a_number, "BETWEEN", std::move(whole));
    }

    Expression test_of_field(Operation operation, std::string_view name, Expression subject) {
        if (subject.operation != Operation::field) {
            reject(subject.offset, fmt::format("{} must follow a name", name));
        }
        return applied(operation, std::move(subject));
    }

    Expression list(Expression subject) {
        Expression whole = test_of_field(Operation::among, "IN", std::move(subject));
        expect("(");
        do {
            whole.operands.push_back({.literal = string_literal()});
            adapt(whole.operands.back(), whole.operands.front());
        } while (accept(","));
        expect(")");
        return whole;
    }

    Expression like(Expression subject) {
        Expression whole = test_of_field(Operation::like, "LIKE", std::move(subject));
        const std::size_t offset = next().offset;
        const std::string text = string_literal();
        Result<Pattern> pattern = Pattern::compile(text, accept("ESCAPE") ? escape() : "");
        if (pattern) {
            whole.pattern = std::make_unique<Pattern>(std::move(*pattern));
        } else {
            reject(offset, pattern.error().message);
        }
        return whole;
    }

    std::string escape() {
        const std::size_t offset = next().offset;
        std::string character = string_literal();
        if (count_characters(character) != 1) {
            reject(offset, "ESCAPE needs exactly one character");
        }
        return character;
    }

    std::string string_literal() {
        const auto* text = std::get_if<std::string>(&next().literal);
        if (text == nullptr) {
            reject_next("a string in single quotes");
            return {};
        }
        ++position_;
        return *text;
    }

    Expression sum() { return arithmetic_chain("+", "-", &Parser::product); }
    Expression product() { return arithmetic_chain("*", "/", &Parser::signed_term); }

    Expression arithmetic_chain(std::string_view sign, std::string_view inverse, Rule operand) {
        Expression first = (this->*operand)();
        if (!next().is(sign) && !next().is(inverse)) {
            return first;
        }
        Expression chain = applied(Operation::arithmetic, std::move(first));
        while (next().is(sign) || next().is(inverse)) {
            chain.signs += tokens_[position_++].text;
            chain.operands.push_back((this->*operand)());
        }
        return with_operands_of(a_number, "arithmetic", std::move(chain));
    }

    /// `-a` is `0 - a`.
    Expression signed_term() {
        const Token& sign = next();
        if (!accept("+") && !accept("-")) {
            return term();
        }
        Expression whole =
            applied(Operation::arithmetic, {.offset = sign.offset, .literal = std::int64_t{0}});
        whole.signs = sign.text;
        whole.operands.push_back(nested(&Parser::signed_term));
        return with_operands_of(a_number, "a sign", std::move(whole));
    }

    Expression term() {
        const Token& token = next();
        if (accept("(")) {
            Expression inner = nested(&Parser::disjunction);
            expect(")");
            return inner;
        }
        if (token.kind == Token::Kind::literal) {
            ++position_;
            return {.offset = token.offset, .literal = token.literal};
        }
        if (token.kind == Token::Kind::identifier) {
            ++position_;
            return field(token);
        }
        if (token.is("NULL")) {
            reject(token.offset, "nothing compares with NULL; use IS NULL or IS NOT NULL");
        }
        reject_next("a name, a literal or (");
        return {};
    }

    Expression field(const Token& name) {
        const auto index = static_cast<std::size_t>(
            std::ranges::find(fields_, name.text, &Field::name) - fields_.begin());
        if (index == fields_.size()) {
            Result<Field> named = Field::named(name.text);
            if (!named) {
                reject(name.offset, named.error().message);
                return {};
            }
            fields_.push_back(std::move(*named));
        }
        return {.operation = Operation::field, .offset = name.offset, .field = index};
    }

    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    std::size_t depth_ = 0;
    std::vector<Field> fields_;
    std::optional<SyntaxError> error_;
};

}  // namespace

Parsed<Program> parse_program(std::string_view text) {
    return tokenize(text).and_then(
        [&](std::vector<Token>&& tokens) { return Parser{std::move(tokens)}.run(text); });
}

}  // namespace quoin::message::selector
