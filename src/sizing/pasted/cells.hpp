// Splits pasted or saved text into rows of cells, finding out what separates them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sizing/numbers.hpp"

namespace quoin::sizing::pasted {

struct Row {
    /// Counts from 1.
    int line = 0;
    /// Without their quotes and outer blanks.
    std::vector<std::string> cells;
    /// Whether its text stands in several places, as labels over columns do and a title does not.
    bool is_spread = false;

    /// The cells that are not empty, with a blank between them.
    [[nodiscard]] std::string text() const;
};

struct Sheet {
    /// A blank stands for any run of blanks and tabs, so that there are no empty cells.
    char separator = ' ';
    bool has_quotes = false;
    std::vector<Row> rows;
};

Sheet split_into_cells(std::string_view utf8);

/// The number in a cell such as `98.3`, `98.3%` or `5.732 ms`.
Numeral figure_in(std::string_view cell);

struct WrittenSize {
    Numeral number;
    /// `b`, `kb` or `mb`.
    std::string_view unit;
};

/// `b`, `kb` or `mb` for any way of writing one. Else empty.
std::string_view size_unit(std::string_view word);

/// Of a cell that has a unit, such as `256b` or `2 kB`.
std::optional<WrittenSize> size_in(std::string_view cell);

/// Whether it is empty, or says that nothing was measured: `-`, `n/a`.
bool is_vacant(std::string_view cell);

}  // namespace quoin::sizing::pasted
