#include "sizing/pasted/headings.hpp"

#include <algorithm>
#include <array>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "sizing/words.hpp"

namespace quoin::sizing::pasted {
namespace {

bool is_heading_word(const std::string& word) {
    static const Words vocabulary = words_of(
        "% busy case cost cpu flow fp full fully message messages ms msg msgs name non "
        "nonpersistent not np pattern per persistent rate s sec second size throughput use "
        "utilisation utilization");
    return std::ranges::count(vocabulary, word) > 0 || !size_unit(word).empty();
}

std::optional<bool> persistence_in(const Words& words) {
    const std::string letters = absl::StrJoin(words, "");
    const auto has = [&](std::string_view part) { return letters.find(part) != std::string::npos; };
    if (has("nonpersist") || has("notpersist") || has_any(words, {"np"})) {
        return false;
    }
    return has("persist") || has_any(words, {"fp"}) ? std::optional{true} : std::nullopt;
}

std::optional<Quantity> quantity_in(const Words& words) {
    if (has_any(words, {"latency", "response", "elapsed", "memory"})) {
        return std::nullopt;
    }
    if (has_any(words, {"ms", "msec", "cpums", "cpumsmsg", "milliseconds", "cost"})) {
        return Quantity::cost;
    }
    if (has_any(words, {"%", "busy", "cpubusy", "percent", "utilisation", "utilization"})) {
        return Quantity::busy;
    }
    if (has_any(words, {"rate", "messagerate", "throughput", "tps", "s", "sec", "second"})) {
        return Quantity::rate;
    }
    return std::nullopt;
}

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
            has_any({heading.back()}, {"size", "persistent", "nonpersistent", "rate", "throughput",
                                       "%", "busy", "utilisation", "utilization", "ms"})) {
            headings.push_back(std::move(heading));
            heading.clear();
        }
    }
    return headings;
}

Headings headings_of(const Row& row, const Words& words, char separator) {
    std::vector<Words> cells;
    if (separator == ' ' || row.cells.size() == 1) {
        cells = headings_among(words);
    } else {
        std::ranges::transform(row.cells, std::back_inserter(cells), words_of);
    }
    Headings found;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (const auto is_persistent = persistence_in(cells[cell])) {
            found.halves.push_back(*is_persistent);
        }
        if (const auto quantity = quantity_in(cells[cell])) {
            found.quantities.push_back({.quantity = *quantity, .cell = cell});
        } else if (has_any(cells[cell], {"size", "msgsize", "messagesize", "bytes"})) {
            found.size_cell = cell;
        }
    }
    return found;
}

/// As in `Size (kB)` and `Size in kB`.
std::string_view unit_after_size(const Words& words) {
    auto word = std::ranges::find(words, "size");
    while (word != words.end() && (*word == "size" || *word == "in")) {
        ++word;
    }
    return word == words.end() ? "" : size_unit(*word);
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
    const Headings found = headings_of(next, words, separator);
    const bool is_whole = count_of(Quantity::cost, found.quantities) > 0 &&
                          found.quantities.size() + (found.size_cell ? 1 : 0) >= 2;
    const auto first_heading = std::ranges::find_if(words, is_heading_word);
    // `Flow B` has only words that headings have, but is a title.
    const bool is_fragment =
        std::ranges::all_of(words, is_heading_word) &&
        (!found.is_empty() || has_any(words, {"cpu", "message", "msg", "size"}));
    if (!is_whole && !is_fragment && found.halves.size() < 2) {
        return false;
    }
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
    unit = unit_after_size(words).empty() ? unit : unit_after_size(words);
    corner = corner.empty() ? absl::StrJoin(words.begin(), first_heading, " ") : corner;
    return true;
}

Result<std::vector<Column>> Headings::columns(std::string_view title) const {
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
        order = {false, true};
    } else if (order.empty()) {
        const auto is_persistent = persistence_in(words_of(title));
        if (!is_persistent) {
            return fail(
                "nothing says whether the figures are Non Persistent or Full Persistent: write "
                "one of those above the headings");
        }
        order = {*is_persistent};
    }
    return share_out(columns, order).map([&] { return columns; });
}

}  // namespace quoin::sizing::pasted
