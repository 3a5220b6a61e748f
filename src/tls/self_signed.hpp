// A certificate for a developer's own machine, which nobody else vouches for.
#pragma once

#include <string>

#include "base/result.hpp"

namespace quoin::tls {

/// A new private key, and its certificate for localhost, 127.0.0.1 and ::1, as PEM. It blocks.
Outcome<std::string> make_self_signed();

}  // namespace quoin::tls
