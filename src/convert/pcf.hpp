// Programmable command format: an MQCFH, and the parameters that it counts.
#pragma once

#include "convert/rewriter.hpp"

namespace quoin::convert {

void rewrite_pcf(Rewriter& rewriter);

}  // namespace quoin::convert
