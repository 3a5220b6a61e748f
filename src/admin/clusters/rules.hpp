// What a definition may say about clusters, and what it says in vain. Pure.
#pragma once

#include <string>
#include <vector>

#include "admin/command.hpp"
#include "objects/definition.hpp"

namespace quoin::admin::clusters {

/// `old` is what it replaces, or null. A rule that `old` broke too is waived, since earlier
/// releases stored such definitions, and their other attributes must stay open to change.
Attempt<void> check_definition(const objects::Definition& definition,
                               const objects::Definition* old);

/// What a CLUSSDR or CLUSRCVR must yet be given before it does anything, in sentences.
std::vector<std::string> omissions_of(const objects::Definition& channel);

}  // namespace quoin::admin::clusters
