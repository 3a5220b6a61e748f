// Reads lines from a terminal, with editing, history and completion. Main thread only.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quoin::cli {

/// Is given the line up to the cursor, and gives the words that could replace its last one. A word
/// that ends in `(` gets no blank after it.
using Completer = std::function<std::vector<std::string>(std::string_view typed)>;

/// Whether standard input and output are a terminal, and libedit could be loaded. It is loaded only
/// now, so that no other command needs it or waits for it.
bool can_edit_lines();

/// Without its line end, or nothing at the end of input. The history is kept in memory alone, since
/// a line may hold a password.
std::optional<std::string> edit_line(const Completer& completer);

}  // namespace quoin::cli
