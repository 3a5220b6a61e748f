#include "admin/script.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>

namespace quoin::admin {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// The last is what DOS editors end a file with.
constexpr std::string_view blanks = " \t\f\x1A";

std::string_view trim_start(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

std::string_view trim_end(std::string_view text) {
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

Statement::Role role_of(std::string_view text) {
    text = trim_start(trim_end(text));
    if (text.ends_with(';')) {
        text = trim_end(text.substr(0, text.size() - 1));
    }
    for (const char* word : {"END", "EXIT", "QUIT"}) {
        if (absl::EqualsIgnoreCase({text.data(), text.size()}, word)) {
            return Statement::Role::end;
        }
    }
    return text.empty() ? Statement::Role::remark : Statement::Role::command;
}

}  // namespace

std::vector<Statement> ScriptReader::read(std::string_view bytes) {
    take_text(decoder_.decode(bytes));
    return std::exchange(complete_, {});
}

std::vector<Statement> ScriptReader::finish() {
    take_text(decoder_.finish());
    if (!line_.empty()) {
        end_line();
    }
    if (open_) {
        // The file may have been cut short, and half a definition is worse than none.
        reject(fmt::format("The input ends, but the last line's {} says that the command goes on.",
                           continuation_));
        end_command();
    }
    return std::exchange(complete_, {});
}

void ScriptReader::take_text(std::string_view text) {
    for (const char letter : text) {
        if (ended_) {
            return;
        }
        if (std::exchange(after_carriage_return_, letter == '\r') && letter == '\n') {
            continue;
        }
        if (letter == '\r' || letter == '\n') {
            end_line();
        } else if (line_.size() <= max_command_length) {
            line_ += letter;
            // Files that were joined have a mark at the start of each.
            if (line_ == byte_order_mark) {
                line_.clear();
            }
        } else if (blanks.find(letter) == std::string_view::npos) {
            line_.back() = letter;
        }
    }
}

void ScriptReader::end_line() {
    ++line_number_;
    take_line(std::exchange(line_, {}));
}

void ScriptReader::take_line(std::string_view line) {
    const std::string_view content = trim_start(trim_end(line));
    // Within a command an indented star may be a generic name. Between commands it cannot be.
    const bool is_remark = content.empty() || (open_ ? line : content).starts_with('*');
    if (!open_) {
        open_ = Statement{.line_number = line_number_};
        continuation_ = 0;
    }
    if (open_->lines.size() < max_command_lines) {
        open_->lines.emplace_back(line);
    } else {
        reject(fmt::format("A command may span {} lines at most.", max_command_lines));
    }
    if (is_remark) {
        if (continuation_ == 0) {
            end_command();
        }
        return;
    }

    std::string_view piece = continuation_ == '+' ? content : trim_end(line);
    continuation_ = piece.ends_with('+') || piece.ends_with('-') ? piece.back() : '\0';
    piece.remove_suffix(continuation_ == 0 ? 0 : 1);
    if (line.size() > max_command_length ||
        open_->text.size() + piece.size() > max_command_length) {
        reject(fmt::format("A line or a command may hold {} bytes at most.", max_command_length));
    } else if (open_->fault.empty()) {
        open_->text += piece;
    }
    if (continuation_ == 0) {
        end_command();
    }
}

void ScriptReader::reject(std::string fault) {
    open_->text.clear();
    if (open_->fault.empty()) {
        open_->fault = std::move(fault);
    }
}

void ScriptReader::end_command() {
    open_->role = open_->fault.empty() ? role_of(open_->text) : Statement::Role::command;
    ended_ = open_->role == Statement::Role::end;
    complete_.push_back(std::move(*open_));
    open_.reset();
}

std::vector<Statement> read_script(std::string_view bytes) {
    ScriptReader reader;
    std::vector<Statement> statements = reader.read(bytes);
    std::ranges::move(reader.finish(), std::back_inserter(statements));
    return statements;
}

}  // namespace quoin::admin
