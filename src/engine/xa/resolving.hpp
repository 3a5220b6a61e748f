// What an administrator can do about branches: dspmqtrn and rsvmqtrn.
#pragma once

#include "engine/connection_state.hpp"
#include "engine/xa/requests.hpp"

namespace quoin::engine {

void summarise_branches(Call<XaAnswer> call);

/// Answers `ok`, `unknown_xid`, or `out_of_turn` if the branch's state does not allow it.
void resolve_branch(Call<XaAnswer> call, const ResolveRequest& request);

}  // namespace quoin::engine
