#include "sizing/pasted/headings.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "sizing/words.hpp"

namespace quoin::sizing::pasted {
namespace {

/// Blanks do not show where a heading ends, so its last word has to.
std::vector<Words> headings_among(const Words& words) {
    const bool says_busy = has_any(words, {"busy", "utilisation", "utilization"});
    const bool says_rate = has_any(words, {"rate", "throughput"});
    std::vector<Words> headings;
    Words heading;
    for (const std::string& word : words) {
        // A unit stands for its heading only if that is not spelled out.
        if (has_any({word}, {"s", "sec", "second"})) {
            heading.emplace_back(says_rate ? "" : "rate");
        } else if (word != "%" || !says_busy) {
            heading.push_back(word);
        }
        if (!heading.empty() &&
            (is_fine_time(word) ||
             has_any({heading.back()},
                     {"size", "payload", "persistent", "nonpersistent", "np", "fp", "rate",
                      "throughput", "%", "busy", "utilisation", "utilization", "ms"}))) {
            headings.push_back(std::move(heading));
            heading.clear();
        }
    }
    if (has_any(heading, {"cost"})) {
        headings.push_back(std::move(heading));
    }
    return headings;
}

bool has_cells(const Row& row, char separator) {
    return separator != ' ' && row.cells.size() > 1;
}

std::vector<Words> words_in_cells(const Row& row, char separator) {
    if (!has_cells(row, separator)) {
        return headings_among(words_of(row.text()));
    }
    std::vector<Words> cells;
    std::ranges::transform(row.cells, std::back_inserter(cells), words_of);
    return cells;
}

Headings headings_of(const std::vector<Words>& cells) {
    Headings found;
    std::map<Quantity, Words> first_labels;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const Words& words = cells[cell];
        const Words labels = other_words(words);
        const std::vector<bool> halves = halves_in(words);
        const std::optional<Quantity> quantity = quantity_in(words);
        found.halves.insert(found.halves.end(), halves.begin(), halves.end());
        found.has_half_among_columns |= !halves.empty() && !quantity;
        if (quantity) {
            found.quantities.push_back({.quantity = *quantity, .cell = cell});
            const Words& first = first_labels.emplace(*quantity, labels).first->second;
            if (first != labels) {
                found.labels = absl::StrJoin(first, " ") + " / " + absl::StrJoin(labels, " ");
            }
        } else if (std::ranges::any_of(words, is_size_word) || has_any(words, {"bytes"})) {
            found.size_cell = cell;
        }
        if (found.foreign_unit.empty() && (quantity || labels.empty())) {
            found.foreign_unit = foreign_unit_in(words);
        }
    }
    return found;
}

bool joins_words(const Words& words) {
    return has_any(words, {"and", "or", "vs", "versus", "against"});
}

/// Beside the halves there may be a title, but only in a cell of its own.
bool is_row_of_halves(const std::vector<Words>& cells) {
    return std::ranges::count_if(cells, [](const Words& words) {
               return !halves_in(words).empty() && other_words(words).empty();
           }) >= 2;
}

/// Whether a line that was taken for a title may rather put the halves in an unusual order.
bool may_label_halves(const Row& line) {
    const Words words = words_of(line.text());
    if (const std::vector<bool> halves = halves_in(words); halves.size() >= 2) {
        return halves.front() && (line.is_spread || !joins_words(words));
    }
    const Words labels = other_words(words);
    return line.is_spread ||
           (labels.size() == 2 &&
            (labels[0] == labels[1] || (has_any(labels, {"xml"}) && has_any(labels, {"json"}))));
}

std::size_t count_of(Quantity quantity, const std::vector<Column>& columns) {
    return std::ranges::count(columns, quantity, &Column::quantity);
}

/// The second column of a quantity belongs to the second half.
Result<void> share_out(std::vector<Column>& columns, std::vector<bool> halves) {
    if (halves.size() == columns.size()) {
        for (std::size_t place = 0; place < columns.size(); ++place) {
            columns[place].is_persistent = halves[place];
        }
        return {};
    }
    halves.erase(std::unique(halves.begin(), halves.end()), halves.end());
    const std::size_t costs = count_of(Quantity::cost, columns);
    if (halves.size() != costs) {
        return fail(fmt::format(
            "the headings have CPU ms/msg {} times, but Non Persistent or Full Persistent {} times",
            costs, halves.size()));
    }
    std::array<std::size_t, 3> seen{};
    for (Column& column : columns) {
        if (count_of(column.quantity, columns) != costs) {
            return fail("the two halves must have the same headings, and one is missing");
        }
        column.is_persistent = halves[seen.at(static_cast<std::size_t>(column.quantity))++];
    }
    return {};
}

}  // namespace

bool Headings::add(const Row& next, char separator) {
    const Words words = words_of(next.text());
    const std::vector<Words> cells = words_in_cells(next, separator);
    Headings found = headings_of(cells);
    if (!has_cells(next, separator)) {
        found.foreign_unit = foreign_unit_in(words);
    }
    // `Message rate and CPU ms/msg` is a title.
    const bool is_prose = found.quantities.size() <= 3 && !next.is_spread && joins_words(words);
    const bool is_whole = count_of(Quantity::cost, found.quantities) > 0 && !is_prose &&
                          found.quantities.size() + (found.size_cell ? 1 : 0) >= 2;
    const auto first_heading = std::ranges::find_if(words, is_heading_word);
    // `Flow B` has only words that headings have, but is a title.
    const bool is_fragment =
        std::ranges::all_of(words, is_heading_word) &&
        (!found.is_empty() || !found.foreign_unit.empty() || !size_unit_in(words).empty() ||
         has_any(words, {"cpu", "message", "msg", "size"}));
    if (!is_whole && !is_fragment &&
        !(has_cells(next, separator) && next.is_spread && is_row_of_halves(cells))) {
        return false;
    }
    foreign_unit = foreign_unit.empty() ? found.foreign_unit : foreign_unit;
    labels = labels.empty() ? found.labels : labels;
    has_half_among_columns |= is_whole && found.has_half_among_columns;
    // After whole headings, a row that has no more of them gives their units.
    if (is_whole && (!are_whole || found.quantities.size() > quantities.size())) {
        are_whole = true;
        quantities = found.quantities;
        row = separator == ' ' ? Row{} : next;
        size_cell = found.size_cell;
    } else if (!are_whole) {  // Narrow columns wrap their headings over many lines.
        for (const Column& column : found.quantities) {
            if (quantities.empty() || quantities.back().quantity != column.quantity) {
                quantities.push_back(column);
                row = {};
            }
        }
    }
    if (found.halves.size() >= 2) {
        halves.clear();
    }
    halves.insert(halves.end(), found.halves.begin(), found.halves.end());
    unit = size_unit_in(words).empty() ? unit : size_unit_in(words);
    corner = corner.empty() ? absl::StrJoin(words.begin(), first_heading, " ") : corner;
    return true;
}

Result<std::vector<Column>> Headings::columns(std::string_view title, const Row& last_line) const {
    const Words title_words = words_of(title);
    // `US` may be a country.
    const auto fine_time = std::ranges::find_if(
        title_words, [](const std::string& word) { return word.size() > 2 && is_fine_time(word); });
    if (!foreign_unit.empty() || fine_time != title_words.end()) {
        return fail(fmt::format(
            "the table has the unit {}, but rates must be in messages a second, costs in CPU ms a "
            "message, and sizes in B, kB or MB. Convert the figures",
            cited(foreign_unit.empty() ? *fine_time : foreign_unit)));
    }
    std::vector<Column> columns = quantities;
    if (columns.empty()) {
        for (std::size_t half = 0; half < (halves.size() == 1 ? 1U : 2U); ++half) {
            columns.insert(columns.end(), {{Quantity::rate}, {Quantity::busy}, {Quantity::cost}});
        }
    }
    const std::size_t costs = count_of(Quantity::cost, columns);
    if (costs == 0) {
        return fail("no column has the heading CPU ms/msg");
    }
    if (costs > 2 || columns.size() > 6) {
        return fail("the headings have more than two sets of rate, % CPU busy and CPU ms/msg");
    }
    std::vector<bool> order = halves;
    if (order.empty() && costs == 2) {
        if (!labels.empty() || may_label_halves(last_line)) {
            return fail(fmt::format(
                "{} may name the two halves, and is not understood: write just Non Persistent and "
                "Full Persistent above them",
                cited(labels.empty() ? last_line.text() : labels)));
        }
        order = {false, true};
    } else if (order.empty()) {
        order = halves_in(title_words);
        order.erase(std::unique(order.begin(), order.end()), order.end());
        if (order.size() != 1) {
            return fail(
                "nothing says whether the figures are Non Persistent or Full Persistent: write "
                "one of those above the headings");
        }
    }
    return share_out(columns, order).map([&] { return columns; });
}

Result<void> Headings::check_half(const Row& figures, const std::vector<Column>& columns) const {
    if (count_of(Quantity::cost, columns) > 1) {
        return {};
    }
    const std::vector<bool> named = halves_in(words_of(figures.text()));
    const std::size_t filled = figures.cells.size() - std::ranges::count(figures.cells, "");
    if (std::ranges::count(named, !columns.front().is_persistent) > 0 ||
        (has_half_among_columns && filled > columns.size() + 1)) {
        return fail(
            "a column that gives each row's persistence is not understood: take it out, and write "
            "Non Persistent or Full Persistent above the headings of each set of figures");
    }
    return {};
}

}  // namespace quoin::sizing::pasted
