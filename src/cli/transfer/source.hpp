// The messages that `quoin move` and `dump` take, each segment by itself. Main thread only.
#pragma once

#include <optional>

#include "cli/messaging/reader.hpp"

namespace quoin::cli {

/// Only a first segment has properties. So a selector judges that one, and the rest follow it.
class Source {
public:
    static Result<Source> open(const Session& session, const Choice& choice, Reading reading);

    /// Nothing if none is left.
    Outcome<std::optional<Message>> get();

    /// Whether a selector has chosen a message whose last segment is still to come.
    [[nodiscard]] bool is_within_message() const { return is_within_message_; }

    /// For after a backout.
    void abandon_message() { is_within_message_ = false; }

    [[nodiscard]] const OpenObject& queue() const { return chosen_.queue(); }

private:
    Source(MessageReader chosen, std::optional<MessageReader> later_segments)
        : chosen_(std::move(chosen)), later_segments_(std::move(later_segments)) {}

    MessageReader chosen_;
    /// Only with a selector.
    std::optional<MessageReader> later_segments_;
    bool is_within_message_ = false;
};

}  // namespace quoin::cli
