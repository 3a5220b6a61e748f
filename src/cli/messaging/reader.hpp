// What `quoin get` and `quoin browse` share: choosing messages, reading them whole, and printing
// them. Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cmqc.h>

#include "cli/frame/subcommand.hpp"
#include "cli/messaging/session.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {

/// The command line's part in it.
struct ReadOptions {
    Destination destination;
    std::string queue;
    std::optional<std::int64_t> count;
    std::optional<std::int64_t> wait_seconds;
    bool follow = false;
    std::optional<std::string> message_id;
    std::optional<std::string> correlation_id;
    bool details = false;
    bool raw = false;
    /// The identifiers to match, once they have been read.
    MQMD wanted = {MQMD_DEFAULT};

    /// Options that point into this object.
    std::vector<Option> declare(std::string_view count_help);

    Result<void> read_identifiers();
};

struct Message {
    MQMD descriptor;
    /// Valid until the reader's next message.
    std::string_view body;
};

class MessageReader {
public:
    enum class Mode : bool { browse, get_under_syncpoint };

    /// The options outlive the reader.
    static Result<MessageReader> open(const ReadOptions& options, Mode mode);

    /// Nothing, if no message matches within the wait.
    Result<std::optional<Message>> next();

    [[nodiscard]] Result<void> print(const Message& message, const StandardOutput& output) const;

    [[nodiscard]] const Session& session() const { return queue_.session; }

private:
    MessageReader(const ReadOptions& options, Mode mode, OpenQueue queue);

    const ReadOptions& options_;
    MQGMO get_options_ = {MQGMO_DEFAULT};
    OpenQueue queue_;
    std::string buffer_;
};

}  // namespace quoin::cli
