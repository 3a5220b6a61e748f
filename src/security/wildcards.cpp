#include "security/wildcards.hpp"

#include <algorithm>

namespace quoin::security {

bool matches_wildcards(std::string_view pattern, std::string_view name) {
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return pattern == name;
    }
    if (!name.starts_with(pattern.substr(0, star))) {
        return false;
    }
    name.remove_prefix(star);
    pattern.remove_prefix(star + 1);
    // The earliest place for each middle part leaves the most room for the rest.
    while ((star = pattern.find('*')) != std::string_view::npos) {
        const std::size_t place = name.find(pattern.substr(0, star));
        if (place == std::string_view::npos) {
            return false;
        }
        name.remove_prefix(place + star);
        pattern.remove_prefix(star + 1);
    }
    return name.ends_with(pattern);
}

bool wildcards_intersect(std::string_view one, std::string_view other) {
    if (one.find('*') == std::string_view::npos) {
        return matches_wildcards(other, one);
    }
    if (other.find('*') == std::string_view::npos) {
        return matches_wildcards(one, other);
    }
    // Each one's asterisk can take in the other's middle, so only the two ends can disagree.
    const std::size_t start = std::min(one.find('*'), other.find('*'));
    const std::size_t end = std::min(one.size() - one.rfind('*'), other.size() - other.rfind('*'));
    return other.starts_with(one.substr(0, start)) &&
           other.ends_with(one.substr(one.size() - end + 1));
}

std::string rank_of_wildcards(std::string_view pattern) {
    // Patterns are ASCII, so every letter sorts before the end, and the end before an asterisk.
    std::string rank{pattern};
    std::ranges::replace(rank, '*', '\xFF');
    return rank + '\xFE';
}

}  // namespace quoin::security
