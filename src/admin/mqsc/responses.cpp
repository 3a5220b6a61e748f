#include "admin/mqsc/responses.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "admin/mqsc/object_messages.hpp"
#include "admin/mqsc/spelling.hpp"
#include "base/letters.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Family;
using wire::CommandOutcome;

/// The command up to the fault, and a line that points at it. Of a long one, only the end is shown.
std::string point_at(Span span, std::string_view command) {
    constexpr std::size_t context = 160;
    const std::string text = without_controls(without_secrets(command), ' ');
    std::size_t begin = span.begin - std::min(span.begin, context);
    std::size_t end = std::min(span.end, span.begin + context);
    while (begin > 0 && !starts_character(text[begin])) {
        --begin;
    }
    while (end < text.size() && !starts_character(text[end])) {
        ++end;
    }
    const std::string before = (begin > 0 ? "..." : "") + text.substr(begin, span.begin - begin);
    return fmt::format("{}{}\n{}^ column {}\n", before, text.substr(span.begin, end - span.begin),
                       std::string(count_characters(before), ' '),
                       count_characters(command.substr(0, span.begin)) + 1);
}

std::string summary_of(const SyntaxError& error) {
    std::vector<std::string> items;
    if (error.place == SyntaxError::Place::command_name) {
        for (const std::string& choice : error.choices) {
            items.push_back(error.command.empty() ? choice : error.command + ' ' + choice);
        }
        return "\nAMQ8426I: Valid MQSC commands are:\n" + two_columns(items);
    }
    if (error.command.empty()) {
        return "\nAMQ8427I: Valid syntax for the MQSC command:\n"
               "  VERB TYPE( name ) KEYWORD( value ) KEYWORD( 'Any text' ) KEYWORD ...\n";
    }
    return fmt::format("\nAMQ8427I: Valid syntax for the MQSC command:\n  {}\n{}", error.command,
                       two_columns(error.choices));
}

}  // namespace

std::string two_columns(std::span<const std::string> items) {
    constexpr std::size_t left_width = 40;
    constexpr std::size_t longest_left = 37;
    constexpr std::size_t longest_right = 36;
    std::string text;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const std::string& left = items[index];
        text += "   " + left;
        if (left.size() <= longest_left && index + 1 < items.size() &&
            items[index + 1].size() <= longest_right) {
            text.append(left_width - left.size(), ' ');
            text += items[++index];
        }
        text += '\n';
    }
    return text;
}

Response respond_to(const Command& command, const Shown& shown) {
    if (shown.channel_user) {
        return {CommandOutcome::succeeded,
                fmt::format("AMQ9783I: Channel will run using MCAUSER('{}').\n",
                            without_controls(*shown.channel_user, '.'))};
    }
    const std::string message =
        shown.are_rules_disabled
            ? "AMQ8898I: Display channel authentication record details - currently disabled.\n"
            : fmt::format("{}\n", message_of(command));
    const bool found_nothing = shown.objects.empty() && shown.withheld.empty();
    Response response{shown.withheld.empty() ? CommandOutcome::succeeded : CommandOutcome::failed,
                      found_nothing ? message : std::string{}};
    const auto* display = std::get_if<Display>(&command);
    const bool is_of_connections =
        display != nullptr && display->subject.family == Family::connection;
    for (const ShownObject& object : shown.objects) {
        std::vector<std::string> items(object.size());
        std::ranges::transform(object, items.begin(), as_displayed);
        if (display != nullptr && display->subject.family == Family::subscription) {
            std::swap(items[0], items[1]);  // Here alone the name does not come first: SUBID does.
        }
        // A connection's handles follow it, under its heading.
        const bool is_handle = is_of_connections && object.front().attribute->keyword != "CONN";
        response.text += (is_handle ? "\n" : message) + two_columns(items);
    }
    for (const auto& [condition, holds, advice] : shown.trigger_findings) {
        response.text += holds ? fmt::format("   yes  {}\n", condition)
                               : fmt::format("   NO   {}:\n          {}\n", condition, advice);
    }
    for (const auto& [allows, text] : shown.findings) {
        response.text +=
            fmt::format("   {:<4} {}\n", allows ? "yes" : "NO", without_controls(text, '.'));
    }
    for (const std::string& remark : shown.remarks) {
        response.text += fmt::format("   {}\n", without_controls(remark, '.'));
    }
    for (const Failure& failure : shown.withheld) {
        response.text += respond_to(failure).text;
    }
    return response;
}

Response respond_to(const Failure& failure) {
    std::string text = message_of(failure) + '\n';
    if (!failure.explanation.empty()) {
        text += fmt::format("   {}\n", failure.explanation);
    }
    return {CommandOutcome::failed, std::move(text)};
}

Response respond_to(const SyntaxError& error, std::string_view text) {
    return {CommandOutcome::syntax_error,
            fmt::format("{}\n{}{}\n{}",
                        error.place == SyntaxError::Place::filter
                            ? "AMQ8569E: Error in filter specification."
                            : "AMQ8405I: Syntax error at the end of this part of the command:",
                        error.span.end == 0 ? std::string{} : point_at(error.span, text),
                        error.explanation, summary_of(error))};
}

}  // namespace quoin::admin::mqsc
