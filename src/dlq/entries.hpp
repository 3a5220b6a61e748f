// The syntax of a rules table: comments, continued lines, and KEYWORD(value). For any thread.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace quoin::dlq {

/// Both count from 1. A column is a character, however many bytes it has.
struct Place {
    std::size_t line = 1;
    std::size_t column = 1;

    friend auto operator<=>(const Place&, const Place&) = default;
};

struct Fault {
    Place place;
    std::string cause;
};

struct Item {
    /// In capitals.
    std::string keyword;
    /// In capitals unless it was quoted, and without trailing blanks.
    std::string value;
    Place place;
    Place value_place;
};

/// The control data, or one rule.
struct Entry {
    Place place;
    std::vector<Item> items;
    /// Whether part of it could not be read, so that it may seem to lack a keyword that it has.
    bool has_gaps = false;
};

/// `bytes` may be UTF-8 or UTF-16, with any line ends. Reading goes on after a fault.
std::vector<Entry> read_entries(std::string_view bytes, std::vector<Fault>& faults);

}  // namespace quoin::dlq
