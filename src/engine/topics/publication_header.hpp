// The form in which a publication travels to another member of a cluster. docs/protocol.md
// describes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "message/descriptor.hpp"

namespace quoin::engine {

/// Orders the retained publications of one topic across a cluster. It is never less than the
/// microseconds since 1970 at which one was published.
using Edition = std::int64_t;

/// No clock comes near it, and there is room to count on from it.
inline constexpr Edition highest_edition = Edition{1} << 62;

struct PublicationHeader {
    static constexpr message::Format format{"QPUB"};
    static constexpr std::string_view queue_name = "SYSTEM.INTER.QMGR.PUBS";

    /// The numbers are sent.
    enum class Manner : std::uint8_t {
        plain = 0,
        /// It was put with MQPMO_RETAIN.
        to_retain = 1,
        /// It was retained before this member wanted it.
        belated = 2,
    };

    std::string topic;
    Manner manner = Manner::plain;
    Edition edition = 0;
    /// The publisher's.
    message::Format next;

    friend bool operator==(const PublicationHeader&, const PublicationHeader&) = default;
};

Bytes write_publication_header(const PublicationHeader& header);

/// A publication as it was put.
struct Forwarded {
    PublicationHeader header;
    message::Descriptor descriptor;
    SharedBytes body;
};

/// Refusals: `format_error`; `header_error`.
Outcome<Forwarded> read_forwarded(const message::Descriptor& descriptor, const SharedBytes& body);

}  // namespace quoin::engine
