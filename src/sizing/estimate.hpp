// Turns a plan into cores, and keeps the working.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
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
    /// Whether something other than the processor limited the rate in `cost`.
    bool is_held_back = false;
    Cost cost;
};

struct FlowEstimate {
    /// The peak as a share of the lowest rate that was held back. 0 if none was.
    [[nodiscard]] double held_back_share() const;

    /// With the size and content that its patterns settled, if the plan left them open.
    Demand demand;
    /// Whether that size was chosen among several.
    bool is_size_assumed = false;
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

    /// As for one flow. The persistent ones share a disk.
    [[nodiscard]] double held_back_share() const;
    /// The places in `sources` of those that gave a cost.
    [[nodiscard]] std::set<std::size_t> used_sources() const;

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
