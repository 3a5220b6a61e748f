// The patterns that `quoin size measure` knows, and how their costs combine into a flow's.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace quoin::sizing {

/// In the order in which they are measured.
std::span<const std::string_view> pattern_names();

/// Aggregation does not: it parses the replies, and never the message that arrived.
bool parses_its_message(std::string_view pattern);

struct Term {
    /// How often the pattern's cost counts. A shared part that is taken out is negative.
    int factor = 1;
    std::string pattern;

    friend bool operator==(const Term&, const Term&) = default;
};

/// The sum for one flow that has all of these patterns. Each was measured as a whole flow, which
/// gets, parses and puts a message, so the sum takes out what would be counted twice. A name that
/// is not one of `pattern_names` is the user's own flow, which shares `queue` with the others.
/// No pattern has two terms, and none has the factor 0.
std::vector<Term> compose(std::span<const std::string> patterns);

}  // namespace quoin::sizing
