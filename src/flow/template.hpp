// A text of a flow's file, with holes for pieces of the message: `order ${xpath:/order/@id}`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "flow/failure.hpp"
#include "flow/source.hpp"

namespace quoin::flow {

class Template {
public:
    /// Makes a piece of the message safe where the text is going.
    using Escape = std::string (*)(std::string_view);

    /// One `${…}`, and the text that follows it.
    struct Hole {
        std::string kind;
        std::string name;
        Source source;
        std::optional<std::string> fallback;
        std::string following;

        /// What to throw if the message has no such piece.
        [[nodiscard]] Failure absence() const;
        /// The piece, or else the default.
        [[nodiscard]] std::string text(const Job& job) const;
    };

    Template() = default;
    /// Throws a Mistake.
    Template(const document::Yaml& text, const Scope& scope);

    /// Throws Failure if the message lacks a piece that has no default.
    [[nodiscard]] std::string fill(const Job& job, Escape escape = nullptr) const;

    /// With what `text_for` gives for each hole, in their order.
    [[nodiscard]] std::string join(auto text_for) const {
        std::string text = start_;
        for (const Hole& hole : holes_) {
            text += text_for(hole);
            text += hole.following;
        }
        return text;
    }

    [[nodiscard]] const std::vector<Hole>& holes() const { return holes_; }
    /// Whether it takes nothing from the message.
    [[nodiscard]] bool is_constant() const { return holes_.empty(); }
    /// The text before the first `${`.
    [[nodiscard]] const std::string& start() const { return start_; }

    /// Null unless it is one hole and nothing else.
    [[nodiscard]] const Hole* sole_hole() const;

private:
    std::string start_;
    std::vector<Hole> holes_;
};

}  // namespace quoin::flow
