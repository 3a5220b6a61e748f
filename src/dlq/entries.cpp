#include "dlq/entries.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/letters.hpp"
#include "base/text_decoder.hpp"

namespace quoin::dlq {
namespace {

constexpr std::string_view blanks = " \t";

/// In UTF-8, with LF for every line end.
std::string plain_text(std::string_view bytes) {
    TextDecoder decoder;
    std::string text = decoder.decode(bytes);
    text += decoder.finish();
    // Files that were joined have a byte order mark in the middle, and DOS ends one with Ctrl+Z.
    // What was copied from a web page has no-break spaces.
    if (text.ends_with('\x1A')) {
        text.pop_back();
    }
    return absl::StrReplaceAll(
        text, {{"\r\n", "\n"}, {"\r", "\n"}, {"\xEF\xBB\xBF", ""}, {"\xC2\xA0", " "}});
}

/// An entry's lines as one, and where each byte came from.
struct Joined {
    std::string text;
    std::vector<Place> places;

    void append(std::string_view part, Place place) {
        text += part;
        for (const char byte : part) {
            place.column += starts_character(byte) ? 1 : 0;
            places.push_back({place.line, std::max<std::size_t>(place.column - 1, 1)});
        }
    }
};

class EntryReader {
public:
    EntryReader(const Joined& joined, std::vector<Fault>& faults)
        : joined_(joined), rest_(joined.text), faults_(faults) {}

    Entry read() {
        skip(blanks);
        Entry entry{.place = place()};
        for (skip(separators); !rest_.empty(); skip(separators)) {
            if (std::optional<Item> item = read_item()) {
                entry.items.push_back(std::move(*item));
            } else {
                entry.has_gaps = true;
            }
        }
        return entry;
    }

private:
    static constexpr std::string_view separators = " \t,";

    /// Always moves on, and after a fault to where the next keyword is likely to be.
    std::optional<Item> read_item() {
        Item item{.place = place()};
        item.keyword = take_word();
        if (item.keyword.empty()) {
            note_fault(item.place, fmt::format("a keyword should be here, not {}", rest_.front()));
            skip_value();
            return std::nullopt;
        }
        skip(blanks);
        if (!skip_one('(')) {
            note_fault(item.place, fmt::format("{:.48} has no value in brackets", item.keyword));
            return std::nullopt;
        }
        skip(blanks);
        item.value_place = place();
        if (const std::string_view problem = read_value(item.value); !problem.empty()) {
            note_fault(item.value_place,
                       fmt::format("the value of {:.48} {}", item.keyword, problem));
            skip_value();
            return std::nullopt;
        }
        return item;
    }

    /// Reads through the closing bracket, or says what is wrong.
    std::string_view read_value(std::string& value) {
        if (!skip_one('\'')) {
            value = take_word();
        } else if (!read_quoted(value)) {
            return "has no closing quote";
        }
        skip(blanks);
        if (rest_.find(')') >= rest_.find('(')) {
            return "has no closing bracket";
        }
        if (!rest_.starts_with(')')) {
            return "must be one word, or be in single quotes";
        }
        if (value.empty()) {
            return "is empty; a blank one is written ' '";
        }
        rest_.remove_prefix(1);
        value.erase(value.find_last_not_of(' ') + 1);
        return {};
    }

    /// From after the opening quote. Two quotes stand for one.
    bool read_quoted(std::string& value) {
        for (;;) {
            value += take_until("'");
            if (!skip_one('\'')) {
                return false;
            }
            if (!skip_one('\'')) {
                return true;
            }
            value += '\'';
        }
    }

    void skip_value() {
        take_until(")");
        skip_one(')');
    }

    void skip(std::string_view letters) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(letters), rest_.size()));
    }

    bool skip_one(char letter) {
        const bool is_there = rest_.starts_with(letter);
        rest_.remove_prefix(is_there ? 1 : 0);
        return is_there;
    }

    std::string take_word() { return absl::AsciiStrToUpper(std::string{take_until(" \t,()'")}); }

    std::string_view take_until(std::string_view letters) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_of(letters));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    [[nodiscard]] Place place() const {
        const std::size_t size = joined_.text.size();
        return joined_.places[std::min(size - rest_.size(), size - 1)];
    }

    void note_fault(Place where, std::string cause) {
        faults_.push_back({where, std::move(cause)});
    }

    const Joined& joined_;
    std::string_view rest_;
    std::vector<Fault>& faults_;
};

}  // namespace

std::vector<Entry> read_entries(std::string_view bytes, std::vector<Fault>& faults) {
    std::vector<Entry> entries;
    Joined joined;
    const auto end_entry = [&] {
        if (joined.text.find_first_not_of(blanks) != std::string::npos) {
            entries.push_back(EntryReader{joined, faults}.read());
        }
        joined = {};
    };
    const std::vector<std::string> lines = absl::StrSplit(plain_text(bytes), '\n');
    std::size_t number = 0;
    std::optional<Place> continued_at;
    bool keeps_indent = false;
    for (std::string_view line : lines) {
        ++number;
        line = line.substr(0, line.find_last_not_of(blanks) + 1);
        const std::size_t indent = line.find_first_not_of(blanks);
        // An asterisk further in is a wildcard if it goes on with an entry.
        if (line.empty() || (line[indent] == '*' && (indent == 0 || !continued_at))) {
            continue;
        }
        const std::size_t start = keeps_indent ? 0 : indent;
        joined.append(line.substr(start), {number, start + 1});
        keeps_indent = line.ends_with('-');
        continued_at.reset();
        if (keeps_indent || line.ends_with('+')) {
            continued_at = joined.places.back();
            joined.text.pop_back();
            joined.places.pop_back();
        } else {
            end_entry();
        }
    }
    if (continued_at) {
        // What was cut off could have been the pattern that spared most messages.
        faults.push_back({*continued_at, "the table ends in the middle of an entry"});
        end_entry();
    }
    return entries;
}

}  // namespace quoin::dlq
