// Cuts an append that has arrived into the steps in which the library is to be given it.
#pragma once

#include <optional>
#include <vector>

#include "base/result.hpp"
#include "replica/frames.hpp"
#include "replica/membership.hpp"

namespace quoin::replica {

struct ArrivedEntry {
    store::Entry entry;
    ByteView whole;
};

/// Entries of one term. One that sets the members is alone, because the library takes the index of
/// the first entry of an append for the index of any such entry within it.
struct AppendStep {
    RaftMessage message;
    std::vector<ArrivedEntry> entries = {};
    std::optional<Membership> membership = {};
};

/// There is at least one step. Entries up to `base` are left out: the group has agreed on them, so
/// they match, and the library would turn down what it can no longer compare.
Result<std::vector<AppendStep>> steps_of(const RaftFrame& append, store::EntryNumber base);

}  // namespace quoin::replica
