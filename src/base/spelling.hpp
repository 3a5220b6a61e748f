// Finds the word that somebody meant to type. Letter case counts. For any thread.
#pragma once

#include <span>
#include <string_view>

namespace quoin {

/// The candidate that `word` is likely to be a slip for. Else empty.
std::string_view likely_meant(std::string_view word, std::span<const std::string_view> candidates);

/// The candidate most like `word`, however unlike. Empty only without a word or a candidate.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace quoin
