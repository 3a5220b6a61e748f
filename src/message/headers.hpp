// The chain of MQ headers, such as an MQRFH2 or MQDLH, that may lie in front of a message's own
// data. The descriptor describes the first, and each header describes what follows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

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

/// The header with which `data` begins, or nothing if its format is not that of a header.
Result<std::optional<Header>> read_header(const Representation& own, ByteView data);

/// What follows the last header.
struct Payload {
    std::size_t offset = 0;
    Representation representation;
};

/// A header that runs past the end of the data is an error.
Result<Payload> find_payload(const Representation& first, ByteView data);

}  // namespace quoin::message
