// An estimate's working, line by line, as both the table and the page show it.
#pragma once

#include <string>
#include <vector>

#include "sizing/estimate.hpp"

namespace quoin::sizing {

struct WorkingLine {
    std::string label;
    std::string value;
    /// Where the value came from.
    std::string working;
};

struct WorkingSection {
    std::string title;
    std::vector<WorkingLine> lines;
};

/// A section for each flow, and then the total.
std::vector<WorkingSection> working_of(const Estimate& estimate);

/// A line for each report and table that gave a cost.
std::vector<std::string> sources_of(const Estimate& estimate);

/// The answer in one sentence.
std::string verdict_of(const Estimate& estimate);

/// `1 core` or `2 cores`.
std::string cores_text(double cores);

}  // namespace quoin::sizing
