// How a flow's file names a piece of the message: `xpath:/order/@id` alone, or `${xpath:/order/@id}`
// within a text. docs/flows.md lists them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/xpath.hpp"
#include "document/yaml.hpp"
#include "flow/job.hpp"

namespace quoin::flow {

/// Gives nothing if the message has no such piece. Throws Failure if its body cannot be parsed.
using Source = std::function<std::optional<std::string>(const Job&)>;

/// What the expressions of one flow may refer to.
struct Scope {
    std::string flow_name;
    document::Namespaces namespaces;
};

/// `kind` is such as `xpath`. Throws a Mistake at `place`.
Source read_source(std::string_view kind, const std::string& name, const document::Yaml& place,
                   const Scope& scope);

class Template {
public:
    /// Makes a piece of the message safe where the text is going.
    using Escape = std::string (*)(std::string_view);

    Template() = default;
    /// Throws a Mistake.
    Template(const document::Yaml& text, const Scope& scope);

    /// Throws Failure if the message lacks a piece that has no default.
    [[nodiscard]] std::string fill(const Job& job, Escape escape = nullptr) const;

    /// Whether it takes nothing from the message.
    [[nodiscard]] bool is_constant() const { return holes_.empty(); }
    /// The text before the first `${`.
    [[nodiscard]] const std::string& start() const { return start_; }

private:
    struct Hole {
        std::string expression;
        Source source;
        std::optional<std::string> fallback;
        std::string following;
    };

    std::string start_;
    std::vector<Hole> holes_;
};

}  // namespace quoin::flow
