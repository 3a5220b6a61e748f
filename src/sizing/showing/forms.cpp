#include "sizing/showing/forms.hpp"

#include <fmt/core.h>

#include "base/escaping.hpp"
#include "document/json.hpp"
#include "document/xml.hpp"
#include "sizing/columns.hpp"
#include "sizing/showing/chart.hpp"
#include "sizing/showing/working.hpp"

namespace quoin::sizing {
namespace {

using document::escape_for_xml;
using document::Json;

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d8dee4;
  --chosen: #0b5cad; --limit: #b3261e; --caution: #fff4d6 }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14181d; --ink: #e6edf3; --faint: #a2adb9; --rule: #343c46;
    --chosen: #6cb6ff; --limit: #ff8f87; --caution: #3b3012 }
}
body { background: var(--paper); color: var(--ink); font: 16px/1.5 system-ui, sans-serif;
  max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.5rem; line-height: 1.25 }
h2 { font-size: 1.1rem; margin: 1.75rem 0 .25rem }
table { border-collapse: collapse; table-layout: fixed; width: 100% }
th, td { border-top: 1px solid var(--rule); padding: .3rem .5rem; vertical-align: top }
th { font-weight: normal; text-align: left; width: 30% }
td.value { font-variant-numeric: tabular-nums; font-weight: 600; text-align: right; width: 18% }
td.working, .source { color: var(--faint) }
.warning { background: var(--caution); border-radius: .25rem; padding: .5rem .75rem }
svg { width: 100%; height: auto; font-size: 14px }
svg text { fill: var(--faint); paint-order: stroke; stroke: var(--paper); stroke-width: 4px }
.grid { stroke: var(--rule) }
line.other { stroke: var(--faint); stroke-width: 1.5 }
line.chosen { stroke: var(--chosen); stroke-width: 3 }
line.limit { stroke: var(--limit); stroke-width: 1.5; stroke-dasharray: 7 5 }
line.peak { stroke: var(--ink); stroke-dasharray: 2 4 }
circle { fill: var(--chosen); stroke: var(--paper); stroke-width: 2 }
svg text.chosen { fill: var(--chosen); font-weight: 600 }
svg text.limit { fill: var(--limit) }
svg text.peak { fill: var(--ink); font-weight: 600 }
</style>
)";

/// Twelve digits, so that 1.1464 is not 1.1463999999999999.
Json tidy_number(std::optional<double> value) {
    return value ? Json::number(fmt::format("{:.12g}", *value)).value_or(Json{}) : Json{};
}

Json json_of(const FlowEstimate& flow) {
    Json object = Json::object();
    object.add("name", flow.demand.name.empty() ? Json{} : Json::string(flow.demand.name));
    object.add("rate", tidy_number(flow.demand.peak.per_second()));
    object.add("cpu_ms", tidy_number(flow.cpu_ms));
    object.add("cpus", tidy_number(flow.cpus));
    Json& parts = object.add("parts", Json::array());
    for (const Part& part : flow.parts) {
        Json& item = parts.items.emplace_back(Json::object());
        item.add("pattern", part.pattern.empty() ? Json{} : Json::string(part.pattern));
        item.add("factor", tidy_number(part.factor));
        item.add("cpu_ms", tidy_number(part.cost.cpu_ms));
    }
    return object;
}

std::string html_of(const WorkingSection& section) {
    std::string html = fmt::format("<h2>{}</h2>\n<table>\n", escape_for_xml(section.title));
    for (const WorkingLine& line : section.lines) {
        html += fmt::format(
            R"(<tr><th scope="row">{}</th><td class="value">{}</td><td class="working">{}</td></tr>)"
            "\n",
            escape_for_xml(line.label), escape_for_xml(line.value), escape_for_xml(line.working));
    }
    return html + "</table>\n";
}

}  // namespace

std::string as_table(const Estimate& estimate) {
    const std::vector<WorkingSection> sections = working_of(estimate);
    // The sections share their columns, but a title must not widen them.
    TextRows rows;
    for (const WorkingSection& section : sections) {
        for (const WorkingLine& line : section.lines) {
            rows.push_back({"  " + line.label, line.value, line.working});
        }
    }
    const std::vector<std::string> lines = lines_in_columns(std::move(rows), "<><");
    std::string text;
    for (const std::string& source : sources_of(estimate)) {
        text += escaped(source, Layout::one_line) + '\n';
    }
    auto line = lines.begin();
    for (const WorkingSection& section : sections) {
        text += (text.empty() ? "" : "\n") + escaped(section.title, Layout::one_line) + '\n';
        for (std::size_t count = 0; count < section.lines.size(); ++count) {
            text += *line++ + '\n';
        }
    }
    return fmt::format("{}\n{}\n", text, verdict_of(estimate));
}

std::string as_json(const Estimate& estimate) {
    Json root = Json::object();
    root.add("rate", tidy_number(estimate.rate));
    root.add("cpus", tidy_number(estimate.cpus));
    root.add("cores", tidy_number(estimate.cores));
    root.add("load_percent", tidy_number(estimate.load_percent));
    root.add("pvu", tidy_number(estimate.pvu));
    root.add("cpu_ms", tidy_number(1000 * estimate.cpus / estimate.rate));
    root.add("max_load_percent", tidy_number(estimate.target.max_load_percent));
    root.add("cpu_factor", tidy_number(estimate.target.cpu_factor));
    Json flows = Json::array();
    for (const FlowEstimate& flow : estimate.flows) {
        flows.items.push_back(json_of(flow));
    }
    root.add("flows", std::move(flows));
    Json& warnings = root.add("warnings", Json::array());
    for (const std::string& warning : estimate.warnings) {
        warnings.items.push_back(Json::string(warning));
    }
    const std::string text = root.write(Json::Layout::indented);
    return text.ends_with('\n') ? text : text + '\n';
}

std::string as_html(const Estimate& estimate) {
    std::string page{page_head};
    page += fmt::format("<title>Sizing: {}</title>\n</head>\n<body>\n<h1>{}</h1>\n",
                        cores_text(estimate.cores), verdict_of(estimate));
    for (const std::string& warning : estimate.warnings) {
        page += fmt::format("<p class=\"warning\"><strong>Warning:</strong> {}.</p>\n",
                            escape_for_xml(warning));
    }
    page += chart_of(estimate);
    for (const WorkingSection& section : working_of(estimate)) {
        page += html_of(section);
    }
    for (const std::string& source : sources_of(estimate)) {
        page += fmt::format("<p class=\"source\">{}.</p>\n", escape_for_xml(source));
    }
    return page + "</body>\n</html>\n";
}

}  // namespace quoin::sizing
