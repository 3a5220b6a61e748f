// Names and headings, compared by their words alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quoin::sizing {

using Words = std::vector<std::string>;

/// In lower case. Punctuation only parts them, but `%` is a word.
Words words_of(std::string_view text);

bool has_any(const Words& words, std::initializer_list<std::string_view> wanted);

/// Whether all of `part` occurs in `whole`, in a row.
bool has_phrase(const Words& whole, const Words& part);

/// `Linux`, `AIX and Windows` and so on, for the systems or releases that the text names, if any.
std::string system_named_in(std::string_view text);

/// `Debian 12` and `linux` are the same.
bool is_same_system(std::string_view left, std::string_view right);

}  // namespace quoin::sizing
