// The fields of the MQMD, as a flow's file reads and writes them: by name, and as text.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::flow {

using DescriptorField = message::MqmdField;

/// In any letter case.
Result<const DescriptorField*> find_descriptor_field(std::string_view name);

/// A number in decimal, a text without its padding, or bytes in hexadecimal.
std::string field_text(const DescriptorField& field, const MQMD& descriptor);

/// Takes what `field_text` gives. Bytes may also be given as a text that fits.
Result<void> set_field(const DescriptorField& field, MQMD& descriptor, std::string_view text);

}  // namespace quoin::flow
