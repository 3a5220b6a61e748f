// What the rows above a vendor's figures say: the table's title, and what each column holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "sizing/pasted/cells.hpp"

namespace quoin::sizing::pasted {

enum class Quantity : std::uint8_t { rate, busy, cost };

struct Column {
    Quantity quantity{};
    bool is_persistent = false;
    /// The place of its heading in `Headings::row`.
    std::size_t cell = 0;
};

struct Headings {
    /// Takes in a row of headings. False, with no change, for any other row.
    bool add(const Row& next, char separator);

    /// With no headings, the usual six. `title` may say which half a table of one half is.
    [[nodiscard]] Result<std::vector<Column>> columns(std::string_view title) const;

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
};

}  // namespace quoin::sizing::pasted
