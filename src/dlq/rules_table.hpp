// The rules table of the dead-letter handler, as docs/dead-letters.md describes it. For any thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dlq/entries.hpp"
#include "dlq/rule.hpp"

namespace quoin::dlq {

inline constexpr std::size_t longest_table = std::size_t{1024} * 1024;

struct RulesTable {
    // Blank for the defaults.
    std::string queue;
    std::string queue_manager;
    std::chrono::seconds retry_interval{60};
    /// How long to stay when there is nothing to do. Unset, it is for ever.
    std::optional<std::chrono::seconds> wait;
    /// One at least.
    std::vector<Rule> rules;

    friend bool operator==(const RulesTable&, const RulesTable&) = default;
};

/// Gives every fault that there is, in order of place.
tl::expected<RulesTable, std::vector<Fault>> read_rules_table(std::string_view bytes);

}  // namespace quoin::dlq
