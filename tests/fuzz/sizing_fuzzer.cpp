// uses: sizing client
// Any bytes, as a table, a report, a plan, a sum or a rate, get a cause, or else an estimate that
// keeps to its limit and can be shown in each form.
#include <cmath>
#include <cstdint>
#include <string>

#include "base/invariant.hpp"
#include "document/json.hpp"
#include "sizing/showing/forms.hpp"

namespace {

using namespace quoin;
using namespace quoin::sizing;

void try_plan(const Plan& plan, const Catalog& catalog) {
    const auto result = estimate(plan, catalog);
    if (!result) {
        invariant(!result.error().message.empty(), "a refusal has a cause");
        return;
    }
    invariant(std::isfinite(result->cpus) && result->cpus > 0, "a load costs something");
    invariant(result->load_percent <= plan.target.max_load_percent * (1 + 1e-9), "the load fits");
    invariant(result->cores == 1 ||
                  result->load_percent_on(result->cores - 1) > plan.target.max_load_percent,
              "no core is spare");
    invariant(document::Json::parse(as_json(*result)).has_value(), "the JSON is JSON");
    invariant(as_html(*result).find("<script") == std::string::npos, "text stays text");
    invariant(!as_table(*result).empty(), "there is a table");
}

void try_report(const Report& report) {
    if (report.is_measured) {
        const std::string saved = write_report(report);
        const auto again = read_report(saved, "again");
        invariant(again && write_report(*again) == saved, "a report is read as it was written");
    }
    Catalog catalog;
    invariant(catalog.add({.path = "file"}, report).has_value(), "a report can be used");
    if (report.measurements.empty()) {
        return;
    }
    for (const std::size_t size : {1, 3000, 100'000'000}) {
        const Demand flow{
            .patterns = {{catalog.patterns().front(), "first"},
                         {catalog.patterns().back(), "last"}},
            .message = {.size = size, .is_persistent = report.measurements[0].is_persistent},
            .peak = {200}};
        try_plan({.target = {.system = "AIX"}, .flows = {flow}}, catalog);
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Catalog catalog = [] {
        Catalog made;
        const auto table = read_report("a-b\n2kB 9 8 7 6 5 4\n4kB 8 9 8 5 4 6", "table");
        invariant(made.add({.path = "x"}, table.value()).has_value(), "the table can be used");
        return made;
    }();
    const std::string text{reinterpret_cast<const char*>(data), size};
    if (const auto report = read_report(text, "file")) {
        try_report(*report);
    }
    if (const auto plan = read_plan(text, "plan.yaml")) {
        try_plan(*plan, catalog);
    }
    const Demand flow{.sum = Mention{parse_peak(text) ? "1" : text, "sum"},
                      .peak = parse_peak(text).value_or(Peak{200}),
                      .daily = parse_daily(text).value_or(1000)};
    try_plan({.target = {.max_load_percent = parse_max_load(text).value_or(70)}, .flows = {flow}},
             catalog);
    return 0;
}
