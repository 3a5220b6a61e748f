// Message security policies, which Quoin stores but cannot carry out.
#pragma once

#include "base/result.hpp"

namespace quoin::engine {

class Directory;
struct Queue;

/// Refuses if a policy for either queue says that messages are to be signed or encrypted.
Outcome<void> check_no_policy(const Directory& directory, const Queue& named, const Queue& target);

}  // namespace quoin::engine
