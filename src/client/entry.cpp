#include "client/entry.hpp"

#include <cstdio>

namespace quoin::client {

void Report::write(MQLONG completion_code, Reason reason_code) const {
    if (completion != nullptr) {
        *completion = completion_code;
    }
    if (reason != nullptr) {
        *reason = static_cast<MQLONG>(reason_code);
    }
}

void Report::write(const Verdict& verdict) const {
    write(verdict.completion, verdict.reason);
    thread_explanation() = verdict.explanation;
    if (!verdict.explanation.empty() && !setting("QUOIN_EXPLAIN").empty()) {
        std::fprintf(stderr, "%s: reason %d: %s\n", verb, static_cast<int>(verdict.reason),
                     verdict.explanation.c_str());
    }
}

}  // namespace quoin::client
