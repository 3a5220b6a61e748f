// The names of the pieces that a job keeps among its variables, and which flows can have them.
#pragma once

#include <string>

#include "flow/source.hpp"

namespace quoin::flow {

/// `kind` is in lower case. Throws a Mistake if no message of this flow could have the piece.
std::string read_variable_key(const std::string& kind, const std::string& name,
                              const document::Yaml& place, const Scope& scope);

}  // namespace quoin::flow
