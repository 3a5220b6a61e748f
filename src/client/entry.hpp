// For the files that define the MQI's C symbols: the library's edge, which no exception crosses.
#pragma once

#include <exception>
#include <new>

#include <cmqc.h>

#include "client/handles.hpp"

#define QUOIN_EXPORT extern "C" __attribute__((visibility("default")))

namespace quoin::client {

/// Where a verb reports how it ended.
struct Report {
    const char* verb;
    MQLONG* completion;
    MQLONG* reason;

    void write(MQLONG completion_code, Reason reason_code) const;
    /// Also keeps the explanation for the thread, and prints it if QUOIN_EXPLAIN is set.
    void write(const Verdict& verdict) const;
};

/// Reports the verdict of `call()`.
/// There is no `catch (...)`, which would stop the unwinding of a cancelled thread.
void run(const Report& report, auto call) {
    try {
        report.write(call());
    } catch (const std::bad_alloc&) {
        report.write(MQCC_FAILED, Reason::storage_not_available);
    } catch (const std::exception&) {
        report.write(MQCC_FAILED, Reason::unexpected_error);
    }
}

/// Reports the verdict of `call(channel, arguments...)`, which has the connection to itself.
void run_on(MQHCONN connection, const Report& report, auto call, const auto&... arguments) {
    run(report, [&]() -> Verdict {
        const Outcome<Lease> lease = Lease::take(connection);
        if (!lease) {
            return failure_of(lease);
        }
        return call(lease->channel(), arguments...);
    });
}

}  // namespace quoin::client
