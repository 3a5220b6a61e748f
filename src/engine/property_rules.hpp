// What the queue manager does about properties: it checks those that are put, and decides in what
// form a get sees them. A message whose format is no header costs only a look at that format.
#pragma once

#include <optional>

#include "engine/assembly.hpp"
#include "engine/core.hpp"
#include "engine/handle.hpp"

namespace quoin::engine {

/// Checks the properties of one put. It reads them only once, however many queues the put is for.
class PropertyCheck {
public:
    /// `descriptor` has its place in its group. Refusals: 2334, 2421, 2443, 2478.
    Outcome<void> run(const Core& core, const message::Descriptor& descriptor, ByteView body);

private:
    std::optional<Outcome<void>> verdict_;
};

/// Leaves the properties in the data, discards them, or sets them apart for a message handle, as
/// the get's options and the queue's PROPCTL say. Those that cannot be read stay in the data.
void apply_property_control(const GetRequest& request, const Handle& handle, Assembled& assembled);

}  // namespace quoin::engine
