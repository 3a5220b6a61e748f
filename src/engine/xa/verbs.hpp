// XA's rules: which call may come when, and what it answers. docs/xa.md has them as a table.
#pragma once

#include "engine/connection_state.hpp"
#include "engine/xa/requests.hpp"

namespace quoin::engine {

void serve_xa(Call<XaAnswer> call, const XaRequest& request);

}  // namespace quoin::engine
