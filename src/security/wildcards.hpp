// Names in which each asterisk stands for any run of characters, even none. Pure.
#pragma once

#include <string>
#include <string_view>

namespace quoin::security {

bool matches_wildcards(std::string_view pattern, std::string_view name);

/// Whether some name matches both.
bool wildcards_intersect(std::string_view one, std::string_view other);

/// Of two patterns that match a name, the more specific has the lower rank: the one that goes on
/// longer before each asterisk. Only equal patterns have equal ranks.
std::string rank_of_wildcards(std::string_view pattern);

}  // namespace quoin::security
