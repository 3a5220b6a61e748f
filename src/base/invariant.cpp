#include "base/invariant.hpp"

#include <cstdio>
#include <cstdlib>

namespace quoin {

void invariant_broken(const char* expectation, std::source_location where) {
    static_cast<void>(std::fprintf(stderr, "quoin: internal error at %s:%u: expected that %s\n",
                                   where.file_name(), where.line(), expectation));
    std::abort();
}

}  // namespace quoin
