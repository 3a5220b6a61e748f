// Reads the text format of IBM's dmpmqmsg, which docs/moving-messages.md describes, from bytes that
// arrive in any pieces. One thread at a time.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <cmqc.h>

#include "base/result.hpp"
#include "base/text_decoder.hpp"

namespace quoin::dump {

inline constexpr std::size_t largest_message = 100 * 1024 * 1024;

struct Message {
    /// Where it starts in the file.
    std::size_t line = 0;
    MQMD descriptor = {MQMD_DEFAULT};
    /// Whether the file gave any field of the identity or origin context.
    bool has_context = false;
    std::string data;
};

class Reader {
public:
    /// The messages that these bytes complete. After a fault there are no more.
    std::vector<Message> read(std::string_view bytes);

    /// The same for the end of the file.
    std::vector<Message> finish();

    /// Starts with the line's number. The message in which it lies is never returned.
    [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }

private:
    void read_text(std::string_view text);
    void end_line();
    void note(const Result<void>& outcome);

    Result<void> read_line(std::string_view line);
    Result<void> read_comment(std::string_view line);
    Result<void> read_attribute(std::string_view text);
    Result<void> read_data(char kind, std::string_view text);
    Result<void> begin_message();
    Result<void> end_message();

    TextDecoder decoder_;
    std::string line_;
    std::size_t line_number_ = 1;
    bool follows_carriage_return_ = false;
    /// Set by our own heading, and cleared by another program's.
    bool expects_end_marks_ = false;

    std::optional<Message> open_;
    /// The offsets of the fields that the open message has given.
    std::vector<std::size_t> given_;
    bool has_data_ = false;
    bool has_end_mark_ = false;

    std::vector<Message> completed_;
    std::optional<Error> fault_;
};

}  // namespace quoin::dump
