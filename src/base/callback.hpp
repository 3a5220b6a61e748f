// Work to be done later. Unlike std::function, these may own things that cannot be copied.
#pragma once

#include <absl/functional/any_invocable.h>

namespace quoin {

template <typename... Arguments>
using Callback = absl::AnyInvocable<void(Arguments...)>;

using Job = Callback<>;

}  // namespace quoin
