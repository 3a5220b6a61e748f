// What `quoin get`, `browse` and `subscribe` share: waiting for messages and printing them.
// Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cli/messaging/printer.hpp"
#include "cli/messaging/reader.hpp"

namespace quoin::cli {

inline constexpr int exit_too_few_messages = 3;

Option wait_option(std::optional<std::int64_t>& seconds);

/// For an MQGMO. With no seconds given, it is `otherwise`.
MQLONG wait_interval(std::optional<std::int64_t> seconds, MQLONG otherwise);

/// Prints up to `limit` messages, and returns how many. A get is committed once its message is
/// safe. After a failure, the session backs out the message in hand.
Result<std::int64_t> receive(const Session& session, MessageReader& reader, Reading reading,
                             MessagePrinter& printer, std::int64_t limit);

/// Says so on standard error, and returns the exit code.
int complain_of_too_few(std::string_view subcommand, std::int64_t found, std::string_view source);

/// The command line of `get` and `browse`.
struct ReadOptions {
    Choice choice;
    PrintOptions printing;
    std::optional<std::int64_t> wait_seconds;
    bool follow = false;
    bool complete = false;
    bool logical_order = false;

    /// Options that point into this object.
    std::vector<Option> declare(std::string_view count_help);

    Result<void> check(bool wants_all);

    /// Connects, and receives.
    [[nodiscard]] Result<std::int64_t> read(Reading reading, std::int64_t limit) const;
};

}  // namespace quoin::cli
