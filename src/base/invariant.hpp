// Checks on our own logic, left on in every build. Bad input never reaches one: it earns an error.
#pragma once

#include <source_location>

namespace quoin {

[[noreturn]] void invariant_broken(const char* expectation,
                                   std::source_location where = std::source_location::current());

/// Ends the process unless `holds`: the log is safer than a state that we do not understand.
inline void invariant(bool holds, const char* expectation,
                      std::source_location where = std::source_location::current()) {
    if (!holds) [[unlikely]] {
        invariant_broken(expectation, where);
    }
}

}  // namespace quoin
