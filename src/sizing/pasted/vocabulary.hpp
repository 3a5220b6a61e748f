// What the words of a vendor's headings mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sizing/words.hpp"

namespace quoin::sizing::pasted {

enum class Quantity : std::uint8_t { rate, busy, cost };

bool is_heading_word(const std::string& word);

/// The words that headings do not have.
Words other_words(Words words);

bool is_size_word(const std::string& word);

/// Microseconds or nanoseconds.
bool is_fine_time(const std::string& word);

/// For each mention of a half, whether it is the persistent one.
std::vector<bool> halves_in(const Words& words);

std::optional<Quantity> quantity_in(const Words& words);

/// A unit that is not milliseconds a message, messages a second, or a size's. Empty if none is.
std::string foreign_unit_in(const Words& words);

/// As in `Size (kB)`, `Size in kB`, and a row of units. Empty if there is none.
std::string_view size_unit_in(const Words& words);

}  // namespace quoin::sizing::pasted
