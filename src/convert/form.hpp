// How text and numbers are written in some data: the two things that a conversion changes.
#pragma once

#include <cstdint>

#include <cmqc.h>

namespace quoin::convert {

struct Form {
    std::int32_t ccsid = 0;
    std::int32_t encoding = 0;

    [[nodiscard]] bool is_big_endian() const {
        return (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_NORMAL;
    }

    [[nodiscard]] bool has_byte_order() const {
        return is_big_endian() || (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_REVERSED;
    }

    /// The CCSIDs of UTF-16 whose byte order is that of the integers.
    [[nodiscard]] bool is_utf16() const {
        return ccsid == 1200 || ccsid == 13488 || ccsid == 17584;
    }

    [[nodiscard]] bool writes_text_like(const Form& other) const {
        return ccsid == other.ccsid && (!is_utf16() || is_big_endian() == other.is_big_endian());
    }

    friend bool operator==(const Form&, const Form&) = default;
};

}  // namespace quoin::convert
