#include "sizing/patterns.hpp"

#include <algorithm>
#include <array>

namespace quoin::sizing {
namespace {

constexpr std::array<std::string_view, 14> known_patterns{
    "queue",         "parse", "routing", "transformation", "jms",      "topic",     "aggregation",
    "request-reply", "http",  "soap",    "http-call",      "log-file", "log-queue", "log-database"};

void count_in(std::vector<Term>& terms, const std::string& pattern, int factor) {
    if (const auto term = std::ranges::find(terms, pattern, &Term::pattern); term != terms.end()) {
        term->factor += factor;
    } else {
        terms.push_back({factor, pattern});
    }
}

}  // namespace

std::span<const std::string_view> pattern_names() {
    return known_patterns;
}

bool parses_its_message(std::string_view pattern) {
    return pattern == "parse" || pattern == "routing" || pattern == "transformation" ||
           pattern == "soap";
}

std::vector<Term> compose(std::span<const std::string> patterns) {
    std::vector<Term> terms;
    const auto whole_flows = static_cast<int>(patterns.size());
    int parses = 0;
    for (const std::string& pattern : patterns) {
        count_in(terms, pattern, 1);
        parses += parses_its_message(pattern) ? 1 : 0;
    }
    // One pattern brings the message in and takes it out. Each of the others adds only what it
    // costs beyond `queue`, or beyond `parse` if the message has been parsed already.
    const int spare_parses = std::max(parses - 1, 0);
    count_in(terms, "parse", -spare_parses);
    count_in(terms, "queue", spare_parses - std::max(whole_flows - 1, 0));
    std::erase_if(terms, [](const Term& term) { return term.factor == 0; });
    return terms;
}

}  // namespace quoin::sizing
