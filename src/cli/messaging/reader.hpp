// Chooses messages on a queue, and reads them whole whatever their length. Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cmqc.h>

#include "cli/frame/subcommand.hpp"
#include "cli/messaging/session.hpp"

namespace quoin::cli {

struct Message {
    MQMD descriptor;
    /// Valid until the reader's next message.
    std::string_view body;
};

class MessageReader {
public:
    /// `options` are the MQGMO's, and `wait` its WaitInterval. Only the identifiers of `wanted`
    /// count.
    MessageReader(OpenObject queue, MQLONG options, MQLONG wait = 0,
                  const MQMD& wanted = {MQMD_DEFAULT});

    /// From now on, `options` are the MatchOptions and `wanted` has what they compare.
    void match(MQLONG options, const MQMD& wanted);

    /// Nothing, if no message matches within the wait.
    Outcome<std::optional<Message>> get();

    /// The same, with the error in words for a tool's user.
    Result<std::optional<Message>> next();

    [[nodiscard]] const OpenObject& queue() const { return queue_; }

private:
    OpenObject queue_;
    MQGMO options_ = {MQGMO_DEFAULT};
    MQMD wanted_ = {MQMD_DEFAULT};
    std::string buffer_;
};

enum class Reading : bool { browse, get_under_syncpoint };

/// Which messages a tool reads, as its command line says.
struct Choice {
    Destination destination;
    std::string queue;
    std::optional<std::int64_t> count;
    std::optional<std::string> message_id;
    std::optional<std::string> correlation_id;
    std::optional<std::string> selector;
    /// The identifiers to match, once they have been read.
    MQMD wanted = {MQMD_DEFAULT};

    /// Options that point into this object.
    std::vector<Option> declare(std::string_view count_help);

    Result<void> read_identifiers();

    [[nodiscard]] bool is_filtered() const { return message_id || correlation_id || selector; }

    /// Messages come with all their properties, in an MQRFH2. `options` are further MQGMO ones.
    [[nodiscard]] Result<MessageReader> open(const Session& session, Reading reading,
                                             MQLONG options = MQGMO_NONE, MQLONG wait = 0) const;
};

Option selector_option(std::optional<std::string>& selector);

/// An empty selector is true of every message, which a script's unset variable should not select.
Result<void> check_selector(const std::optional<std::string>& selector);

}  // namespace quoin::cli
