#include "flow/template.hpp"

#include <absl/strings/match.h>

namespace quoin::flow {
namespace {

constexpr std::string_view opening = "${";

/// Takes the text up to the next hole, and that hole's opening. Says whether there was one.
bool take_literal(std::string_view& rest, std::string& literal) {
    while (!rest.empty()) {
        if (rest.starts_with(opening)) {
            rest.remove_prefix(opening.size());
            return true;
        }
        const bool is_escaped = rest.starts_with("$${");
        literal += is_escaped ? opening : rest.substr(0, 1);
        rest.remove_prefix(is_escaped ? 1 + opening.size() : 1);
    }
    return false;
}

/// Where a `|` or `}` ends an expression. XPath may have either within its quotes and brackets.
std::size_t end_of_expression(std::string_view text) {
    if (!absl::StartsWithIgnoreCase({text.data(), text.size()}, "xpath:")) {
        return text.find_first_of("|}");
    }
    int depth = 0;
    for (std::size_t place = 0; place < text.size(); ++place) {
        const char letter = text[place];
        if (letter == '"' || letter == '\'') {
            place = std::min(text.find(letter, place + 1), text.size());
        } else if (letter == '}' || (letter == '|' && depth == 0)) {
            return place;
        }
        depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
    }
    return std::string_view::npos;
}

Template::Hole take_hole(std::string_view& rest, const document::Yaml& place, const Scope& scope) {
    const std::size_t end = end_of_expression(rest);
    const std::size_t closing = rest.find('}', end);
    if (closing == std::string_view::npos) {
        place.reject("a ${ has no }. Write $${ to mean those two characters");
    }
    const std::string_view expression = rest.substr(0, end);
    Template::Hole hole{.kind = std::string{expression.substr(0, expression.find(':'))}};
    hole.name = expression.substr(std::min(hole.kind.size() + 1, expression.size()));
    hole.source = read_source(hole.kind, hole.name, place, scope);
    if (end != closing) {
        hole.fallback = rest.substr(end + 1, closing - end - 1);
    }
    rest.remove_prefix(closing + 1);
    return hole;
}

}  // namespace

Failure Template::Hole::absence() const {
    return {Failure::Blame::sender, "the message has no " + kind + ':' + name};
}

std::string Template::Hole::text(const Job& job) const {
    if (std::optional<std::string> piece = source(job)) {
        return std::move(*piece);
    }
    if (!fallback) {
        throw absence();
    }
    return *fallback;
}

Template::Template(const document::Yaml& text, const Scope& scope) {
    std::string_view rest = text.text();
    while (take_literal(rest, holes_.empty() ? start_ : holes_.back().following)) {
        holes_.push_back(take_hole(rest, text, scope));
    }
}

std::string Template::fill(const Job& job, Escape escape) const {
    return join([&](const Hole& hole) {
        if (escape == nullptr) {
            return hole.text(job);
        }
        const std::optional<std::string> piece = hole.source(job);
        return piece ? escape(*piece) : hole.text(job);
    });
}

const Template::Hole* Template::sole_hole() const {
    const bool is_alone = holes_.size() == 1 && start_.empty() && holes_.front().following.empty();
    return is_alone ? &holes_.front() : nullptr;
}

}  // namespace quoin::flow
