#include "sizing/warnings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "document/quantities.hpp"
#include "sizing/numbers.hpp"
#include "sizing/patterns.hpp"

namespace quoin::sizing {
namespace {

bool exceeds(double value, double limit) {
    return tidied(value) > tidied(limit);
}

class Doubts {
public:
    explicit Doubts(const Estimate& estimate) : estimate_(estimate) {}

    std::vector<std::string> all() {
        check_sources();
        for (const FlowEstimate& flow : estimate_.flows) {
            check_daily(flow);
            check_sizes(flow);
            check_double_counting(flow);
            check_rate(flow);
        }
        check_shared_disk();
        return std::move(warnings_);
    }

private:
    void warn(const FlowEstimate& flow, const std::string& text) {
        const std::string& name = flow.demand.name;
        std::string warning = name.empty() ? text : fmt::format("{}: {}", name, text);
        if (std::ranges::count(warnings_, warning) == 0) {
            warnings_.push_back(std::move(warning));
        }
    }

    void check_sources() {
        const std::set<std::size_t> used = estimate_.used_sources();
        if (used.empty() && !estimate_.sources.empty()) {
            warnings_.push_back(
                fmt::format("no cost is taken from {}, since none of its patterns is named",
                            estimate_.sources.front().file));
        }
        const std::string& target = estimate_.target.system;
        for (const std::size_t place : used) {
            const auto& [file, is_measured, machine, date] = estimate_.sources[place];
            if (!target.empty() && !machine.system.empty() &&
                !is_same_system(target, machine.system)) {
                warnings_.push_back(
                    fmt::format("{} was measured on {}, but the target operating system is {}: "
                                "costs differ from one system to another",
                                file, machine.system, target));
            }
        }
    }

    void check_daily(const FlowEstimate& flow) {
        const std::optional<double> daily = flow.demand.daily;
        if (!daily) {
            return;
        }
        const Peak peak = flow.demand.peak;
        const double rate = peak.per_second();
        if (exceeds(rate * 3600, *daily)) {
            warn(flow, fmt::format("the peak hour exceeds the day: {} messages in an hour at the "
                                   "peak, but a daily volume of {}. Either the peak lasts at most "
                                   "{} minutes, or one of the figures is wrong",
                                   figure(rate * 3600, 0), figure(*daily),
                                   figure(*daily / rate / 60, 1)));
        } else if (exceeds(*daily, rate * 86400)) {
            warn(flow, fmt::format("the peak of {}/s is below the daily average: a daily volume of "
                                   "{} needs {}/s around the clock",
                                   figure(rate), figure(*daily), figure(*daily / 86400)));
        }
    }

    void check_sizes(const FlowEstimate& flow) {
        const std::string size = document::size_text(flow.demand.message.size.value_or(0));
        if (flow.is_size_assumed) {
            warn(flow, fmt::format("no message size was given, so {} is assumed", size));
        }
        for (const Part& part : flow.parts) {
            if (part.cost.is_outside_range) {
                warn(flow, fmt::format("{} is outside the sizes measured for {}, so its cost is {}",
                                       size, cited(part.pattern), part.cost.working));
            }
        }
    }

    void check_double_counting(const FlowEstimate& flow) {
        double whole_flows = 0;
        double parses = 0;
        for (const Part& part : flow.parts) {
            if (part.pattern.empty() && part.factor < 0) {
                return;  // The shared work may have been taken out as a number.
            }
            if (!part.pattern.empty() && estimate_.sources[part.source].is_measured) {
                whole_flows += part.factor;
                parses += parses_its_message(part.pattern) ? part.factor : 0;
            }
        }
        if (exceeds(whole_flows, 1) || exceeds(parses, 1)) {
            warn(flow,
                 "each pattern of the sum was measured as a whole flow, so what they share "
                 "counts more than once. Give them as patterns to have it taken out");
        }
    }

    /// A faster processor raises the rate only if the processor was the limit.
    [[nodiscard]] double ceiling_of(const Part& part) const {
        const double factor = estimate_.target.cpu_factor;
        return part.cost.rate / part.factor * (part.is_held_back ? 1 : factor);
    }

    /// The part with the lowest ceiling, of those that the processor held back or did not.
    [[nodiscard]] const Part* slowest(const FlowEstimate& flow, bool held_back) const {
        const Part* found = nullptr;
        for (const Part& part : flow.parts) {
            if (part.factor > 0 && part.cost.rate > 0 && part.is_held_back == held_back &&
                (found == nullptr || ceiling_of(part) < ceiling_of(*found))) {
                found = &part;
            }
        }
        return found;
    }

    void check_rate(const FlowEstimate& flow) {
        const double peak = flow.demand.peak.per_second();
        for (const Part* part : {slowest(flow, true), slowest(flow, false)}) {
            if (part != nullptr && exceeds(peak, ceiling_of(*part))) {
                const std::string times =
                    part->factor == 1 ? "" : fmt::format(", {} times over,", figure(part->factor));
                warn(flow,
                     fmt::format("the peak of {}/s{} is above the measured rate of {}, {}/s{}{}",
                                 figure(peak), times, cited(part->pattern),
                                 figure(part->cost.rate, 1),
                                 part->cost.is_derived ? " as worked out for this size" : "",
                                 limit_of(*part, flow.demand.message)));
                return;
            }
        }
    }

    [[nodiscard]] std::string limit_of(const Part& part, const MessageKind& message) const {
        const Cost& cost = part.cost;
        const bool is_measured = estimate_.sources[part.source].is_measured;
        const std::string instances = cost.instances == 0
                                          ? ""
                                          : fmt::format(" with {} instance{}", cost.instances,
                                                        cost.instances == 1 ? "" : "s");
        const std::string kept =
            fmt::format("{} CPUs busy{}", figure(cost.busy_cpus, 1), instances);
        if (part.is_held_back) {
            return fmt::format(
                ". {}, so {} and not the processor was the limit: more or faster cores will not "
                "raise it{}",
                is_measured
                    ? "That kept only " + kept
                    : fmt::format("The CPU was only {}% busy then", figure(cost.busy_percent, 1)),
                message.is_persistent ? "the disk"
                                      : "something else, such as a disk or a back end,",
                is_measured ? ", though more instances may" : "");
        }
        const double factor = estimate_.target.cpu_factor;
        return fmt::format("{}. That kept {}{}",
                           factor == 1 ? ""
                                       : fmt::format(", or {}/s at a CPU factor of {}",
                                                     figure(cost.rate * factor, 1), figure(factor)),
                           kept,
                           is_measured
                               ? ": measure with more instances, to see whether the rate grows"
                               : ", and nothing shows that the rate keeps growing with more");
    }

    void check_shared_disk() {
        const double total = estimate_.held_back_share();
        const auto is_too_much = [](const FlowEstimate& flow) {
            return exceeds(flow.held_back_share(), 1);
        };
        if (exceeds(total, 1) && std::ranges::none_of(estimate_.flows, is_too_much)) {
            warnings_.push_back(fmt::format(
                "the disk limited the persistent flows when each was measured alone, and together "
                "their peaks are {}% of those rates: one disk may not carry them all",
                figure(100 * total, 0)));
        }
    }

    const Estimate& estimate_;
    std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> warnings_about(const Estimate& estimate) {
    return Doubts{estimate}.all();
}

}  // namespace quoin::sizing
