// The chain of MQ headers, such as an MQRFH2 or MQDLH, that may lie in front of a message's own
// data. The descriptor describes the first, and each header describes what follows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "message/descriptor.hpp"

namespace quoin::message {

/// How some data is to be read.
struct Representation {
    Format format;
    std::int32_t ccsid = 0;
    std::int32_t encoding = 0;

    static Representation of(const Descriptor& descriptor) {
        return {descriptor.format, descriptor.ccsid, descriptor.encoding};
    }

    static Representation of(const MQMD& descriptor) {
        return {Format{{descriptor.Format, sizeof descriptor.Format}}, descriptor.CodedCharSetId,
                descriptor.Encoding};
    }

    void apply_to(MQMD& descriptor) const {
        pad_into(descriptor.Format, format.view());
        descriptor.CodedCharSetId = ccsid;
        descriptor.Encoding = encoding;
    }

    void apply_to(Descriptor& descriptor) const {
        descriptor.format = format;
        descriptor.ccsid = ccsid;
        descriptor.encoding = encoding;
    }

    friend bool operator==(const Representation&, const Representation&) = default;
};

struct Header {
    std::size_t size = 0;
    /// Where its Encoding, CodedCharSetId and Format lie, which describe `next`.
    std::size_t next_offset = 0;
    Representation next;
};

bool is_header(const Format& format);

/// The header with which `data` begins, or nothing if its format is not that of a header.
Result<std::optional<Header>> read_header(const Representation& own, ByteView data);

/// What follows the last header.
struct Payload {
    std::size_t offset = 0;
    Representation representation;
};

/// A header that runs past the end of the data is an error.
Result<Payload> find_payload(const Representation& first, ByteView data);

constexpr bool is_big_endian(std::int32_t encoding) {
    return (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_NORMAL;
}

/// The CCSIDs of UTF-16 whose byte order is that of the integers.
constexpr bool is_utf16(std::int32_t ccsid) {
    return ccsid == 1200 || ccsid == 13488 || ccsid == 17584;
}

std::uint32_t integer_at(ByteView header, std::size_t offset, std::int32_t encoding);
void set_integer_at(MutableByteView header, std::size_t offset, std::int32_t encoding,
                    std::int32_t value);

/// A name in a header, in ASCII even if the header is in EBCDIC.
std::string header_text(ByteView header, std::size_t offset, std::size_t size);

/// Makes a header, whose own encoding is `encoding`, say that `next` follows it.
void describe_next(MutableByteView header, std::size_t next_offset, std::int32_t encoding,
                   const Representation& next);

}  // namespace quoin::message
