// Makes bytes that others wrote safe for a terminal or a log. For any thread.
#pragma once

#include <string>
#include <string_view>

namespace quoin {

/// Whether the bytes are UTF-8 with no NUL.
bool is_text(std::string_view bytes);

enum class Layout : bool { keep_lines, one_line };

/// Writes as `\xNN` each byte that could command a terminal: control characters, those that reorder
/// text, and whatever is not UTF-8. Tabs and line ends stay if the layout says so.
std::string escaped(std::string_view bytes, Layout layout = Layout::keep_lines);

}  // namespace quoin
