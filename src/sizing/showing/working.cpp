#include "sizing/showing/working.hpp"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "document/quantities.hpp"
#include "sizing/numbers.hpp"

namespace quoin::sizing {
namespace {

/// Enough that the sum, done with the figures as shown, gives the same cores.
int decimals_for(const Estimate& estimate) {
    const double limit = estimate.target.max_load_percent;
    int decimals = 4;
    const auto shown = [&](double value) { return Numeral::read(figure(value, decimals)).value(); };
    while (decimals < 12 && (cores_for(shown(estimate.cpus), shown(limit)) != estimate.cores ||
                             std::ceil(shown(100 * estimate.cpus / limit)) < estimate.cores)) {
        ++decimals;
    }
    return decimals;
}

std::string title_of(const FlowEstimate& flow) {
    const MessageKind& message = flow.demand.message;
    const bool has_pattern =
        std::ranges::any_of(flow.parts, [](const Part& each) { return !each.pattern.empty(); });
    std::vector<std::string> facts;
    if (message.size) {
        facts.push_back(document::size_text(*message.size));
    }
    if (message.content) {
        facts.emplace_back(message.content == Content::xml ? "XML" : "not XML");
    }
    if (has_pattern || message.is_persistent) {
        facts.emplace_back(message.is_persistent ? "persistent" : "non-persistent");
    }
    const std::string name = flow.demand.name.empty() ? "Flow" : flow.demand.name;
    return facts.empty() ? name : fmt::format("{} ({})", name, absl::StrJoin(facts, ", "));
}

WorkingLine line_of(const Part& part, const Estimate& estimate, int decimals) {
    const double times = std::abs(part.factor);
    const std::string cost = figure(part.cost.cpu_ms, decimals);
    std::string working = part.pattern.empty() ? "as given" : part.cost.working;
    if (!part.pattern.empty() && estimate.sources.size() > 1) {
        working += ", from " + estimate.sources[part.source].file;
    }
    if (times != 1) {
        working = fmt::format("{} x {}, {}", figure(times), cost, working);
    }
    const std::string name = part.pattern.empty() ? "CPU ms" : part.pattern;
    return {.label = (part.factor < 0 ? "- " : "+ ") + name,
            .value = figure(part.factor * part.cost.cpu_ms, decimals),
            .working = part.factor < 0 ? "taken out: " + working : working};
}

WorkingSection section_of(const FlowEstimate& flow, const Estimate& estimate, int decimals) {
    const Peak peak = flow.demand.peak;
    const std::string rate = figure(peak.per_second(), decimals);
    const std::string cost = figure(flow.measured_cpu_ms, decimals);
    WorkingSection section{.title = title_of(flow)};
    auto& lines = section.lines;
    lines.push_back({"Peak, messages a second", rate,
                     peak.seconds == 1
                         ? "as given"
                         : fmt::format("{} / {} s", figure(peak.messages), figure(peak.seconds))});
    const Part& first = flow.parts.front();
    if (flow.parts.size() == 1 && first.pattern.empty() && first.factor == 1) {
        lines.push_back({"CPU ms a message", cost, "as given"});
    } else {
        for (const Part& part : flow.parts) {
            lines.push_back(line_of(part, estimate, decimals));
        }
        lines.push_back({"CPU ms a message", cost, "the sum"});
    }
    if (const double factor = estimate.target.cpu_factor; factor != 1) {
        lines.push_back({"CPU ms on the target", figure(flow.cpu_ms, decimals),
                         fmt::format("{} / {}, the CPU factor", cost, figure(factor))});
    }
    lines.push_back({"CPUs needed", figure(flow.cpus, decimals),
                     fmt::format("{} x {} / 1000", rate, figure(flow.cpu_ms, decimals))});
    return section;
}

WorkingLine most_rate_of(const Estimate& estimate, const std::string& limit) {
    const double by_load = estimate.most_rate_on(estimate.cores);
    const double share = estimate.held_back_share();
    if (share * by_load > estimate.rate) {
        return {"Most messages a second", figure(estimate.rate / share, 1),
                fmt::format("as measured, when the processor was not the limit. The load would "
                            "reach {} at {}",
                            limit, figure(by_load, 1))};
    }
    return {"Most messages a second", figure(by_load, 1), "where the load reaches " + limit};
}

WorkingSection total_of(const Estimate& estimate, int decimals) {
    const Target& target = estimate.target;
    const std::string cpus = figure(estimate.cpus, decimals);
    const std::string cores = figure(estimate.cores, 0);
    const std::string limit = figure(target.max_load_percent, decimals) + '%';
    WorkingSection section{.title = target.system.empty() ? "Target" : "Target: " + target.system};
    auto& lines = section.lines;
    if (estimate.flows.size() > 1) {
        std::vector<std::string> terms;
        terms.reserve(estimate.flows.size());
        for (const FlowEstimate& flow : estimate.flows) {
            terms.push_back(figure(flow.cpus, decimals));
        }
        lines.push_back({"Peak, messages a second", figure(estimate.rate), "all peaks at once"});
        lines.push_back({"CPUs needed", cpus, absl::StrJoin(terms, " + ")});
    }
    lines.push_back({"Cores", cores,
                     fmt::format("{} / {} = {}, rounded up", cpus, limit,
                                 figure(100 * estimate.cpus / target.max_load_percent, decimals))});
    lines.push_back({"Load at the peak", figure(estimate.load_percent, 2) + '%',
                     fmt::format("{} / {}", cpus, cores)});
    lines.push_back(most_rate_of(estimate, limit));
    if (estimate.pvu) {
        lines.push_back({"PVU", figure(*estimate.pvu),
                         fmt::format("{} x {}", cores, figure(*target.pvu_per_core))});
    }
    return section;
}

}  // namespace

std::vector<WorkingSection> working_of(const Estimate& estimate) {
    const int decimals = decimals_for(estimate);
    std::vector<WorkingSection> sections;
    sections.reserve(estimate.flows.size() + 1);
    for (const FlowEstimate& flow : estimate.flows) {
        sections.push_back(section_of(flow, estimate, decimals));
    }
    sections.push_back(total_of(estimate, decimals));
    return sections;
}

std::vector<std::string> sources_of(const Estimate& estimate) {
    std::vector<std::string> lines;
    for (const std::size_t place : estimate.used_sources()) {
        const Source& source = estimate.sources[place];
        const std::string machine = describe(source.machine);
        lines.push_back(fmt::format("Costs from {}: {}{}{}", source.file,
                                    source.is_measured ? "measured" : "a table",
                                    source.date.empty() ? "" : " on " + source.date,
                                    machine.empty() ? "" : ", " + machine));
    }
    return lines;
}

std::string verdict_of(const Estimate& estimate) {
    return fmt::format("{}, {}% busy at the peak of {} messages a second{}",
                       cores_text(estimate.cores), figure(estimate.load_percent, 2),
                       figure(estimate.rate, 2),
                       estimate.pvu ? fmt::format(": {} PVU", figure(*estimate.pvu)) : "");
}

std::string cores_text(double cores) {
    return figure(cores, 0) + (cores == 1 ? " core" : " cores");
}

}  // namespace quoin::sizing
