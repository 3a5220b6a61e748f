#include "server/io/thread_count.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

namespace quoin::server::io {

Result<std::size_t> parse_thread_count(std::string_view text) {
    std::size_t count = 0;
    if (!absl::SimpleAtoi(std::string{text}, &count) || count > most_threads) {
        return fail(
            fmt::format("'{}' is not a number of threads from 0 to {}", text, most_threads));
    }
    return count;
}

std::size_t usual_thread_count(std::size_t cores, std::string_view quota) {
    // With fewer, the threads would only take turns with the engine, the log and local clients.
    constexpr std::size_t fewest_cores = 4;
    // Beyond these the engine is the limit, even with TLS.
    constexpr std::size_t enough = 8;
    std::istringstream words{std::string{quota}};
    std::size_t allowed = 0;
    std::size_t period = 0;
    if (words >> allowed >> period && period > 0) {
        cores = std::min(cores, allowed / period);
    }
    return cores < fewest_cores ? 0 : std::min(cores / 2, enough);
}

Result<std::size_t> thread_count(std::optional<std::size_t> chosen) {
    if (chosen) {
        return *chosen;
    }
    if (const char* given = std::getenv("QUOIN_IO_THREADS"); given != nullptr && *given != '\0') {
        return parse_thread_count(given).map_error(
            [](const Error& error) { return Error{"QUOIN_IO_THREADS: " + error.message}; });
    }
    cpu_set_t allowed;
    const int cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    std::string quota;
    std::ifstream limit{"/sys/fs/cgroup/cpu.max"};
    std::getline(limit, quota);
    return usual_thread_count(static_cast<std::size_t>(cores), quota);
}

}  // namespace quoin::server::io
