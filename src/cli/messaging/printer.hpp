// Prints messages, or saves them in files, as a tool's command line says. Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/frame/subcommand.hpp"
#include "cli/messaging/reader.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {

struct PrintOptions {
    bool details = false;
    bool descriptor = false;
    bool raw = false;
    bool hexadecimal = false;
    bool json = false;
    bool convert = false;
    std::optional<std::string> file;
    std::optional<std::string> folder;
    /// Puts a publication's topic before its body. Only `subscribe` declares it.
    bool show_topic = false;

    /// Adds options that point into this object.
    void declare(std::vector<Option>& options);

    /// `wants_many` tells whether the rest of the command line asks for more than one message.
    [[nodiscard]] Result<void> check(bool wants_many) const;
};

class MessagePrinter {
public:
    /// Refuses what it can before any message is taken. The options outlive the printer.
    static Result<MessagePrinter> open(const PrintOptions& options);

    Result<void> print(const Message& message);

    /// Prints, and returns once the message may safely leave its queue.
    Result<void> hand_over(const Message& message);

private:
    explicit MessagePrinter(const PrintOptions& options) : options_(options) {}

    /// Returns the file's name.
    Result<std::string> save(std::string_view body);

    const PrintOptions& options_;
    StandardOutput output_;
    std::int64_t last_file_number_ = 0;
};

}  // namespace quoin::cli
