// What may be typed next in an MQSC command. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quoin::admin {

/// The words that would finish the one that `typed` ends in: verbs, nouns, keywords or values. They
/// are in upper case and in order. A keyword that needs a value ends in `(`, and a value in `)`.
std::vector<std::string> completions(std::string_view typed);

}  // namespace quoin::admin
