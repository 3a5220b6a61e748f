// Converts a message's data, header by header, as docs/conversion.md describes. It keeps no state,
// so any thread may call it.
#pragma once

#include <cstddef>

#include "base/bytes.hpp"
#include "convert/form.hpp"
#include "message/headers.hpp"

namespace quoin::convert {

struct Converted {
    /// Of the first part of the data, for the descriptor.
    message::Representation representation;
    SharedBytes data;
    /// Why some part, and all that follows it, is as it was.
    Reason warning = Reason::none;
};

/// False if every part is in the target form already. It reads only the headers.
bool is_needed(const message::Representation& first, ByteView data, const Form& target);

/// Data that needs no conversion is not copied. If the result would be longer than `limit`, nothing
/// is converted.
Converted convert_message(const message::Representation& first, const SharedBytes& data,
                          const Form& target, std::size_t limit);

}  // namespace quoin::convert
