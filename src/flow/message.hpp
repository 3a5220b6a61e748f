// A message as the steps of a flow see it: taken apart into descriptor, properties and body.
#pragma once

#include <string>

#include "flow/body.hpp"
#include "message/headers.hpp"
#include "message/properties.hpp"
#include "quoin/messaging.hpp"

namespace quoin::flow {

struct Message {
    /// Takes a message that was got unconverted, with its properties in an MQRFH2. If its headers
    /// are broken, they count as part of its body.
    static Message unpack(kit::Message whole);
    [[nodiscard]] kit::Message pack() const;

    /// For what a step has made, which is in UTF-8. A message of bytes stays one of bytes.
    void replace_body(Body other);

    /// Whether it is only the start of a message whose segments could not be joined.
    [[nodiscard]] bool is_fragment() const { return (descriptor.MsgFlags & MQMF_SEGMENT) != 0; }

    /// Whether its Format is MQSTR.
    [[nodiscard]] bool is_text() const;

    /// Its Format, CodedCharSetId and Encoding describe the body, whatever headers there are.
    MQMD descriptor = kit::text_descriptor();
    message::PropertySet properties;
    /// Any MQ headers that hold something other than properties, and how the first is written.
    std::string headers;
    message::Representation first_header;
    Body body;
};

}  // namespace quoin::flow
