// DISPLAY ROUTE: where a put would go, and why not elsewhere. Engine thread only.
#pragma once

#include "admin/execute.hpp"

namespace quoin::admin::clusters {

/// The answer is in the remarks, even if the put would be refused. It may wait for a repository.
void explain_route(const Context& context, const ExplainRoute& question,
                   Callback<Attempt<Shown>> done);

}  // namespace quoin::admin::clusters
