// `quoin size`: the cores that a load needs, with the working.
#include <algorithm>
#include <filesystem>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "document/text_file.hpp"
#include "document/yaml.hpp"
#include "sizing/estimate.hpp"
#include "sizing/showing/forms.hpp"

namespace quoin::cli {
namespace {

constexpr std::string_view size_details =
    "CPUs needed = peak messages a second x CPU ms a message / 1000. Cores is the fewest\n"
    "that keep the load at or under --max-load. Warnings go to standard error.\n\n"
    "Examples:\n"
    "  quoin size --peak 720000/h --cpu-ms 5.732 --pvu-per-core 70\n"
    "  quoin size --peak 200/s --cpu-ms 2.633+0.488+0.896 --html > sizing.html\n"
    "  quoin size --peak 200/s --table aggregation.csv --size 8kB --persistent\n"
    "  quoin size --peak 200/s --report report.json --pattern soap --pattern routing --size 2kB\n"
    "  quoin size plan.yaml\n\n"
    "Exit codes: 0 sized, even with warnings, 1 a file cannot be used, 2 bad command line.";

/// Parses the options that were given, and keeps the first complaint.
class OptionValues {
public:
    template <typename T, typename Field>
    void parse(std::string_view option, const std::optional<std::string>& text,
               Result<T> (*parser)(std::string_view), Field& field) {
        if (!text || !outcome) {
            return;
        }
        if (const Result<T> value = parser(*text)) {
            field = *value;
        } else {
            outcome = fail(fmt::format("{}: {}", option, value.error().message));
        }
    }

    Result<void> outcome;
};

/// `FILE` or `NAME=FILE`, unless a file has that whole name.
sizing::SourceFile source_file_of(const std::string& argument, std::string option) {
    const std::size_t sign = argument.find('=');
    std::error_code ignored;
    if (sign == std::string::npos || std::filesystem::exists(argument, ignored)) {
        return {.path = argument, .place = std::move(option)};
    }
    return {.path = argument.substr(sign + 1),
            .pattern = argument.substr(0, sign),
            .place = std::move(option)};
}

Result<sizing::Catalog> read_catalog(const std::vector<sizing::SourceFile>& sources) {
    sizing::Catalog catalog;
    for (const sizing::SourceFile& source : sources) {
        const auto bytes = document::read_file(source.path, sizing::longest_report);
        if (!bytes) {
            return fail(fmt::format("{}: {}", source.place, bytes.error().message));
        }
        const auto added =
            sizing::read_report(*bytes, source.path == "-" ? "standard input" : source.path)
                .and_then(
                    [&](const sizing::Report& report) { return catalog.add(source, report); });
        if (!added) {
            return failure_of(added);
        }
    }
    return catalog;
}

class Size final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "size",
            .summary = "Work out how many cores a load of messages needs",
            .options =
                {{"PLAN,--plan", &plan_file_, "A YAML file of several flows", "FILE"},
                 {"--peak", &peak_, "Such as 200/s, 12000/min or 720000/h", "RATE"},
                 {"--daily", &daily_, "Messages in a day, to check the peak against", "COUNT"},
                 {"--cpu-ms", &sum_, "CPU ms a message: numbers and patterns, with + and -", "SUM"},
                 {"--pattern", &patterns_, "A pattern that the flow has; repeat for more", "NAME"},
                 {"--report", &reports_, "Costs saved by 'quoin size measure'", "FILE"},
                 {"--table", &tables_, "Costs in a vendor's table; - reads standard input",
                  "[NAME=]FILE"},
                 {"--size", &size_, "Of a message, such as 256b or 20kB", "SIZE"},
                 {"--message,--content", &content_, "xml, the default, or non-xml", "KIND"},
                 {"--persistent", &is_persistent_, "The messages are persistent"},
                 {"--system,--os", &system_, "The target's operating system", "NAME"},
                 {"--max-load", &max_load_, "The most that the cores may be busy: 70", "PERCENT"},
                 {"--cpu-factor", &cpu_factor_,
                  "2 if the target's processor is twice as fast as the measured one", "NUMBER"},
                 {"--pvu-per-core", &pvu_per_core_, "Licence units for each core", "NUMBER"},
                 {"--json", &wants_json_, "Print JSON"},
                 {"--html", &wants_html_, "Print a page with a chart of load against rate"}},
            .details = size_details};
    }

    int run() override {
        if (const auto checked = check_combination(); !checked) {
            return complain("size", checked.error(), exit_misused);
        }
        auto plan = plan_file_ ? read_plan_file() : sizing::Plan{.flows = {flow_of_options()}};
        if (!plan) {
            return complain("size", plan.error());
        }
        if (const auto applied = apply_options(*plan); !applied) {
            return complain("size", applied.error(), exit_misused);
        }
        const auto catalog = read_catalog(plan->sources);
        if (!catalog) {
            return complain("size", catalog.error());
        }
        const auto estimate = choose_only_pattern(plan->flows.front(), *catalog).and_then([&] {
            return sizing::estimate(*plan, *catalog);
        });
        if (!estimate) {
            return complain("size", estimate.error(), plan_file_ ? exit_failed : exit_misused);
        }
        return show(*estimate);
    }

private:
    [[nodiscard]] Result<void> check_combination() const {
        if (wants_json_ && wants_html_) {
            return fail("give --json or --html, not both");
        }
        if (wants_html_ && plan_file_ && plan_file_->ends_with(".html")) {
            return fail("--html prints the page: write --html > " + *plan_file_);
        }
        const bool describes_flow =
            peak_ || daily_ || sum_ || !patterns_.empty() || size_ || content_ || is_persistent_;
        if (plan_file_ && describes_flow) {
            return fail(fmt::format(
                "'{}' is taken for a plan file, which gives each flow's peak, cost and messages "
                "itself. A table needs --table, and a value with blanks needs quotes",
                *plan_file_));
        }
        if (!plan_file_ && !peak_) {
            return fail("give --peak, such as --peak 200/s, or a plan file. Try --help");
        }
        if (!plan_file_ && !sum_ && reports_.empty() && tables_.empty()) {
            return fail("say what a message costs, with --cpu-ms, --report or --table");
        }
        return {};
    }

    [[nodiscard]] Result<sizing::Plan> read_plan_file() const {
        return document::read_text_file(*plan_file_, document::Yaml::longest_file)
            .and_then(
                [&](const std::string& text) { return sizing::read_plan(text, *plan_file_); });
    }

    [[nodiscard]] sizing::Demand flow_of_options() const {
        sizing::Demand flow{.message = {.is_persistent = is_persistent_}};
        for (const std::string& pattern : patterns_) {
            flow.patterns.push_back({pattern, "--pattern"});
        }
        if (sum_) {
            flow.sum = {*sum_, "--cpu-ms"};
        }
        return flow;
    }

    /// What the options say of the target goes before what a plan file says.
    Result<void> apply_options(sizing::Plan& plan) const {
        sizing::Demand& flow = plan.flows.front();
        sizing::Target& target = plan.target;
        OptionValues values;
        values.parse("--peak", peak_, sizing::parse_peak, flow.peak);
        values.parse("--daily", daily_, sizing::parse_daily, flow.daily);
        values.parse("--size", size_, sizing::parse_message_size, flow.message.size);
        values.parse("--message", content_, sizing::parse_content, flow.message.content);
        values.parse("--max-load", max_load_, sizing::parse_max_load, target.max_load_percent);
        values.parse("--cpu-factor", cpu_factor_, sizing::parse_factor, target.cpu_factor);
        values.parse("--pvu-per-core", pvu_per_core_, sizing::parse_factor, target.pvu_per_core);
        target.system = system_.value_or(target.system);
        for (const std::string& report : reports_) {
            plan.sources.push_back(source_file_of(report, "--report"));
        }
        for (const std::string& table : tables_) {
            plan.sources.push_back(source_file_of(table, "--table"));
        }
        const auto readers = std::ranges::count(plan.sources, "-", &sizing::SourceFile::path);
        if (readers + (plan_file_ == "-" ? 1 : 0) > 1) {
            return fail("only one file can come from standard input");
        }
        return values.outcome;
    }

    static Result<void> choose_only_pattern(sizing::Demand& flow, const sizing::Catalog& catalog) {
        if (flow.sum || !flow.patterns.empty()) {
            return {};
        }
        const std::vector<std::string> patterns = catalog.patterns();
        if (patterns.size() != 1) {
            return fail(patterns.empty() ? "the report has no measurements"
                                         : "say with --pattern which of these the flow has: " +
                                               absl::StrJoin(patterns, ", "));
        }
        flow.patterns.push_back({patterns.front(), "--pattern"});
        return {};
    }

    [[nodiscard]] int show(const sizing::Estimate& estimate) const {
        const auto form = wants_html_ ? sizing::as_html : sizing::as_table;
        const auto shown =
            StandardOutput{}.write(wants_json_ ? sizing::as_json(estimate) : form(estimate));
        for (const std::string& warning : estimate.warnings) {
            fmt::print(stderr, "quoin size: warning: {}\n", escaped(warning, Layout::one_line));
        }
        return shown ? 0 : complain("size", shown.error());
    }

    std::optional<std::string> plan_file_;
    std::optional<std::string> peak_;
    std::optional<std::string> daily_;
    std::optional<std::string> sum_;
    std::vector<std::string> patterns_;
    std::vector<std::string> reports_;
    std::vector<std::string> tables_;
    std::optional<std::string> size_;
    std::optional<std::string> content_;
    bool is_persistent_ = false;
    std::optional<std::string> system_;
    std::optional<std::string> max_load_;
    std::optional<std::string> cpu_factor_;
    std::optional<std::string> pvu_per_core_;
    bool wants_json_ = false;
    bool wants_html_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_size() {
    return std::make_unique<Size>();
}

}  // namespace quoin::cli
