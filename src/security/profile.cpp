#include "security/profile.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/names.hpp"

namespace quoin::security {
namespace {

using Qualifiers = std::span<const std::string_view>;

constexpr std::string_view any_qualifiers = "**";
constexpr std::size_t longest_profile = 48;

std::vector<std::string_view> qualifiers_of(std::string_view name) {
    std::vector<std::string_view> qualifiers;
    for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
        qualifiers.push_back(name.substr(0, dot));
        name.remove_prefix(dot + 1);
    }
    qualifiers.push_back(name);
    return qualifiers;
}

/// Only the latest star is ever tried again, so no pattern takes exponential time.
bool qualifier_matches(std::string_view pattern, std::string_view text) {
    std::size_t star = std::string_view::npos;
    std::size_t swallowed_to = 0;
    std::size_t place = 0;
    for (std::size_t next = 0; next < text.size();) {
        if (place < pattern.size() && pattern[place] == '*') {
            star = place++;
            swallowed_to = next;
        } else if (place < pattern.size() &&
                   (pattern[place] == '?' || pattern[place] == text[next])) {
            ++place;
            ++next;
        } else if (star != std::string_view::npos) {
            place = star + 1;
            next = ++swallowed_to;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', place) == std::string_view::npos;
}

bool match_in_pairs(Qualifiers patterns, Qualifiers texts) {
    return std::ranges::equal(patterns, texts, qualifier_matches);
}

/// From the vaguest up. An end beats the wildcard that could have matched nothing in its place.
enum class Precision : std::uint8_t {
    any_qualifiers,
    end_of_profile,
    any_characters,
    end_of_qualifier,
    one_character,
    plain,
};

std::vector<Precision> precisions_of(std::string_view profile) {
    std::vector<Precision> precisions;
    for (const std::string_view qualifier : qualifiers_of(profile)) {
        if (qualifier == any_qualifiers) {
            precisions.push_back(Precision::any_qualifiers);
            continue;
        }
        for (const char letter : qualifier) {
            const Precision of_wildcard =
                letter == '*' ? Precision::any_characters : Precision::one_character;
            precisions.push_back(letter == '*' || letter == '?' ? of_wildcard : Precision::plain);
        }
        precisions.push_back(Precision::end_of_qualifier);
    }
    precisions.push_back(Precision::end_of_profile);
    return precisions;
}

}  // namespace

bool is_generic(std::string_view profile) {
    return profile.find_first_of("*?") != std::string_view::npos;
}

Result<void> check_profile(std::string_view profile) {
    const bool has_name_characters = std::ranges::all_of(profile, [](const char& letter) {
        return letter == '*' || letter == '?' || is_valid_name({&letter, 1});
    });
    if (profile.empty() || profile.size() > longest_profile || !has_name_characters) {
        return fail("A profile has from 1 to 48 letters, digits and . / _ % ? *");
    }
    const std::size_t first = profile.find(any_qualifiers);
    if (first != std::string_view::npos &&
        (first != profile.rfind(any_qualifiers) ||
         std::ranges::count(qualifiers_of(profile), any_qualifiers) == 0)) {
        return fail("A profile may have ** once, as a whole qualifier: APP.** or **.REPLY");
    }
    return {};
}

bool matches(std::string_view profile, std::string_view name) {
    // Most profiles are ruled out by how they start. The dot before a ** may match nothing.
    std::string_view start = profile.substr(0, profile.find_first_of("*?"));
    start.remove_suffix(start.ends_with('.') ? 1 : 0);
    if (!name.starts_with(start)) {
        return false;
    }
    const std::vector<std::string_view> patterns = qualifiers_of(profile);
    const std::vector<std::string_view> texts = qualifiers_of(name);
    const auto gap = std::ranges::find(patterns, any_qualifiers);
    if (gap == patterns.end()) {
        return match_in_pairs(patterns, texts);
    }
    const Qualifiers before{patterns.begin(), gap};
    const Qualifiers after{gap + 1, patterns.end()};
    return texts.size() >= before.size() + after.size() &&
           match_in_pairs(before, Qualifiers{texts}.first(before.size())) &&
           match_in_pairs(after, Qualifiers{texts}.last(after.size()));
}

bool is_more_specific(std::string_view left, std::string_view right) {
    const std::vector<Precision> of_left = precisions_of(left);
    const std::vector<Precision> of_right = precisions_of(right);
    return of_left == of_right ? left < right : of_left > of_right;
}

}  // namespace quoin::security
