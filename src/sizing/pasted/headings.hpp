// What the rows above a vendor's figures say: the table's title, and what each column holds.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "sizing/pasted/cells.hpp"
#include "sizing/pasted/vocabulary.hpp"

namespace quoin::sizing::pasted {

struct Column {
    Quantity quantity{};
    bool is_persistent = false;
    /// The place of its heading in `Headings::row`.
    std::size_t cell = 0;
};

struct Headings {
    /// Takes in a row of headings. False, with no change, for any other row.
    bool add(const Row& next, char separator);

    /// With no headings, the usual six. `title` may say which half a table of one half is, and its
    /// `last_line` may be the labels of halves that are not known.
    [[nodiscard]] Result<std::vector<Column>> columns(std::string_view title,
                                                      const Row& last_line) const;

    /// Refuses a row that may be of another half than its columns are.
    [[nodiscard]] Result<void> check_half(const Row& figures,
                                          const std::vector<Column>& columns) const;

    [[nodiscard]] bool is_empty() const { return quantities.empty() && halves.empty(); }

    /// Their halves are not known yet.
    std::vector<Column> quantities;
    /// Whether one row had them all.
    bool are_whole = false;
    /// For each heading of a half, whether it is the persistent one.
    std::vector<bool> halves;
    /// The one row that has all the quantities, if separators keep its cells in their places.
    Row row;
    std::optional<std::size_t> size_cell;
    /// Of sizes that have none of their own.
    std::string_view unit = "b";
    /// Words before the first heading, where some tables have their title.
    std::string corner;
    /// A unit that the figures must not have, if the headings name one.
    std::string foreign_unit;
    /// Words that tell one half's heading from the other's, as in `XML rate` and `JSON rate`.
    std::string labels;
    /// Whether a half is named among the columns, where it may head a column of its own.
    bool has_half_among_columns = false;
};

}  // namespace quoin::sizing::pasted
