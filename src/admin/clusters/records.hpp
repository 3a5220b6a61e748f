// What the repositories hold, as the records that DISPLAY CLUSQMGR, QCLUSTER and TCLUSTER show. No
// repository is asked for more. Engine thread only.
#pragma once

#include <string_view>
#include <vector>

#include "admin/context.hpp"
#include "objects/definition.hpp"

namespace quoin::admin::clusters {

/// Whether the family is that of members, cluster queues or cluster topics.
bool is_of_records(objects::Family family);

/// Those whose name matches `pattern`, in order of name.
std::vector<objects::Definition> records(const Context& context, objects::Family family,
                                         std::string_view pattern);

}  // namespace quoin::admin::clusters
