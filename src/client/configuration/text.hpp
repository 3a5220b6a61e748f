// Text as people write it in variables and files. For any thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/letters.hpp"
#include "base/result.hpp"

namespace quoin::client {

inline constexpr std::size_t longest_configuration_file = std::size_t{4} * 1024 * 1024;

/// Whether they differ at most in letter case.
bool is_same_word(std::string_view left, std::string_view right);

/// Digits alone, for a number up to `most`.
std::optional<std::uint32_t> whole_number(std::string_view text, std::uint32_t most);

/// In quotes, for an explanation: cut short, and with no control character.
std::string excerpt(std::string_view text);

/// An error that starts with its line, to follow the name of a file.
tl::unexpected<Error> fail_at(std::size_t line, const std::string& cause);

/// As UTF-8, without any byte order mark.
std::string decoded(std::string_view bytes);

/// The error does not name the file.
Result<std::string> read_configuration_file(const std::filesystem::path& path);

}  // namespace quoin::client
