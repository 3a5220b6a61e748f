#include "base/text_decoder.hpp"

#include <utility>

namespace quoin {
namespace {

constexpr char32_t replacement = 0xFFFD;

}  // namespace

void append_utf8(std::string& text, char32_t point) {
    if (point < 0x80) {
        text += static_cast<char>(point);
        return;
    }
    const int trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    text += static_cast<char>((0xFF80U >> trailing) | (point >> (6 * trailing)));
    for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        text += static_cast<char>(0x80U | ((point >> shift) & 0x3FU));
    }
}

std::string TextDecoder::decode(std::string_view bytes) {
    held_ += bytes;
    if (encoding_ == Encoding::unknown && held_.size() >= 2) {
        detect_encoding();
    }
    if (encoding_ == Encoding::bytes) {
        return std::exchange(held_, {});
    }
    std::string text;
    std::size_t used = 0;
    for (; used + 2 <= held_.size(); used += 2) {
        const char32_t first = static_cast<unsigned char>(held_[used]);
        const char32_t second = static_cast<unsigned char>(held_[used + 1]);
        append_unit(text, encoding_ == Encoding::utf16_big ? (first << 8U) | second
                                                           : (second << 8U) | first);
    }
    held_.erase(0, used);
    return text;
}

std::string TextDecoder::finish() {
    std::string text = std::exchange(held_, {});
    if (encoding_ != Encoding::unknown &&
        (std::exchange(high_surrogate_, 0) != 0 || !text.empty())) {
        text.clear();
        append_utf8(text, replacement);
    }
    return text;
}

void TextDecoder::detect_encoding() {
    if (held_.starts_with("\xFF\xFE") || held_[1] == '\0') {
        encoding_ = Encoding::utf16_little;
    } else if (held_.starts_with("\xFE\xFF") || held_[0] == '\0') {
        encoding_ = Encoding::utf16_big;
    } else {
        encoding_ = Encoding::bytes;
    }
}

void TextDecoder::append_unit(std::string& text, char32_t unit) {
    const bool is_high = unit >= 0xD800 && unit < 0xDC00;
    const bool is_low = unit >= 0xDC00 && unit < 0xE000;
    if (const char32_t high = std::exchange(high_surrogate_, 0); high != 0) {
        if (is_low) {
            append_utf8(text, 0x10000 + ((high - 0xD800) << 10U) + (unit - 0xDC00));
            return;
        }
        append_utf8(text, replacement);
    }
    if (is_high) {
        high_surrogate_ = unit;
    } else {
        append_utf8(text, is_low ? replacement : unit);
    }
}

}  // namespace quoin
