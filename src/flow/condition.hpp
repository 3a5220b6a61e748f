// The `when` of a branch. docs/flows.md lists its forms.
#pragma once

#include <functional>

#include "flow/source.hpp"

namespace quoin::flow {

/// Throws Failure if the message's body cannot be parsed.
using Condition = std::function<bool(const Job&)>;

/// Throws a Mistake.
Condition read_condition(const document::Yaml& value, const Scope& scope);

}  // namespace quoin::flow
