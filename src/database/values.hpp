// Parts of a message as text that a column of any database takes. For any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace quoin::database {

std::string hex(std::span<const unsigned char> bytes);

/// 32 hexadecimal digits. Tables hold them as keys, so the function can never change.
std::string digest_of(std::string_view bytes);

/// A padded field, which its sender may have set to any bytes.
std::string printable(std::span<const char> field);

}  // namespace quoin::database
