#include "sizing/columns.hpp"

#include <algorithm>

#include "base/escaping.hpp"
#include "base/letters.hpp"

namespace quoin::sizing {

std::vector<std::string> lines_in_columns(TextRows rows, std::string_view alignments) {
    std::vector<std::size_t> widths(alignments.size());
    for (auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = escaped(row[column], Layout::one_line);
            widths.at(column) = std::max(widths.at(column), count_characters(row[column]));
        }
    }
    std::vector<std::string> lines;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - count_characters(row[column]), ' ');
            line += alignments[column] == '<' ? row[column] + padding : padding + row[column];
            line += "  ";
        }
        lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return lines;
}

std::string in_columns(const TextRows& rows, std::string_view alignments) {
    std::string text;
    for (const std::string& line : lines_in_columns(rows, alignments)) {
        text += line + '\n';
    }
    return text;
}

}  // namespace quoin::sizing
