// The numbers with which the environment makes a simulation longer, or replays one.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace quoin::simulation {

inline std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace quoin::simulation
