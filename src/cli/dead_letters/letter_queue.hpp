// The MQI calls that the dead-letter handler makes. Only the session's thread may make them.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

#include "cli/messaging/session.hpp"
#include "dlq/rule.hpp"

namespace quoin::cli {

/// Tells a message from all others, as its MsgId need not.
using Token = std::array<MQBYTE, MQ_MSG_TOKEN_LENGTH>;

struct Sighting {
    Token token;
    /// In hexadecimal.
    std::string message_id;
    Result<dlq::Letter> letter;
};

class LetterQueue {
public:
    /// A blank name stands for the queue manager's DEADQ. The session outlives the queue.
    static Result<LetterQueue> open(const Session& session, std::string name);

    [[nodiscard]] const std::string& name() const { return queue_.name; }

    /// The first message that this has not shown yet, or that has since been got and backed out.
    [[nodiscard]] Outcome<std::optional<Sighting>> next_unseen(
        std::chrono::milliseconds wait) const;

    [[nodiscard]] bool has_lost(const Token& token) const;

    /// Discards or moves a message in one unit of work. After a refusal it is where it was, unless
    /// the reason is `no_msg_available`, or the connection has broken.
    [[nodiscard]] Outcome<void> apply(const dlq::Rule& rule, const Token& token,
                                      const dlq::Letter& letter) const;

private:
    struct Fetched;

    LetterQueue(const Session& session, OpenObject queue)
        : session_(session), queue_(std::move(queue)) {}

    [[nodiscard]] Outcome<Fetched> fetch(MQGMO options, std::size_t room) const;
    [[nodiscard]] Outcome<void> put(const dlq::Rule& rule, const dlq::Letter& letter,
                                    Fetched message) const;

    const Session& session_;
    OpenObject queue_;
};

}  // namespace quoin::cli
