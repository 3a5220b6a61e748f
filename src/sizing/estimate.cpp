#include "sizing/estimate.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "sizing/numbers.hpp"
#include "sizing/patterns.hpp"
#include "sizing/sum.hpp"
#include "sizing/warnings.hpp"

namespace quoin::sizing {
namespace {

constexpr std::size_t usual_message_size = 2048;

tl::unexpected<Error> fail_about(const Mention& mention, const std::string& cause) {
    return fail(fmt::format("{}: {}", mention.place, cause));
}

class FlowEstimator {
public:
    FlowEstimator(const Demand& demand, const Target& target, const Catalog& catalog)
        : flow_{.demand = demand}, target_(target), catalog_(catalog) {}

    Result<FlowEstimate> estimate() {
        return add_patterns()
            .and_then([&] { return add_sum(); })
            .and_then([&] { return add_up(); })
            .map([&] { return std::move(flow_); });
    }

private:
    [[nodiscard]] Result<Part> part_for(const std::string& name, double factor) const {
        MessageKind message = flow_.demand.message;
        return catalog_.find(name, message, target_.system).map([&](const Series& series) {
            const bool has_choice = series.rows.size() > 1;
            const bool is_size_assumed = !message.size && has_choice;
            message.content = series.rows.front().content;
            message.size =
                message.size.value_or(has_choice ? usual_message_size : series.rows.front().size);
            return Part{.factor = factor,
                        .pattern = series.pattern,
                        .source = series.source,
                        .message = message,
                        .is_size_assumed = is_size_assumed,
                        .cost = cost_at(*message.size, series.rows)};
        });
    }

    /// `soap,routing` is two patterns, though a table's title may have a comma too.
    [[nodiscard]] std::vector<Mention> listed_patterns() const {
        std::vector<Mention> names;
        for (const Mention& list : flow_.demand.patterns) {
            const std::vector<std::string> items = absl::StrSplit(list.text, ',');
            const auto is_known = [&](const std::string& item) { return catalog_.has(item); };
            if (catalog_.has(list.text) || std::ranges::none_of(items, is_known)) {
                names.push_back(list);
                continue;
            }
            for (const std::string& item : items) {
                names.push_back({item, list.place});
            }
        }
        return names;
    }

    /// What Quoin's own patterns share is known, and taken out. A vendor's simply add up.
    Result<void> add_patterns() {
        std::vector<std::string> measured;
        for (const Mention& name : listed_patterns()) {
            auto part = part_for(name.text, 1);
            if (!part) {
                return fail_about(name, part.error().message);
            }
            if (catalog_.sources()[part->source].is_measured) {
                measured.push_back(part->pattern);
            } else {
                flow_.parts.push_back(std::move(*part));
            }
        }
        for (const Term& term : compose(measured)) {
            auto part = part_for(term.pattern, term.factor);
            if (!part) {
                return fail_about(
                    flow_.demand.patterns.front(),
                    fmt::format("these patterns share the work of {}, which must be measured too "
                                "so that it can be taken out: {}",
                                cited(term.pattern), part.error().message));
            }
            flow_.parts.push_back(std::move(*part));
        }
        return {};
    }

    Result<void> add_sum() {
        const std::optional<Mention>& sum = flow_.demand.sum;
        if (!sum) {
            return {};
        }
        const auto summands =
            parse_sum(sum->text, [&](std::string_view name) { return catalog_.has(name); });
        if (!summands) {
            return fail_about(*sum, summands.error().message);
        }
        for (const auto& [factor, pattern, cpu_ms] : *summands) {
            auto part = pattern.empty() ? Part{.factor = factor, .cost = {.cpu_ms = cpu_ms}}
                                        : part_for(pattern, factor);
            if (!part) {
                return fail_about(*sum, part.error().message);
            }
            flow_.parts.push_back(std::move(*part));
        }
        return {};
    }

    Result<void> add_up() {
        double added = 0;
        double taken_out = 0;
        for (const Part& part : flow_.parts) {
            (part.factor < 0 ? taken_out : added) += std::abs(part.factor) * part.cost.cpu_ms;
        }
        // A difference keeps the rounding errors of its terms, however small it is itself.
        const double scale = std::pow(10, 13 - std::ceil(std::log10(std::max(added, 1e-9))));
        const double total = tidied(std::round((added - taken_out) * scale) / scale);
        if (total <= 0) {
            const Demand& demand = flow_.demand;
            return fail_about(demand.sum ? *demand.sum : demand.patterns.front(),
                              fmt::format("the cost comes to {} CPU ms, and must be more than 0",
                                          figure(total + 0.0)));
        }
        flow_.measured_cpu_ms = total;
        flow_.cpu_ms = total / target_.cpu_factor;
        flow_.cpus = flow_.demand.peak.per_second() * flow_.cpu_ms / 1000;
        return {};
    }

    FlowEstimate flow_;
    const Target& target_;
    const Catalog& catalog_;
};

}  // namespace

double cores_for(double cpus, double max_load_percent) {
    // In binary, 2.1 / 0.7 is a little more than 3.
    return std::max(1.0, std::ceil(tidied(100 * cpus / max_load_percent)));
}

Result<Estimate> estimate(const Plan& plan, const Catalog& catalog) {
    Estimate result{.target = plan.target, .sources = catalog.sources()};
    for (const Demand& demand : plan.flows) {
        auto flow = FlowEstimator{demand, plan.target, catalog}.estimate();
        if (!flow) {
            return failure_of(flow);
        }
        result.rate += demand.peak.per_second();
        result.cpus += flow->cpus;
        result.flows.push_back(std::move(*flow));
    }
    result.cores = cores_for(result.cpus, plan.target.max_load_percent);
    if (result.cores > 1e9) {
        return fail(
            "the load needs more than 10^9 cores: check the units of the peak and the cost");
    }
    result.load_percent = result.load_percent_on(result.cores);
    if (plan.target.pvu_per_core) {
        result.pvu = result.cores * *plan.target.pvu_per_core;
    }
    result.warnings = warnings_about(result);
    return result;
}

}  // namespace quoin::sizing
