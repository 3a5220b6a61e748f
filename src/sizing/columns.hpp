// Lays text out in columns, for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quoin::sizing {

using TextRows = std::vector<std::vector<std::string>>;

/// `alignments` has `<` or `>` for each column. A row may lack its last cells. Control
/// characters are escaped.
std::vector<std::string> lines_in_columns(TextRows rows, std::string_view alignments);

/// Those lines as one text.
std::string in_columns(const TextRows& rows, std::string_view alignments);

}  // namespace quoin::sizing
