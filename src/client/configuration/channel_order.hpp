// The order in which a group's channels are tried, by their weights and affinity. For any thread.
#pragma once

#include <span>
#include <vector>

#include "client/destination.hpp"

namespace quoin::client {

/// Those of weight 0 come first, as they stand. The others are drawn by weight: afresh each time,
/// or with affinity in the same way on each host, but for those that have failed, which go last.
std::vector<const ClientChannel*> order_of_trying(std::span<const ClientChannel> channels);

/// Tells this process's later connects that the channel did not work.
void note_failure(const ClientChannel& channel);

}  // namespace quoin::client
