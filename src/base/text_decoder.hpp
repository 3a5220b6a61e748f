// Turns a text file's bytes, arriving in any pieces, into UTF-8. One thread at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace quoin {

void append_utf8(std::string& text, char32_t point);

/// UTF-16 is known by its byte order mark, or by a NUL in the first two bytes. Anything else passes
/// unchanged. A mark comes out as U+FEFF, and broken UTF-16 as U+FFFD.
class TextDecoder {
public:
    /// The text that these bytes complete.
    std::string decode(std::string_view bytes);

    /// What was still held back at the end of the input.
    std::string finish();

private:
    enum class Encoding : std::uint8_t { unknown, bytes, utf16_little, utf16_big };

    void detect_encoding();
    void append_unit(std::string& text, char32_t unit);

    Encoding encoding_ = Encoding::unknown;
    std::string held_;
    /// The first half of a surrogate pair, or 0.
    char32_t high_surrogate_ = 0;
};

}  // namespace quoin
