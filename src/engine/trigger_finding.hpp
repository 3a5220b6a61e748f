// One of the conditions for triggering a queue, as it stands now. A plain value.
#pragma once

#include <string>
#include <string_view>

namespace quoin::engine {

struct TriggerFinding {
    std::string_view condition;
    bool holds;
    /// If it does not hold: what is so instead, and what would change that.
    std::string advice;
};

}  // namespace quoin::engine
