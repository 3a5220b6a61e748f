#include "message/selector/selector.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/letters.hpp"
#include "message/correlation.hpp"
#include "message/rfh2.hpp"
#include "message/selector/evaluation.hpp"
#include "message/selector/parser.hpp"

namespace quoin::message {
namespace {

using selector::Expression;
using selector::Field;
using selector::Operation;
using selector::Program;

/// The start of `text`, fit for one line of a log.
std::string excerpt_of(std::string_view text) {
    constexpr std::size_t most_characters = 20;
    std::size_t length = 0;
    while (length < text.size() &&
           count_characters(text.substr(0, length + 1)) <= most_characters) {
        ++length;
    }
    std::string excerpt{text.substr(0, length)};
    std::ranges::replace_if(
        excerpt, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return length < text.size() ? excerpt + "..." : excerpt;
}

tl::unexpected<Refusal> refusal_for(const selector::SyntaxError& error, std::string_view text) {
    const std::string_view rest = text.substr(error.offset);
    return refuse(
        Reason::selector_syntax_error,
        fmt::format("the selector is not valid at character {}, {}: {}",
                    count_characters(text.substr(0, error.offset)) + 1,
                    rest.empty() ? "its end" : fmt::format("`{}`", excerpt_of(rest)), error.cause));
}

/// Visits each field that must be equal to something if the condition is to be true.
void for_each_equality(const Program& program, const Expression& condition, const auto& visit) {
    if (condition.operation == Operation::all) {
        for (const Expression& part : condition.operands) {
            for_each_equality(program, part, visit);
        }
    } else if (condition.operation == Operation::equal) {
        const Expression& left = condition.operands.front();
        const Expression& right = condition.operands.back();
        if (left.operation == Operation::field) {
            visit(program.fields[left.field], right.literal);
        } else if (right.operation == Operation::field) {
            visit(program.fields[right.field], left.literal);
        }
    }
}

}  // namespace

bool Selector::is_blank(std::string_view text) {
    return text.find_first_not_of(selector::white_space) == std::string_view::npos;
}

Outcome<Selector> Selector::parse(std::string_view text) {
    if (text.size() > longest) {
        return refuse(
            Reason::selection_string_error,
            fmt::format("the selector has {} bytes, and the limit is {}", text.size(), longest));
    }
    selector::Parsed<Program> program = selector::parse_program(text);
    if (!program) {
        return refusal_for(program.error(), text);
    }
    if (program->fields.empty() && !selector::is_true(program->condition, {})) {
        return refuse(Reason::selector_always_false,
                      fmt::format("the selector `{}` names nothing in a message, and is never true",
                                  excerpt_of(text)));
    }
    return Selector{std::make_shared<const Program>(std::move(*program))};
}

std::string_view Selector::text() const {
    return program_->text;
}

Selector::Identifiers Selector::required_identifiers() const {
    Identifiers required;
    for_each_equality(*program_, program_->condition, [&](const Field& field, const auto& literal) {
        field.narrow(required, literal);
    });
    return required;
}

std::string_view Selector::required_correlation_text() const {
    std::string_view required;
    for_each_equality(*program_, program_->condition, [&](const Field& field, const auto& literal) {
        const auto* text = std::get_if<std::string>(&literal);
        if (field.name() == "JMSCorrelationID" && text && !text->starts_with(identifier_prefix)) {
            required = *text;
        }
    });
    return required;
}

bool Selector::matches(const Descriptor& descriptor, const PropertySet& properties) const {
    std::vector<selector::Value> values;
    values.reserve(program_->fields.size());
    for (const Field& field : program_->fields) {
        values.push_back(field.read(descriptor, properties));
    }
    return selector::is_true(program_->condition, values);
}

bool Selector::matches(const Descriptor& descriptor, ByteView data) const {
    const bool needs_properties = std::ranges::any_of(program_->fields, &Field::needs_properties);
    return matches(descriptor, needs_properties
                                   ? read_properties(descriptor, data).value_or(PropertySet{})
                                   : PropertySet{});
}

}  // namespace quoin::message
