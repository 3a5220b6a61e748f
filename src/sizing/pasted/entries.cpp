#include "sizing/pasted/entries.hpp"

#include <algorithm>
#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "sizing/report.hpp"
#include "sizing/words.hpp"

namespace quoin::sizing::pasted {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t most_title_lines = 3;
constexpr std::size_t longest_title_line = 120;

bool holds_figure(const std::string& cell) {
    return figure_in(cell).is_number();
}

bool holds_size(const std::string& cell) {
    return size_in(cell).has_value();
}

Cells filled(std::span<const std::string> cells) {
    Cells kept;
    std::ranges::remove_copy(cells, std::back_inserter(kept), std::string{});
    return kept;
}

/// Whether the word after a size makes a title of it, as in `2kB messages on IIB 9.0`.
bool continues_title(const std::string& cell, bool is_in_table) {
    return is_in_table ? has_any(words_of(cell), {"message", "messages", "msgs", "payload",
                                                  "payloads", "xml", "json"})
                       : !is_vacant(cell) && std::ranges::all_of(cell, absl::ascii_isalpha);
}

/// A damaged row must count as one, or it would pass for a title and be lost without a word.
bool is_row_of_figures(const Row& row, bool is_in_table) {
    const Cells cells = filled(row.cells);
    const std::size_t figures = std::ranges::count_if(cells, holds_figure);
    const std::size_t vacancies = std::ranges::count_if(cells, is_vacant);
    if (!cells.empty() && holds_size(cells[0])) {
        if (cells.size() > 1 && figures * 2 + 1 < cells.size() && figures < 3 &&
            continues_title(cells[1], is_in_table)) {
            return false;
        }
        return figures > 0 || vacancies + 1 == cells.size() || (is_in_table && cells.size() > 3);
    }
    if (std::ranges::any_of(cells, holds_size)) {
        return figures >= 3 || (figures > 0 && is_in_table && figures * 2 + 2 >= cells.size());
    }
    return (figures >= 3 && figures * 2 > cells.size()) ||
           (figures == 2 && is_in_table && holds_figure(cells[0]) && holds_figure(cells[1]));
}

/// What a spreadsheet's user adds below the rows.
bool is_summary(const Row& row) {
    const Words words = words_of(row.text());
    return std::ranges::none_of(row.cells, holds_size) && !words.empty() &&
           has_any({words[0]}, {"total", "totals", "sum", "average", "mean", "subtotal", "grand"});
}

/// Reads the rows under one set of headings.
class RowReader {
public:
    RowReader(const Headings& headings, std::vector<Column> columns, char separator)
        : headings_(headings), columns_(std::move(columns)), separator_(separator) {}

    /// The entry's title is whatever words stand before its size.
    [[nodiscard]] Result<Entry> read(const Row& row) const {
        if (const auto checked = headings_.check_half(row, columns_); !checked) {
            return failure_of(checked);
        }
        const std::optional<std::size_t> size_cell = find_size(row);
        Entry entry{.line = row.line, .has_headings = !headings_.quantities.empty()};
        if (size_cell) {
            const std::string& cell = row.cells[*size_cell];
            entry.size = size_in(cell).value_or(WrittenSize{Numeral::read(cell), headings_.unit});
            if (!entry.size->number.is_number()) {
                return fail(cell.empty() ? "the row has no size"
                                         : cited(cell) + " is not a size, such as 256b or 2kB");
            }
            Row label{.cells = {row.cells.begin(), row.cells.begin() + *size_cell}};
            std::erase_if(label.cells, holds_figure);
            std::erase_if(label.cells, is_vacant);
            entry.title = label.text();
        }
        const auto texts = texts_of_figures(row, size_cell);
        if (!texts) {
            return failure_of(texts);
        }
        for (std::size_t place = 0; place < columns_.size(); ++place) {
            const std::string& text = (*texts)[place];
            if (holds_figure(text)) {
                entry.figures.push_back({columns_[place], text, figure_in(text)});
            } else if (!is_vacant(text)) {
                return fail(cited(text) + " is not a number from 0 to 10^12");
            }
        }
        return entry;
    }

private:
    [[nodiscard]] std::optional<std::size_t> find_size(const Row& row) const {
        const auto& cells = row.cells;
        if (const auto cell = std::ranges::find_if(cells, holds_size); cell != cells.end()) {
            return cell - cells.begin();
        }
        if (headings_.size_cell && cells.size() == headings_.row.cells.size()) {
            return headings_.size_cell;
        }
        if (!headings_.size_cell && filled(cells).size() <= columns_.size()) {
            return std::nullopt;
        }
        return std::ranges::find_if_not(cells, &std::string::empty) - cells.begin();
    }

    /// Whether each cell stands under its heading, so that other columns can be passed over.
    [[nodiscard]] bool is_aligned(const Row& row, std::optional<std::size_t> size_cell) const {
        const Cells& headings = headings_.row.cells;
        if (row.cells.size() > headings.size() || row.cells.size() <= columns_.back().cell ||
            (headings_.size_cell && headings_.size_cell != size_cell) ||
            (size_cell && std::ranges::count(columns_, *size_cell, &Column::cell) > 0)) {
            return false;
        }
        for (std::size_t cell = size_cell.value_or(0) + 1; cell < row.cells.size(); ++cell) {
            if (headings[cell].empty() && holds_figure(row.cells[cell])) {
                return false;
            }
        }
        return true;
    }

    /// One for each column.
    [[nodiscard]] Result<Cells> texts_of_figures(const Row& row,
                                                 std::optional<std::size_t> size_cell) const {
        if (is_aligned(row, size_cell)) {
            Cells texts;
            for (const Column& column : columns_) {
                texts.push_back(row.cells[column.cell]);
            }
            return texts;
        }
        const auto rest = std::span{row.cells}.subspan(size_cell ? *size_cell + 1 : 0);
        const std::size_t count = filled(rest).size();
        if (count == columns_.size()) {
            return filled(rest);
        }
        if (rest.size() == columns_.size()) {
            return Cells{rest.begin(), rest.end()};
        }
        return fail(fmt::format("the row has {} figures where {} belong: {}", count,
                                columns_.size(), advice_on(count)));
    }

    [[nodiscard]] std::string_view advice_on(std::size_t count) const {
        if (count < columns_.size()) {
            return "columns are missing. Write n/a for what was not measured";
        }
        if (separator_ == ',') {
            return "commas separate its cells, so a decimal comma or a comma between thousands is "
                   "ambiguous. Put such numbers in quotes, or save with semicolons or tabs";
        }
        if (separator_ == ' ') {
            return "blanks separate its cells, so a blank between thousands is ambiguous";
        }
        return "give each further column a heading, or take it out";
    }

    const Headings& headings_;
    std::vector<Column> columns_;
    char separator_;
};

/// Walks down a sheet, which may hold several tables.
class EntryFinder {
public:
    explicit EntryFinder(char separator) : separator_(separator) {}

    Result<void> take(const Row& row) {
        if (std::ranges::all_of(row.cells, is_vacant) || row.text().starts_with("sep=")) {
            is_new_paragraph_ = true;
        } else if (!is_row_of_figures(row, !headings_.is_empty() || !entries.empty())) {
            take_words(row);
        } else if (!is_summary(row)) {
            return take_figures(row);
        }
        return {};
    }

    std::vector<Entry> entries;

private:
    void take_words(const Row& row) {
        if (std::string system = system_named_in(row.text()); entries.empty() && !system.empty()) {
            top_system_ = std::move(system);
        }
        // A table with no headings of its own has those of the table above.
        if (Headings fresh; has_used_headings_ && fresh.add(row, separator_)) {
            headings_ = std::move(fresh);
            has_used_headings_ = false;
            return;
        }
        if (!has_used_headings_ && headings_.add(row, separator_)) {
            return;
        }
        if (is_new_paragraph_ || title_lines_.size() == most_title_lines) {
            title_lines_.erase(title_lines_.begin(),
                               is_new_paragraph_ ? title_lines_.end() : title_lines_.begin() + 1);
        }
        is_new_paragraph_ = false;
        last_line_ = row;
        if (const std::string text = row.text(); text.size() <= longest_title_line) {
            title_lines_.push_back(text);
        }
    }

    Result<void> take_figures(const Row& row) {
        if (!title_lines_.empty()) {
            title_ = absl::StrJoin(title_lines_, std::string{between_title_lines});
        } else if (!has_used_headings_ && !headings_.corner.empty()) {
            title_ = headings_.corner.substr(0, longest_title_line);
        }
        title_lines_.clear();
        has_used_headings_ = true;
        auto entry =
            headings_.columns(title_, last_line_).and_then([&](std::vector<Column> columns) {
                return RowReader{headings_, std::move(columns), separator_}.read(row);
            });
        if (!entry) {
            return fail_at(row.line, entry.error().message);
        }
        // A name beside the first row, in a merged cell, holds for the rows below it.
        title_ = entry->title.empty() ? title_ : entry->title.substr(0, longest_title_line);
        entry->title = title_;
        entry->system = system_of_title();
        entries.push_back(std::move(*entry));
        return {};
    }

    /// The last line that names one counts, since the first may be a footnote of the table above.
    [[nodiscard]] std::string system_of_title() const {
        std::string system = top_system_;
        for (const auto line : absl::StrSplit(title_, std::string{between_title_lines})) {
            const std::string named = system_named_in(std::string{line});
            system = named.empty() ? system : named;
        }
        return system;
    }

    char separator_;
    Headings headings_;
    bool has_used_headings_ = false;
    std::vector<std::string> title_lines_;
    bool is_new_paragraph_ = false;
    std::string title_;
    Row last_line_;
    std::string top_system_;
};

}  // namespace

Result<std::vector<Entry>> find_entries(const Sheet& sheet) {
    EntryFinder finder{sheet.separator};
    for (const Row& row : sheet.rows) {
        if (const auto taken = finder.take(row); !taken) {
            return failure_of(taken);
        }
    }
    return std::move(finder.entries);
}

tl::unexpected<Error> fail_at(int line, const std::string& cause) {
    return fail(fmt::format("{}: {}", line, cause));
}

}  // namespace quoin::sizing::pasted
