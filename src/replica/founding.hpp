// How a group begins. One replica founds it as its only voter, and the others join as any new
// replica does. It waits to hear that none of them is in a group, so that a replica which has been
// wiped never founds a second one.
#pragma once

#include <memory>

#include "replica/surroundings.hpp"
#include "store/store.hpp"

namespace quoin::replica {

/// For a replica that is blank or alone: whether it is the one to found the group, and may now. An
/// error says why an operator has to step in.
Result<bool> is_founder(const Surroundings& surroundings, Standing standing);

/// Makes the store the group's, and then ends this life. `store` must last until then.
void found_group(Surroundings& surroundings, store::Store& store);

}  // namespace quoin::replica
