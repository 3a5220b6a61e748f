// Writes test data by hand, so that nothing that is expected comes from the code under test.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "convert/conversion.hpp"

namespace quoin {

inline void PrintTo(Reason reason, std::ostream* output) {
    *output << name_of(reason);
}

}  // namespace quoin

namespace quoin::convert {

using namespace std::string_literals;

inline constexpr Form utf8{1208, MQENC_REVERSED};
inline constexpr Form latin{819, MQENC_REVERSED};
inline constexpr Form java{1208, MQENC_NORMAL};
inline constexpr Form mainframe{500, MQENC_S390};
inline constexpr Form utf16_big{1200, MQENC_NORMAL};
inline constexpr Form utf16_little{1200, MQENC_REVERSED};

struct Got {
    std::string data;
    Form form;
    Reason warning;
};

inline Got converted(std::string_view format, const Form& from, std::string_view data,
                     const Form& to, std::size_t limit = 1U << 30U) {
    const Converted result = convert_message({message::Format{format}, from.ccsid, from.encoding},
                                             SharedBytes::copy_of(bytes_of(data)), to, limit);
    return {std::string{text_of(result.data.view())},
            {result.representation.ccsid, result.representation.encoding},
            result.warning};
}

inline void expect_converts(std::string_view format, const Form& from, const std::string& data,
                            const Form& to, const std::string& expected) {
    const Got got = converted(format, from, data, to);
    EXPECT_EQ(got.warning, Reason::none);
    EXPECT_EQ(got.data, expected);
    EXPECT_EQ(got.form, to);
}

/// The warning of a conversion that must leave the data and its description alone.
inline Reason refusal(std::string_view format, const Form& from, const std::string& data,
                      const Form& to, std::size_t limit = 1U << 30U) {
    const Got got = converted(format, from, data, to, limit);
    EXPECT_EQ(got.data, data);
    EXPECT_EQ(got.form, from);
    return got.warning;
}

/// Writes fields in one form. For EBCDIC it knows capitals, digits and the blank.
struct Writer {
    Form form;

    [[nodiscard]] std::string number(std::int64_t value, std::size_t size = 4) const {
        std::string bytes{reinterpret_cast<const char*>(&value), size};
        if (form.is_big_endian()) {
            std::ranges::reverse(bytes);
        }
        return bytes;
    }

    [[nodiscard]] std::string numbers(std::initializer_list<std::int64_t> values) const {
        std::string bytes;
        for (const std::int64_t value : values) {
            bytes += number(value);
        }
        return bytes;
    }

    [[nodiscard]] std::string text(std::string letters, std::size_t width = 0) const {
        letters.resize(std::max(width, letters.size()), ' ');
        if (form.ccsid == mainframe.ccsid) {
            std::ranges::transform(letters, letters.begin(), to_ebcdic);
        }
        return letters;
    }

    /// The fields with which most headers begin.
    [[nodiscard]] std::string header(const char* tag, std::int64_t length, const Form& next,
                                     const char* format) const {
        return text(tag) + numbers({2, length, next.encoding, next.ccsid}) + text(format) +
               number(0);
    }

    static char to_ebcdic(char letter) {
        const int code = letter == ' '   ? 0x40
                         : letter <= '9' ? 0xF0 + letter - '0'
                         : letter <= 'I' ? 0xC1 + letter - 'A'
                         : letter <= 'R' ? 0xD1 + letter - 'J'
                                         : 0xE2 + letter - 'S';
        return static_cast<char>(code);
    }
};

}  // namespace quoin::convert
