// What `quoin put` and `quoin publish` share: making messages as the command line says.
// Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/frame/subcommand.hpp"
#include "cli/messaging/session.hpp"
#include "message/properties.hpp"

namespace quoin::cli {

/// A subcommand that puts messages on whatever its derived class opens.
class Sender : public Subcommand {
public:
    int run() final;

protected:
    explicit Sender(std::string_view name) : name_(name) {}

    /// `target` is the first positional argument. The options point into this object.
    std::vector<Option> declare(Option target);

    /// A failure is one of the command line.
    [[nodiscard]] virtual Result<void> check_target() const { return {}; }

    [[nodiscard]] virtual Result<OpenObject> open(const Session& session) const = 0;

    /// MQPMO options that the derived class adds.
    [[nodiscard]] virtual MQLONG put_options() const { return MQPMO_NONE; }

    // Only queues take these, so only `put` declares them.
    bool allows_segmentation_ = false;
    bool is_group_ = false;

private:
    Result<void> describe_messages();
    Result<void> send_all(const Session& session, const OpenObject& target);
    Result<void> send(const OpenObject& target, const std::string& body);
    Result<void> put(const OpenObject& target, std::string_view body, MQLONG group_flags);
    Result<void> end_group(const Session& session, const OpenObject& target);
    Result<void> print_identifiers();

    std::string_view name_;
    Destination destination_;
    std::vector<std::string> texts_;
    std::vector<std::string> files_;
    std::optional<std::int64_t> size_;
    std::optional<std::int64_t> copies_;
    std::vector<std::string> typed_properties_;
    bool persistent_ = false;
    bool non_persistent_ = false;
    std::optional<std::int64_t> priority_;
    std::optional<std::int64_t> expiry_seconds_;
    std::optional<std::string> message_id_;
    std::optional<std::string> correlation_id_;
    std::optional<std::string> reply_queue_;
    std::optional<std::string> format_;
    std::optional<std::int64_t> ccsid_;
    bool print_id_ = false;

    MQMD descriptor_ = {MQMD_DEFAULT};
    message::PropertySet properties_;
    /// In a group, a message waits until it is known whether it is the last.
    std::optional<std::string> held_;
    /// Those of the messages that are put, and not yet printed.
    std::string identifiers_;
    std::size_t count_ = 0;
};

}  // namespace quoin::cli
