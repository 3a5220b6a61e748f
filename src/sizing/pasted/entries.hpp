// Finds the rows of figures in a sheet, and what each figure stands for. Their values must wait
// until the whole sheet has shown what marks its decimals.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "sizing/pasted/cells.hpp"
#include "sizing/pasted/headings.hpp"

namespace quoin::sizing::pasted {

struct Figure {
    Column column;
    std::string text;
    Numeral number;
};

struct Entry {
    int line = 0;
    /// Empty if the table has none.
    std::string title;
    /// The operating system that its title names, or else the top of the sheet.
    std::string system;
    std::optional<WrittenSize> size;
    /// Those that are not vacant.
    std::vector<Figure> figures;
    /// Whether headings vouch for the order of the figures.
    bool has_headings = false;
};

/// An error starts with the number of the line and a colon.
Result<std::vector<Entry>> find_entries(const Sheet& sheet);

tl::unexpected<Error> fail_at(int line, const std::string& cause);

}  // namespace quoin::sizing::pasted
