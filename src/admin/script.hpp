// Splits an MQSC script into commands: encodings, line ends, comments and continuation.
// A reader belongs to its caller, and does no I/O. One thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text_decoder.hpp"

namespace quoin::admin {

/// The most bytes in a line, and in a command once its lines are joined.
inline constexpr std::size_t max_command_length = std::size_t{32} * 1024;

/// The most lines that one command may span, counting comments and empty lines within it.
inline constexpr std::size_t max_command_lines = 1000;

struct Statement {
    enum class Role : std::uint8_t {
        /// A comment or an empty line between commands. It is only echoed.
        remark,
        command,
        /// END, EXIT or QUIT. The reader gives nothing after it.
        end,
    };

    Role role = Role::remark;
    /// Of the first line, counting from 1.
    std::size_t line_number = 0;
    /// As they were typed, in UTF-8 and without their line ends.
    std::vector<std::string> lines;
    /// A command's lines, joined.
    std::string text;
    /// Unless empty, why the command could not be read. It is a syntax error, and has no text.
    std::string fault;

    friend bool operator==(const Statement&, const Statement&) = default;
};

/// Holds a bounded amount, however long its input is.
class ScriptReader {
public:
    /// Takes the next bytes, cut anywhere, and returns the statements that they complete.
    std::vector<Statement> read(std::string_view bytes);

    /// Ends the input, and returns the statements that were still open.
    std::vector<Statement> finish();

    /// The earlier lines of a command that goes on, joined.
    [[nodiscard]] std::string_view unfinished() const {
        return open_ ? open_->text : std::string_view{};
    }

    /// Whether the script has said END.
    [[nodiscard]] bool ended() const { return ended_; }

private:
    void take_text(std::string_view text);
    void end_line();
    void take_line(std::string_view line);
    void reject(std::string fault);
    void end_command();

    TextDecoder decoder_;
    /// The line so far. Of one that is too long, only the start and the last character that is not
    /// blank, which tells whether the next line belongs to it.
    std::string line_;
    std::size_t line_number_ = 0;
    bool after_carriage_return_ = false;
    /// A command that goes on in the next line, and the sign that said so.
    std::optional<Statement> open_;
    char continuation_ = 0;
    std::vector<Statement> complete_;
    bool ended_ = false;
};

/// All the statements of a whole script.
std::vector<Statement> read_script(std::string_view bytes);

}  // namespace quoin::admin
