// Finds out what a replica's folder holds, and opens the store if it is a member's. It blocks.
#pragma once

#include <memory>

#include "replica/surroundings.hpp"
#include "store/store.hpp"

namespace quoin::replica {

struct Opened {
    Standing standing = Standing::blank;
    // Only a member has these.
    std::unique_ptr<store::Store> store = {};
    Membership membership = {};
};

/// Sets the state in `surroundings`. A member's store that cannot be opened is no error, since a
/// copy can take its place. It stays as it is until one has.
Result<Opened> open_folder(Surroundings& surroundings);

Result<std::unique_ptr<store::Store>> open_store(const Surroundings& surroundings);

/// Makes a member's store stand alone, with all that it holds. Nothing may be using it.
Result<void> detach(store::Disk& disk);

}  // namespace quoin::replica
