#include "base/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace quoin {
namespace {

constexpr std::size_t longest_slip = 24;

/// The letters that must be added, dropped, changed or swapped with a neighbour.
std::size_t slips_between(std::string_view typed, std::string_view meant) {
    std::vector<std::size_t> older(meant.size() + 1);
    std::vector<std::size_t> previous(meant.size() + 1);
    std::vector<std::size_t> current(meant.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (std::size_t row = 1; row <= typed.size(); ++row) {
        older.swap(previous);
        previous.swap(current);
        current[0] = row;
        for (std::size_t column = 1; column <= meant.size(); ++column) {
            const std::size_t change = typed[row - 1] == meant[column - 1] ? 0 : 1;
            current[column] = std::min(
                {previous[column] + 1, current[column - 1] + 1, previous[column - 1] + change});
            if (row > 1 && column > 1 && typed[row - 1] == meant[column - 2] &&
                typed[row - 2] == meant[column - 1]) {
                current[column] = std::min(current[column], older[column - 2] + 1);
            }
        }
    }
    return current.back();
}

}  // namespace

std::string_view likely_meant(std::string_view word, std::span<const std::string_view> candidates) {
    if (word.empty() || word.size() > longest_slip) {
        return {};
    }
    std::string_view best;
    std::size_t fewest = (word.size() / 3) + 1;
    for (const std::string_view candidate : candidates) {
        // People shorten keywords, and spell out those that MQSC shortens.
        const bool shares_start =
            candidate.starts_with(word) || (candidate.size() > 3 && word.starts_with(candidate));
        const std::size_t slips = shares_start ? 1 : slips_between(word, candidate);
        if (slips < fewest || (shares_start && best.empty())) {
            best = candidate;
            fewest = slips;
        }
    }
    return best;
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string_view likely = likely_meant(word, candidates);
    if (!likely.empty() || word.empty() || candidates.empty()) {
        return likely;
    }
    return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
        return slips_between(word.substr(0, longest_slip), candidate);
    });
}

}  // namespace quoin
