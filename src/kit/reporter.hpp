// Tells people of a worker's troubles. Whatever it is given, it writes only printable ASCII, and
// never the database's password. A way of reporting that fails is reported in the others.
#pragma once

#include <string>
#include <string_view>

#include "quoin/config.hpp"
#include "quoin/messaging.hpp"

namespace quoin::kit {

class Reporter {
public:
    explicit Reporter(const Config& config) : config_(config) {}

    /// One line, on standard error and in the error file.
    void note(std::string_view text) const;

    /// The same, and the message's start goes in the error file and the mail.
    void note_set_aside(const Message& message, const std::string& queue,
                        std::string_view text) const;

private:
    [[nodiscard]] std::string cleaned(std::string_view text) const;
    void record(const std::string& line, const std::string& detail) const;

    Config config_;
};

/// Such as `Message 414D51... on ORDERS`.
std::string title_of(const Message& message, const std::string& queue);

}  // namespace quoin::kit
