#include "sizing/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "document/quantities.hpp"
#include "sizing/numbers.hpp"
#include "sizing/patterns.hpp"
#include "sizing/sum.hpp"
#include "sizing/warnings.hpp"

namespace quoin::sizing {
namespace {

constexpr std::size_t usual_message_size = 2048;
/// A vendor's machine that was less busy than this at its highest rate was waiting for something.
constexpr double least_busy_percent = 50;
/// Quoin may have measured a single instance, which cannot keep all the cores busy.
constexpr double least_busy_cpus = 0.5;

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
            .and_then([&] { return settle_content(); })
            .and_then([&] { return settle_size(); })
            .map([&] { find_costs(); })
            .and_then([&] { return add_up(); })
            .map([&] { return std::move(flow_); });
    }

private:
    [[nodiscard]] Result<Series> find(const std::string& name) const {
        return catalog_.find(name, flow_.demand.message, target_.system);
    }

    /// Its cost must wait until all the patterns have settled the size.
    void add_part(Series series, double factor) {
        flow_.parts.push_back(
            {.factor = factor, .pattern = series.pattern, .source = series.source});
        series_.push_back(std::move(series));
    }

    [[nodiscard]] tl::unexpected<Error> fail_about_flow(const std::string& cause) const {
        const Demand& demand = flow_.demand;
        return fail_about(demand.sum ? *demand.sum : demand.patterns.front(), cause);
    }

    /// `soap,routing` is two patterns, though a table's title may have a comma too.
    [[nodiscard]] std::vector<Mention> listed_patterns() const {
        std::vector<Mention> names;
        for (const Mention& list : flow_.demand.patterns) {
            const std::vector<std::string> items = absl::StrSplit(list.text, ',');
            const auto is_exact = [&](const std::string& item) { return catalog_.has(item); };
            const auto is_known = [&](const std::string& item) { return catalog_.knows(item); };
            if (is_exact(list.text) || std::ranges::none_of(items, is_known) ||
                (is_known(list.text) && std::ranges::none_of(items, is_exact))) {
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
            auto series = find(name.text);
            if (!series) {
                return fail_about(name, series.error().message);
            }
            if (catalog_.sources()[series->source].is_measured) {
                measured.push_back(series->pattern);
            } else {
                add_part(std::move(*series), 1);
            }
        }
        for (const Term& term : compose(measured)) {
            auto series = find(term.pattern);
            if (!series) {
                return fail_about(
                    flow_.demand.patterns.front(),
                    fmt::format("these patterns share the work of {}, which must be measured too "
                                "so that it can be taken out: {}",
                                cited(term.pattern), series.error().message));
            }
            composed_.push_back(flow_.parts.size());
            add_part(std::move(*series), term.factor);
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
            if (pattern.empty()) {
                flow_.parts.push_back({.factor = factor, .cost = {.cpu_ms = cpu_ms}});
            } else if (auto series = find(pattern)) {
                add_part(std::move(*series), factor);
            } else {
                return fail_about(*sum, series.error().message);
            }
        }
        return {};
    }

    Result<void> settle_content() {
        std::map<Content, std::string> patterns;
        for (const Series& series : series_) {
            if (const std::optional<Content> content = series.rows.front().content) {
                patterns.emplace(*content, series.pattern);
                flow_.demand.message.content = content;
            }
        }
        if (patterns.size() > 1) {
            return fail_about_flow(fmt::format(
                "{} has figures for XML messages, but {} only for non-XML ones. Measure both with "
                "one kind, and say which kind of message the flow has",
                cited(patterns[Content::xml]), cited(patterns[Content::not_xml])));
        }
        return {};
    }

    Result<void> settle_size() {
        std::optional<std::size_t>& size = flow_.demand.message.size;
        if (size) {
            return {};
        }
        const Series* chooser = nullptr;
        for (const Series& series : series_) {
            const std::size_t first = series.rows.front().size;
            if (series.rows.size() > 1) {
                flow_.is_size_assumed = true;
            } else if (first > 0 && chooser == nullptr) {
                chooser = &series;
                size = first;
            } else if (first > 0 && first != *size) {
                return fail_about_flow(fmt::format(
                    "{} has figures only for {}, and {} only for {}. Measure both at one size, or "
                    "give the size of the flow's messages",
                    cited(chooser->pattern), document::size_text(*size), cited(series.pattern),
                    document::size_text(first)));
            }
        }
        if (!size && flow_.is_size_assumed) {
            size = usual_message_size;
        }
        return {};
    }

    void find_costs() {
        auto series = series_.begin();
        for (Part& part : flow_.parts) {
            if (part.pattern.empty()) {
                continue;
            }
            part.cost = cost_at(flow_.demand.message.size.value_or(0), series++->rows);
            const Cost& cost = part.cost;
            part.is_held_back = cost.rate > 0 && (catalog_.sources()[part.source].is_measured
                                                      ? cost.busy_cpus < least_busy_cpus
                                                      : cost.busy_percent > 0 &&
                                                            cost.busy_percent < least_busy_percent);
        }
        for (const std::size_t shared : composed_) {
            if (flow_.parts[shared].factor < 0) {
                raise_costs_to(flow_.parts[shared]);
            }
        }
    }

    /// Noise can put a pattern below work that it includes, but no step makes a flow cheaper.
    void raise_costs_to(const Part& shared) {
        for (const std::size_t place : composed_) {
            Part& part = flow_.parts[place];
            const bool includes = shared.pattern == "queue" || parses_its_message(part.pattern);
            if (part.factor > 0 && includes && part.cost.cpu_ms < shared.cost.cpu_ms) {
                part.cost.working += fmt::format(", raised from {} to the cost of {}",
                                                 figure(part.cost.cpu_ms), shared.pattern);
                part.cost.cpu_ms = shared.cost.cpu_ms;
            }
        }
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
            return fail_about_flow(fmt::format(
                "the cost comes to {} CPU ms, and must be more than 0", figure(total + 0.0)));
        }
        flow_.measured_cpu_ms = total;
        flow_.cpu_ms = total / target_.cpu_factor;
        flow_.cpus = flow_.demand.peak.per_second() * flow_.cpu_ms / 1000;
        return {};
    }

    FlowEstimate flow_;
    /// For each part that is a pattern.
    std::vector<Series> series_;
    /// The places of the parts that `compose` gave.
    std::vector<std::size_t> composed_;
    const Target& target_;
    const Catalog& catalog_;
};

}  // namespace

double FlowEstimate::held_back_share() const {
    double share = 0;
    for (const Part& part : parts) {
        if (part.is_held_back) {
            share = std::max(share, demand.peak.per_second() * part.factor / part.cost.rate);
        }
    }
    return share;
}

double Estimate::held_back_share() const {
    double disk = 0;
    double largest = 0;
    for (const FlowEstimate& flow : flows) {
        disk += flow.demand.message.is_persistent ? flow.held_back_share() : 0;
        largest = std::max(largest, flow.held_back_share());
    }
    return std::max(disk, largest);
}

std::set<std::size_t> Estimate::used_sources() const {
    std::set<std::size_t> used;
    for (const FlowEstimate& flow : flows) {
        for (const Part& part : flow.parts) {
            if (!part.pattern.empty()) {
                used.insert(part.source);
            }
        }
    }
    return used;
}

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
