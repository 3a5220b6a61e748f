#include "sizing/report.hpp"

#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "base/trimming.hpp"
#include "document/characters.hpp"
#include "document/json.hpp"
#include "document/quantities.hpp"
#include "sizing/columns.hpp"
#include "sizing/numbers.hpp"
#include "sizing/pasted/table.hpp"

namespace quoin::sizing {
namespace {

using document::Json;

/// A new member leaves it as it is, since a reader passes over those that it does not know.
constexpr int report_format = 1;

struct SavedFigure {
    std::string_view name;
    double Measurement::* member;
};

constexpr std::array saved_figures{
    SavedFigure{"rate", &Measurement::rate},
    SavedFigure{"busy_percent", &Measurement::busy_percent},
    SavedFigure{"cpu_ms", &Measurement::cpu_ms},
    SavedFigure{"flow_cpu_ms", &Measurement::flow_cpu_ms},
    SavedFigure{"queue_manager_cpu_ms", &Measurement::queue_manager_cpu_ms},
    SavedFigure{"paced_rate", &Measurement::paced_rate},
    SavedFigure{"saturated_cpu_ms", &Measurement::saturated_cpu_ms},
};

/// Six digits are more than a measurement is good for.
Json saved_figure(double value) {
    return Json::number(fmt::format("{:.6g}", value)).value_or(Json{});
}

Json saved_count(std::size_t count) {
    return {Json::Kind::number, std::to_string(count)};
}

Json saved_measurement(const Measurement& measurement) {
    Json saved = Json::object();
    saved.add("pattern", Json::string(measurement.pattern));
    saved.add("xml",
              measurement.content ? Json::boolean(measurement.content == Content::xml) : Json{});
    saved.add("size", saved_count(measurement.size));
    saved.add("persistent", Json::boolean(measurement.is_persistent));
    for (const auto& [name, member] : saved_figures) {
        saved.add(std::string{name}, saved_figure(measurement.*member));
    }
    saved.add("instances", saved_count(measurement.instances));
    return saved;
}

/// The members of an object in a saved report. One that is absent or null is empty, 0 or unset.
/// Throws an Error for one of the wrong type.
class SavedObject {
public:
    SavedObject(const Json& object, std::string place)
        : object_(object), place_(std::move(place)) {}

    [[nodiscard]] const Json* find(std::string_view name, Json::Kind kind,
                                   std::string_view wanted) const {
        const Json* member = object_.find(name);
        if (member == nullptr || member->kind == Json::Kind::null) {
            return nullptr;
        }
        require(member->kind == kind, name, wanted);
        return member;
    }

    [[nodiscard]] std::string text(std::string_view name) const {
        const Json* member = find(name, Json::Kind::string, "a string");
        return member != nullptr ? member->text : "";
    }

    [[nodiscard]] std::optional<bool> truth(std::string_view name) const {
        const Json* member = find(name, Json::Kind::boolean, "true or false");
        return member != nullptr ? std::optional{member->text == "true"} : std::nullopt;
    }

    [[nodiscard]] double number(std::string_view name) const {
        const Json* member = find(name, Json::Kind::number, "a number");
        double value = 0;
        require(member == nullptr ||
                    (absl::SimpleAtod(member->text, &value) &&
                     (value == 0 || value >= 1 / largest_figure) && value <= largest_figure),
                name, "from 0 to 10^12");
        return value;
    }

    [[nodiscard]] int count(std::string_view name) const {
        const double value = number(name);
        require(value == std::floor(value) && value <= 1e9, name, "a whole number up to 10^9");
        return static_cast<int>(value);
    }

    void require(bool holds, std::string_view name, std::string_view wanted) const {
        if (!holds) {
            throw Error{fmt::format("\"{}\" of {} must be {}", name, place_, wanted)};
        }
    }

private:
    const Json& object_;
    std::string place_;
};

Measurement restored_measurement(const SavedObject& saved) {
    Measurement measurement{.pattern = saved.text("pattern")};
    saved.require(!measurement.pattern.empty(), "pattern", "a name");
    if (const auto is_xml = saved.truth("xml")) {
        measurement.content = *is_xml ? Content::xml : Content::not_xml;
    }
    measurement.size = saved.count("size");
    saved.require(measurement.size > 0, "size", "more than 0");
    saved.require(saved.truth("persistent").has_value(), "persistent", "true or false");
    measurement.is_persistent = *saved.truth("persistent");
    for (const auto& [name, member] : saved_figures) {
        measurement.*member = saved.number(name);
    }
    measurement.instances = saved.count("instances");
    saved.require(measurement.cpu_ms > 0, "cpu_ms", "more than 0");
    return measurement;
}

Machine restored_machine(const SavedObject& saved) {
    return {.processor = saved.text("processor"),
            .cores = saved.count("cores"),
            .system = saved.text("system"),
            .release = saved.text("release")};
}

Report restored_report(const Json& root) {
    const SavedObject saved{root, "the report"};
    const int format = saved.count("format");
    if (format == 0) {
        throw Error{"this JSON has no \"format\", so it is not a report of quoin size measure"};
    }
    if (format > report_format) {
        throw Error{fmt::format("the report has format {}, which needs a later Quoin", format)};
    }
    Report report{
        .is_measured = true, .version = saved.text("version"), .date = saved.text("date")};
    if (const Json* machine = saved.find("machine", Json::Kind::object, "an object")) {
        report.machine = restored_machine({*machine, "the machine"});
    }
    const Json* list = saved.find("measurements", Json::Kind::array, "an array");
    saved.require(list != nullptr, "measurements", "an array");
    std::set<std::tuple<std::string, std::optional<Content>, std::size_t, bool>> seen;
    for (const Json& item : list->items) {
        const std::string place = fmt::format("measurement {}", seen.size() + 1);
        const Measurement& added =
            report.measurements.emplace_back(restored_measurement({item, place}));
        if (!seen.emplace(added.pattern, added.content, added.size, added.is_persistent).second) {
            throw Error{place + " has the pattern and the kind of message of an earlier one"};
        }
    }
    return report;
}

Result<Report> read_measured_report(std::string_view text, const std::string& name) {
    const auto root = Json::parse(text);
    if (!root) {
        return fail(fmt::format("{}: {}", name, root.error().message));
    }
    try {
        return restored_report(*root);
    } catch (const Error& error) {
        return fail(fmt::format("{}: {}", name, error.message));
    }
}

std::string figure_or_dash(double value, int decimals) {
    return value > 0 ? fmt::format("{:.{}f}", value, decimals) : "-";
}

}  // namespace

std::string write_report(const Report& report) {
    Json root = Json::object();
    root.add("format", saved_count(report_format));
    root.add("version", Json::string(report.version));
    root.add("date", Json::string(report.date));
    Json& machine = root.add("machine", Json::object());
    machine.add("processor", Json::string(report.machine.processor));
    machine.add("cores", saved_count(report.machine.cores));
    machine.add("system", Json::string(report.machine.system));
    machine.add("release", Json::string(report.machine.release));
    Json& list = root.add("measurements", Json::array());
    for (const Measurement& measurement : report.measurements) {
        list.items.push_back(saved_measurement(measurement));
    }
    std::string text = root.write(Json::Layout::indented);
    return text.ends_with('\n') ? text : text + '\n';
}

std::string describe(const Machine& machine) {
    const std::string cores =
        machine.cores == 0 ? ""
                           : fmt::format("{} core{}", machine.cores, machine.cores == 1 ? "" : "s");
    std::string text;
    for (const std::string& part : {machine.processor, cores, machine.system, machine.release}) {
        text += text.empty() || part.empty() ? part : ", " + part;
    }
    return text;
}

std::string tabulate(const Report& report) {
    TextRows rows{{"Pattern", "Message", "Size", "Persistent", "Rate/s", "% CPU busy", "CPU ms/msg",
                   "Flow", "Queue manager"}};
    for (const Measurement& row : report.measurements) {
        const char* content = row.content == Content::xml ? "XML" : "not XML";
        rows.push_back({row.pattern, row.content ? content : "-", document::size_text(row.size),
                        row.is_persistent ? "yes" : "no", figure_or_dash(row.rate, 1),
                        figure_or_dash(row.busy_percent, 1), figure_or_dash(row.cpu_ms, 3),
                        figure_or_dash(row.flow_cpu_ms, 3),
                        figure_or_dash(row.queue_manager_cpu_ms, 3)});
    }
    return fmt::format("Quoin {}, measured on {}\n{}\n\n{}", report.version, report.date,
                       describe(report.machine), in_columns(rows, "<<><>>>>>"));
}

Result<Report> read_report(std::string_view bytes, const std::string& name) {
    const std::string text = document::clean_text(bytes);
    const bool is_json = trimmed(text).starts_with('{');
    return is_json ? read_measured_report(text, name) : pasted::read_table(text, name);
}

}  // namespace quoin::sizing
