#include "flow/condition.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <absl/strings/ascii.h>

#include "client/structures.hpp"
#include "flow/failure.hpp"
#include "message/selector/selector.hpp"

namespace quoin::flow {
namespace {

using document::Fields;
using document::Yaml;

/// Of a piece that the message has.
using Test = std::function<bool(const std::string&)>;

/// It tells apart any two numbers of up to 19 digits.
using Amount = long double;
constexpr std::size_t exact_digits = 19;

std::optional<Amount> amount_in(const std::string& text) {
    const auto digits = absl::StripAsciiWhitespace(text);
    Amount amount = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), amount);
    const bool is_number = error == std::errc{} && end == digits.end() && std::isfinite(amount);
    return is_number ? std::optional{amount} : std::nullopt;
}

Test read_equals(const Yaml& value) {
    const std::string& wanted = value.text();
    // `007` is a code, and a longer number is an identifier.
    const bool is_amount =
        value.is_plain && wanted.size() <= exact_digits && document::Json::number(wanted);
    return
        [wanted, amount = is_amount ? amount_in(wanted) : std::nullopt](const std::string& text) {
            return text == wanted || (amount && amount_in(text) == amount);
        };
}

Test read_one_of(const Yaml& value) {
    std::vector<Test> tests;
    for (const Yaml& item : value.list()) {
        tests.push_back(read_equals(item));
    }
    return [tests](const std::string& text) {
        return std::ranges::any_of(tests, [&](const Test& test) { return test(text); });
    };
}

Test read_starts_with(const Yaml& value) {
    return [start = value.text()](const std::string& text) { return text.starts_with(start); };
}

template <typename Comparison>
Test read_bound(const Yaml& value) {
    const std::optional<Amount> bound = amount_in(value.text());
    if (!bound) {
        value.reject("expected a number, not '" + value.text() + "'");
    }
    return [bound = *bound](const std::string& text) {
        const std::optional<Amount> amount = amount_in(text);
        return amount && Comparison{}(*amount, bound);
    };
}

struct TestKind {
    std::string_view key;
    Test (*read)(const Yaml&);
};

constexpr std::array test_kinds{
    TestKind{"equals", read_equals},
    TestKind{"one_of", read_one_of},
    TestKind{"starts_with", read_starts_with},
    TestKind{"above", read_bound<std::greater<>>},
    TestKind{"below", read_bound<std::less<>>},
    TestKind{"at_least", read_bound<std::greater_equal<>>},
    TestKind{"at_most", read_bound<std::less_equal<>>},
};

Condition read_selector(const Yaml& value) {
    const auto selector = message::Selector::parse(value.text());
    if (!selector) {
        value.reject("the selector is refused: " + selector.error().explanation);
    }
    return [selector = *selector](const Job& job) {
        return selector.matches(client::descriptor_from(job.message.descriptor).fields,
                                job.message.properties);
    };
}

Condition read_combination(const Yaml& value, bool needs_all, const Scope& scope) {
    std::vector<Condition> parts;
    for (const Yaml& part : value.list()) {
        parts.push_back(read_condition(part, scope));
    }
    if (parts.empty()) {
        value.reject("expected a list of conditions");
    }
    return [parts, needs_all](const Job& job) {
        const auto holds = [&](const Condition& part) { return part(job); };
        return needs_all ? std::ranges::all_of(parts, holds) : std::ranges::any_of(parts, holds);
    };
}

Condition read_comparison(std::string_view kind, const Yaml& name, const std::vector<Test>& tests,
                          const Scope& scope) {
    if (kind == "xpath" && tests.empty()) {
        return [path = value_or_reject(document::XPath::compile(name.text(), scope.namespaces),
                                       name)](const Job& job) {
            return value_or_fail(path.test(job.message.body.xml()), Failure::Blame::flow);
        };
    }
    return [source = read_source(kind, name.text(), name, scope), tests](const Job& job) {
        const std::optional<std::string> piece = source(job);
        return piece && std::ranges::all_of(tests, [&](const Test& test) { return test(*piece); });
    };
}

/// The one key among `subjects` that the condition has.
std::string_view subject_of(const Fields& fields, std::span<const std::string_view> subjects) {
    const auto is_present = [&](std::string_view key) { return fields.find(key) != nullptr; };
    if (std::ranges::count_if(subjects, is_present) != 1) {
        fields.map().reject(
            "a condition looks at one thing: descriptor, property, xpath, json, variable, header, "
            "query, http, soap or selector. Join several with all or any");
    }
    return *std::ranges::find_if(subjects, is_present);
}

}  // namespace

Condition read_condition(const Yaml& value, const Scope& scope) {
    std::vector<std::string_view> keys{"selector", "all", "any", "not"};
    keys.insert(keys.end(), source_kinds().begin(), source_kinds().end());
    const std::size_t subject_count = keys.size();
    std::ranges::transform(test_kinds, std::back_inserter(keys), &TestKind::key);

    const Fields fields{value, keys};
    const std::string_view subject = subject_of(fields, std::span{keys}.first(subject_count));
    const Yaml& operand = fields.require(subject);
    std::vector<Test> tests;
    for (const TestKind& kind : test_kinds) {
        if (const Yaml* given = fields.find(kind.key)) {
            tests.push_back(kind.read(*given));
        }
    }
    if (std::ranges::count(source_kinds(), subject) > 0) {
        return read_comparison(subject, operand, tests, scope);
    }
    if (!tests.empty()) {
        value.reject(std::string{subject} + " is true or false, and takes no comparison");
    }
    if (subject == "not") {
        return std::not_fn(read_condition(operand, scope));
    }
    return subject == "selector" ? read_selector(operand)
                                 : read_combination(operand, subject == "all", scope);
}

}  // namespace quoin::flow
