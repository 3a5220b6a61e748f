// The names of profiles, and their wildcards. Dots part a name into qualifiers.
//
//     ?    any one character of a qualifier
//     *    any run of characters within a qualifier
//     **   as a whole qualifier, any number of qualifiers, even none
#pragma once

#include <string_view>

#include "base/result.hpp"

namespace quoin::security {

bool is_generic(std::string_view profile);

/// The error says what a profile's name may be.
Result<void> check_profile(std::string_view profile);

/// The profile has passed `check_profile`.
bool matches(std::string_view profile, std::string_view name);

/// Which of two profiles decides for a name that both match. They are compared from the left, where
/// a plain character beats `?`, which beats `*`, which beats `**`. This is a strict total order.
bool is_more_specific(std::string_view left, std::string_view right);

}  // namespace quoin::security
