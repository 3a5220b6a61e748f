#include "dump/reader.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "dump/values.hpp"
#include "dump/writer.hpp"

namespace quoin::dump {
namespace {

/// The largest message in hexadecimal, with its column of characters.
constexpr std::size_t longest_line = (3 * largest_message) + 1024;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
/// DOS's mark for the end of a file, which `copy a+b` still appends.
constexpr std::string_view control_z = "\x1A";

bool starts_with_any_case(std::string_view line, std::string_view start) {
    return std::ranges::equal(line.substr(0, start.size()), start, [](char left, char right) {
        return absl::ascii_tolower(static_cast<unsigned char>(left)) ==
               absl::ascii_tolower(static_cast<unsigned char>(right));
    });
}

Result<void> about(const message::MqmdField& field, const Result<void>& outcome) {
    return outcome
               ? outcome
               : fail(fmt::format("{} ({}): {}", field.code, field.name, outcome.error().message));
}

}  // namespace

std::vector<Message> Reader::read(std::string_view bytes) {
    read_text(decoder_.decode(bytes));
    return std::exchange(completed_, {});
}

std::vector<Message> Reader::finish() {
    read_text(decoder_.finish());
    if (!fault_ && !line_.empty()) {
        end_line();
    }
    if (!fault_) {
        --line_number_;
        note(end_message());
    }
    return std::exchange(completed_, {});
}

void Reader::read_text(std::string_view text) {
    while (!text.empty() && !fault_) {
        if (std::exchange(follows_carriage_return_, false) && text.front() == '\n') {
            text.remove_prefix(1);
            continue;
        }
        const auto* const end = std::ranges::find_if(
            text, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\0'; });
        line_.append(text.begin(), end);
        if (line_.size() > longest_line) {
            note(fail("the line is longer than any message could make it"));
        } else if (end == text.end()) {
            return;
        } else if (*end == '\0') {
            note(fail("there is a NUL byte, and a dump is a text file"));
        } else {
            follows_carriage_return_ = *end == '\r';
            end_line();
            text = {end + 1, text.end()};
        }
    }
}

void Reader::end_line() {
    note(read_line(line_));
    line_.clear();
    ++line_number_;
}

void Reader::note(const Result<void>& outcome) {
    if (!outcome) {
        fault_ = Error{fmt::format("line {}: {}", line_number_, outcome.error().message)};
    }
}

Result<void> Reader::read_line(std::string_view line) {
    if (line.starts_with(byte_order_mark)) {  // On any line, since files get joined.
        line.remove_prefix(byte_order_mark.size());
    }
    const std::string_view bare = trimmed(line);
    if (bare.empty() || bare == control_z) {
        return {};
    }
    if (bare.starts_with('*')) {
        return read_comment(bare);
    }
    // Blanks at the end of a T line are data.
    const std::string_view rest{bare.begin() + 1, line.end()};
    const bool has_one_letter = rest.empty() || rest.front() == ' ' || rest.front() == '\t';
    const char kind = absl::ascii_toupper(static_cast<unsigned char>(bare.front()));
    if (has_one_letter && kind == 'A') {
        return (open_ && !has_data_ ? Result<void>{} : begin_message()).and_then([&] {
            return read_attribute(rest);
        });
    }
    if (kind == 'N' && bare.size() == 1) {
        return begin_message();
    }
    if (has_one_letter && (kind == 'X' || kind == 'S' || kind == 'T')) {
        return read_data(kind, rest.substr(rest.empty() ? 0 : 1));
    }
    return fail(fmt::format("{} is not a line of a dump, which starts with A, N, X, S, T or *",
                            excerpt(bare)));
}

Result<void> Reader::read_comment(std::string_view line) {
    if (starts_with_any_case(line, "* DMPMQMSG") || starts_with_any_case(line, "* QLOAD")) {
        auto ended = end_message();
        expects_end_marks_ = starts_with_any_case(line, own_heading);
        return ended;
    }
    if (line.size() == end_mark.size() && starts_with_any_case(line, end_mark)) {
        has_end_mark_ = has_data_;
    } else if (expects_end_marks_ && open_ && starts_with_any_case(line, exact_mark)) {
        line.remove_prefix(exact_mark.size());
        return find_field(take_word(line)).and_then([&](message::MqmdField field) {
            field.kind = message::MqmdField::Kind::application_data;
            return about(field, read_field(field, line, open_->descriptor));
        });
    }
    return {};
}

Result<void> Reader::read_attribute(std::string_view text) {
    const Result<message::MqmdField> field = find_field(take_word(text));
    if (!field) {
        return failure_of(field);
    }
    if (std::ranges::count(given_, field->offset) != 0) {
        return fail(
            fmt::format("{} is given twice in the message that starts at line {}; an "
                        "empty message needs a line with only X",
                        field->code, open_->line));
    }
    given_.push_back(field->offset);
    open_->has_context |= field->is_context();
    return about(*field, read_field(*field, text, open_->descriptor));
}

Result<void> Reader::read_data(char kind, std::string_view text) {
    if (!open_) {
        return fail("data comes before any A or N line, with which a message starts");
    }
    has_data_ = true;
    has_end_mark_ = false;
    std::string& data = open_->data;
    if (kind == 'T') {
        data.append(text).append("\n");
    } else if (auto read = (kind == 'X' ? append_hexadecimal : append_string)(text, data); !read) {
        return read;
    }
    if (data.size() > largest_message) {
        return fail(fmt::format("the message that starts at line {} is over the limit of {} bytes",
                                open_->line, largest_message));
    }
    return {};
}

Result<void> Reader::begin_message() {
    has_end_mark_ = true;  // That another follows shows as much.
    return end_message().map([&] {
        open_.emplace().line = line_number_;
        open_->descriptor.Version = MQMD_VERSION_2;
        given_.clear();
        has_data_ = false;
        has_end_mark_ = false;
    });
}

Result<void> Reader::end_message() {
    if (!open_) {
        return {};
    }
    if (!has_data_) {
        return fail(
            fmt::format("the message that starts at line {} has no X, S or T line, so the "
                        "file may be cut short",
                        open_->line));
    }
    if (expects_end_marks_ && !has_end_mark_) {
        return fail(
            fmt::format("the message that starts at line {} is cut short; if it is whole, "
                        "follow it with the line '{}'",
                        open_->line, end_mark));
    }
    completed_.push_back(std::move(*open_));
    open_.reset();
    return {};
}

}  // namespace quoin::dump
