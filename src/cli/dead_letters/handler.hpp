// Applies a rules table to a dead-letter queue, and reports on standard output. Main thread only.
#pragma once

#include <string_view>

#include "cli/dead_letters/letter_queue.hpp"
#include "dlq/rules_table.hpp"

namespace quoin::cli {

/// Writes one line of the report, after the date and time.
void report_on_dead_letters(std::string_view text);

/// Runs until the table's WAIT is over, a signal comes, the queue manager ends or a call fails.
/// Only the last gives false.
bool handle_dead_letters(const LetterQueue& queue, const dlq::RulesTable& table);

}  // namespace quoin::cli
