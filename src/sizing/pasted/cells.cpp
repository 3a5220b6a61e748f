#include "sizing/pasted/cells.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "sizing/words.hpp"

namespace quoin::sizing::pasted {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::string without_outer_blanks(const std::string& text) {
    return std::string{absl::StripAsciiWhitespace(text)};
}

/// Whether a blank between these two would stand where a mark of thousands does.
bool is_between_groups(std::string_view before, std::string_view after) {
    before = before.substr(before.size() - std::min<std::size_t>(before.size(), 4));
    after = after.substr(0, 4);
    const std::size_t other = before.find_last_not_of(decimal_digits);
    return other != std::string_view::npos && other + 1 < before.size() && before[other] != '.' &&
           before[other] != ',' &&
           std::min(after.find_first_not_of(decimal_digits), after.size()) == 3;
}

/// A space that does not break keeps a number in one piece even where blanks separate the cells.
std::string with_plain_blanks(std::string_view text) {
    const std::string uniform =
        absl::StrReplaceAll(std::string{text}, {{"\f", "\n"}, {"\u202F", "\u00A0"}});
    std::string plain;
    for (std::string_view rest = uniform; !rest.empty();) {
        // Windows saves it as one byte, which in UTF-8 never follows an ASCII one.
        const bool is_single = rest[0] == '\xA0' && (plain.empty() || (plain.back() & 0x80) == 0);
        if (is_single || rest.starts_with("\u00A0")) {
            rest.remove_prefix(is_single ? 1 : 2);
            plain += is_between_groups(plain, rest) ? '\'' : ' ';
        } else {
            plain += rest[0];
            rest.remove_prefix(1);
        }
    }
    return plainly_typed(plain);
}

class Splitter {
public:
    Splitter(std::string_view text, char separator)
        : rest_(text),
          ends_(separator == ' ' ? " \t\n" : std::string{separator, '\n'}),
          padding_(separator == '\t' ? " " : " \t") {}

    std::vector<Row> rows() {
        std::vector<Row> rows;
        while (!rest_.empty()) {
            Row& row = rows.emplace_back(Row{.line = line_});
            bool has_text = false;
            for (char end = 0; end != '\n';) {
                const std::size_t padding =
                    std::min(rest_.find_first_not_of(padding_), rest_.size());
                rest_.remove_prefix(padding);
                // A title may have commas and blanks of its own.
                const bool is_apart =
                    end == ',' ? row.cells.back().empty() : end != ' ' || padding >= 2;
                auto cell = take_quoted();
                row.cells.push_back(without_outer_blanks(cell ? *cell : take_bare()));
                row.is_spread |= has_text && is_apart && !row.cells.back().empty();
                has_text |= !row.cells.back().empty();
                end = rest_.empty() ? '\n' : rest_.front();
                rest_.remove_prefix(rest_.empty() ? 0 : 1);
            }
            ++line_;
        }
        return rows;
    }

private:
    std::string take_bare() {
        const std::string_view cell = rest_.substr(0, rest_.find_first_of(ends_));
        rest_.remove_prefix(cell.size());
        return std::string{cell};
    }

    /// Nothing unless the quotes hold the whole cell: a stray one is an ordinary character.
    std::optional<std::string> take_quoted() {
        if (!rest_.starts_with('"')) {
            return std::nullopt;
        }
        std::size_t close = rest_.find('"', 1);
        while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
            close = rest_.find('"', close + 2);
        }
        if (close == std::string_view::npos) {
            return std::nullopt;
        }
        std::size_t end = close + 1;
        while (end < rest_.size() && ends_.find(rest_[end]) == std::string::npos) {
            if (rest_[end++] != ' ') {
                return std::nullopt;
            }
        }
        const std::string cell{rest_.substr(1, close - 1)};
        line_ += static_cast<int>(std::ranges::count(cell, '\n'));
        rest_.remove_prefix(end);
        return absl::StrReplaceAll(cell, {{"\"\"", "\""}, {"\n", " "}});
    }

    std::string_view rest_;
    std::string ends_;
    std::string_view padding_;
    int line_ = 1;
};

/// Puts together what blanks have parted: a number and its unit, and a row that came with one
/// cell on each line, as from some web pages.
std::vector<Row> rejoined(const std::vector<Row>& rows) {
    std::vector<Row> joined;
    for (const Row& row : rows) {
        std::vector<std::string> cells;
        for (const std::string& cell : row.cells) {
            const bool is_unit = !size_unit(cell).empty() || cell == "%" || cell == "ms";
            if (is_unit && !cells.empty() && Numeral::read(cells.back()).is_number()) {
                cells.back() += cell;
            } else if (!cell.empty()) {
                cells.push_back(cell);
            }
        }
        const bool is_open = !joined.empty() && !joined.back().cells.empty() &&
                             joined.back().cells.size() < 7 && size_in(joined.back().cells[0]);
        if (is_open && cells.size() == 1 && figure_in(cells[0]).is_number()) {
            joined.back().cells.push_back(cells[0]);
        } else if (!is_open || !cells.empty()) {
            joined.push_back({row.line, std::move(cells), row.is_spread});
        }
    }
    return joined;
}

Sheet split_at(std::string_view text, char separator) {
    std::vector<Row> rows = Splitter{text, separator}.rows();
    return {separator, text.find('"') != std::string_view::npos,
            separator == ' ' ? rejoined(rows) : std::move(rows)};
}

std::ptrdiff_t most_figures_in_a_row(const Sheet& sheet) {
    std::ptrdiff_t most = 0;
    for (const Row& row : sheet.rows) {
        most = std::max(most, std::ranges::count_if(row.cells, [](const std::string& cell) {
                            return figure_in(cell).is_number() || size_in(cell);
                        }));
    }
    return most;
}

/// The number at the start of a cell, and the word after it in lower case.
std::pair<Numeral, std::string> number_and_unit(std::string_view cell) {
    const std::size_t end = cell.find_last_of(decimal_digits) + 1;
    return {Numeral::read(cell.substr(0, end)),
            absl::AsciiStrToLower(without_outer_blanks(std::string{cell.substr(end)}))};
}

}  // namespace

std::string Row::text() const {
    std::string text;
    for (const std::string& cell : cells) {
        text += text.empty() || cell.empty() ? cell : ' ' + cell;
    }
    return text;
}

Sheet split_into_cells(std::string_view utf8) {
    const std::string text = with_plain_blanks(utf8);
    // These three never occur within a number, as commas and blanks do.
    for (const char separator : {'\t', ';', '|'}) {
        if (text.find(separator) == std::string::npos) {
            continue;
        }
        if (Sheet sheet = split_at(text, separator); most_figures_in_a_row(sheet) >= 2) {
            return sheet;
        }
    }
    Sheet by_commas = split_at(text, ',');
    Sheet by_blanks = split_at(text, ' ');
    return most_figures_in_a_row(by_commas) > most_figures_in_a_row(by_blanks)
               ? std::move(by_commas)
               : std::move(by_blanks);
}

Numeral figure_in(std::string_view cell) {
    const auto [number, unit] = number_and_unit(cell);
    return has_any({unit}, {"", "%", "ms", "/s", "msg/s", "msgs/s", "*"}) ? number : Numeral{};
}

std::string_view size_unit(std::string_view word) {
    const Words lower{absl::AsciiStrToLower(std::string{word})};
    if (has_any(lower, {"b", "byte", "bytes"})) {
        return "b";
    }
    if (has_any(lower, {"k", "kb", "kib", "kbytes", "kilobytes"})) {
        return "kb";
    }
    return has_any(lower, {"m", "mb", "mib", "mbytes", "megabytes"}) ? "mb" : "";
}

std::optional<WrittenSize> size_in(std::string_view cell) {
    const auto [number, unit] = number_and_unit(cell);
    if (!number.is_number() || size_unit(unit).empty()) {
        return std::nullopt;
    }
    return WrittenSize{number, size_unit(unit)};
}

bool is_vacant(std::string_view cell) {
    return cell.find_first_not_of("-:=") == std::string_view::npos ||
           has_any({absl::AsciiStrToLower(std::string{cell})}, {"n/a", "na", "n.a.", "#n/a"});
}

}  // namespace quoin::sizing::pasted
