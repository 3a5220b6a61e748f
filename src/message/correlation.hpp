// A JMSCorrelationID in text travels twice: whole in a property, and its start in the CorrelId.
// Where the two agree, the index of CorrelIds can find a message by its text.
#pragma once

#include <string_view>

#include "message/descriptor.hpp"

namespace quoin::message {

/// A JMSCorrelationID that starts so spells the bytes of a CorrelId, and is no text.
inline constexpr std::string_view identifier_prefix = "ID:";

/// The CorrelId that a JMS sender gives with this text.
inline CorrelationId correlation_id_for_text(std::string_view text) {
    return CorrelationId::from(bytes_of(text));
}

/// Whether the message has no such text, or has the CorrelId that goes with it. A program that sets
/// only the property breaks that, and so does a subscription's SubCorrelId.
bool has_regular_correlation(const Descriptor& descriptor, ByteView data);

}  // namespace quoin::message
