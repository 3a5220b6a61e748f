// A value with its tag, as definition.hpp describes it.
#pragma once

#include "base/codec.hpp"
#include "objects/value.hpp"

namespace quoin::objects {

void encode_value(Encoder& output, const Value& value);

/// Reads what follows the tag. Rejects an unknown one.
Value decode_value(Decoder& input, std::uint8_t tag);

}  // namespace quoin::objects
