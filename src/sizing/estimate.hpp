// Turns a plan into cores, and keeps the working.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "sizing/catalog.hpp"
#include "sizing/interpolation.hpp"
#include "sizing/plan.hpp"

namespace quoin::sizing {

/// One term of a flow's cost.
struct Part {
    /// Negative for what is taken out.
    double factor = 1;
    /// Empty for a number that was given.
    std::string pattern;
    /// For a pattern, the place in `Estimate::sources`.
    std::size_t source = 0;
    /// As measured, for a pattern. A size that the plan left open has been chosen.
    MessageKind message;
    /// Whether that size was chosen among several.
    bool is_size_assumed = false;
    Cost cost;
};

struct FlowEstimate {
    Demand demand;
    std::vector<Part> parts;
    /// The sum of the parts, and that on the target's processor.
    double measured_cpu_ms = 0;
    double cpu_ms = 0;
    double cpus = 0;
};

struct Estimate {
    [[nodiscard]] double load_percent_on(double core_count) const {
        return 100 * cpus / core_count;
    }
    /// The rate at which so many cores reach the limit, with the flows in the same proportions.
    [[nodiscard]] double most_rate_on(double core_count) const {
        return rate * target.max_load_percent / load_percent_on(core_count);
    }

    Target target;
    std::vector<Source> sources;
    std::vector<FlowEstimate> flows;
    /// Of all the flows at their peaks together, in messages a second.
    double rate = 0;
    double cpus = 0;
    /// A whole number.
    double cores = 0;
    double load_percent = 0;
    std::optional<double> pvu;
    std::vector<std::string> warnings;
};

/// The fewest that keep the load at or under the limit.
double cores_for(double cpus, double max_load_percent);

/// An error starts with the place of the mention that is at fault.
Result<Estimate> estimate(const Plan& plan, const Catalog& catalog);

}  // namespace quoin::sizing
