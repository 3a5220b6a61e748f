// The subscriptions of this queue manager that receive a publication.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/functional/function_ref.h>

#include "engine/topics/publication.hpp"

namespace quoin::engine {

using Audience = std::vector<Subscription*>;

/// Those that want it at this PubLevel, of the ones that are eligible.
Audience audience_of(const Core& core, std::string_view topic, const Publication& publication,
                     std::int32_t level, absl::FunctionRef<bool(const Subscription&)> is_eligible);

/// Leaves in the audience those that will receive their copies.
Outcome<void> add_copies(Staging& staging, Publication& publication, Audience& audience);

void count_copies(const Audience& audience, WallTime now);

}  // namespace quoin::engine
