// How text and numbers are written in some data: the two things that a conversion changes.
#pragma once

#include <cstdint>

#include "message/headers.hpp"

namespace quoin::convert {

struct Form {
    std::int32_t ccsid = 0;
    std::int32_t encoding = 0;

    [[nodiscard]] bool is_big_endian() const { return message::is_big_endian(encoding); }

    [[nodiscard]] bool has_byte_order() const {
        return is_big_endian() || (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_REVERSED;
    }

    [[nodiscard]] bool is_utf16() const { return message::is_utf16(ccsid); }

    [[nodiscard]] bool writes_text_like(const Form& other) const {
        return ccsid == other.ccsid && (!is_utf16() || is_big_endian() == other.is_big_endian());
    }

    friend bool operator==(const Form&, const Form&) = default;
};

}  // namespace quoin::convert
