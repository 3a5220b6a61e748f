// What a pattern costs at a size that may not have been measured.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "sizing/report.hpp"

namespace quoin::sizing {

struct Cost {
    double cpu_ms = 0;
    /// As in a Measurement.
    double rate = 0;
    double busy_percent = 0;
    /// How `cpu_ms` came from the rows.
    std::string working;
    /// Whether the figures are no row's own.
    bool is_derived = false;
    bool is_outside_range = false;
    /// How many CPUs were kept busy at that rate, and by how many instances if that is known.
    double busy_cpus = 0;
    int instances = 0;
};

/// Between two rows, the cost and the time of a message lie on a straight line. Below the rows, the
/// first one holds. Above them, the line through the last two goes on, but never downwards; after
/// an only row, the cost grows in proportion. The rows are in the order of their sizes.
Cost cost_at(std::size_t size, std::span<const Measurement> rows);

}  // namespace quoin::sizing
