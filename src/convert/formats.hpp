// The formats that can be converted, and where the text and the numbers lie in each.
#pragma once

#include "convert/rewriter.hpp"
#include "message/descriptor.hpp"

namespace quoin::convert {

/// Whether data of this format is text and nothing else.
bool is_text(const message::Format& format);

/// Rewrites one header, or the data behind the last. A format that is not known is a failure.
void rewrite(const message::Format& format, Rewriter& rewriter);

}  // namespace quoin::convert
