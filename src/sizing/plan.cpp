#include "sizing/plan.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "document/yaml.hpp"
#include "sizing/numbers.hpp"

namespace quoin::sizing {
namespace {

using document::Fields;
using document::Mistake;
using document::Yaml;

constexpr std::size_t most_flows = 1000;

template <typename T>
T parsed(const Yaml& value, Result<T> (*parse)(std::string_view)) {
    const Result<T> result = parse(value.text());
    if (!result) {
        value.reject(result.error().message);
    }
    return *result;
}

template <typename T>
std::optional<T> parsed_if_there(const Yaml* value, Result<T> (*parse)(std::string_view)) {
    return value != nullptr ? std::optional{parsed(*value, parse)} : std::nullopt;
}

std::string text_if_there(const Yaml* value) {
    return value != nullptr ? value->text() : "";
}

/// Of two keys that mean the same, such as `report` and `reports`.
const Yaml* find_either(const Fields& fields, std::string_view key, std::string_view other) {
    const Yaml* first = fields.find(key);
    const Yaml* second = fields.find(other);
    if (first != nullptr && second != nullptr) {
        second->reject(fmt::format("'{}' and '{}' mean the same: give one of them", key, other));
    }
    return first != nullptr ? first : second;
}

std::span<const Yaml> items_if_there(const Yaml* value) {
    return value != nullptr ? value->list() : std::span<const Yaml>{};
}

class PlanReader {
public:
    explicit PlanReader(const std::string& path) : path_(path) {}

    Result<Plan> read(std::string_view yaml) {
        noting_mistake([&] { read_root(Yaml::parse(yaml)); });
        if (!mistakes_.empty()) {
            return fail(absl::StrJoin(mistakes_, "\n"));
        }
        return std::move(plan_);
    }

private:
    template <typename Reading>
    void noting_mistake(const Reading& reading) {
        try {
            reading();
        } catch (const Mistake& mistake) {
            mistakes_.push_back(mistake.describe(path_));
        }
    }

    void read_root(const Yaml& root) {
        const Fields fields{root,
                            {"system", "os", "max_load", "cpu_factor", "pvu_per_core", "reports",
                             "report", "tables", "table", "flows"}};
        noting_mistake([&] { read_target(fields); });
        noting_mistake([&] { read_sources(find_either(fields, "reports", "report")); });
        noting_mistake([&] { read_sources(find_either(fields, "tables", "table")); });
        const Yaml& flows = fields.require("flows");
        if (flows.list().empty() || flows.list().size() > most_flows) {
            flows.reject(fmt::format("a plan has from 1 to {} flows", most_flows));
        }
        for (const Yaml& flow : flows.list()) {
            noting_mistake([&] { plan_.flows.push_back(read_flow(flow)); });
        }
    }

    void read_target(const Fields& fields) {
        Target& target = plan_.target;
        target.system = text_if_there(find_either(fields, "system", "os"));
        target.max_load_percent = parsed_if_there(fields.find("max_load"), parse_max_load)
                                      .value_or(target.max_load_percent);
        target.cpu_factor =
            parsed_if_there(fields.find("cpu_factor"), parse_factor).value_or(target.cpu_factor);
        target.pvu_per_core = parsed_if_there(fields.find("pvu_per_core"), parse_factor);
    }

    void read_sources(const Yaml* list) {
        for (const Yaml& item : items_if_there(list)) {
            SourceFile source{.place = place_of(item)};
            if (item.is_map()) {
                const Fields fields{item, {"file", "pattern", "system", "os"}};
                source.path = fields.require("file").text();
                source.pattern = text_if_there(fields.find("pattern"));
                source.system = text_if_there(find_either(fields, "system", "os"));
            } else {
                source.path = item.text();
            }
            if (!source.path.starts_with('/') && source.path != "-") {
                source.path.insert(0, path_.substr(0, path_.rfind('/') + 1));
            }
            plan_.sources.push_back(std::move(source));
        }
    }

    [[nodiscard]] Demand read_flow(const Yaml& flow) const {
        const Fields fields{flow,
                            {"name", "patterns", "pattern", "cpu_ms", "message", "size",
                             "persistent", "peak", "daily"}};
        Demand demand{.name = name_of(fields.find("name"))};
        for (const Yaml& pattern : items_if_there(find_either(fields, "patterns", "pattern"))) {
            demand.patterns.push_back({pattern.text(), place_of(pattern)});
        }
        if (const Yaml* sum = fields.find("cpu_ms")) {
            demand.sum = {sum->text(), place_of(*sum)};
        } else if (demand.patterns.empty()) {
            flow.reject("a flow needs 'patterns' or 'cpu_ms', to say what a message costs");
        }
        const Yaml* persistent = fields.find("persistent");
        demand.message = {.content = parsed_if_there(fields.find("message"), parse_content),
                          .size = parsed_if_there(fields.find("size"), parse_message_size),
                          .is_persistent = persistent != nullptr && persistent->flag()};
        demand.peak = parsed(fields.require("peak"), parse_peak);
        demand.daily = parsed_if_there(fields.find("daily"), parse_daily);
        return demand;
    }

    [[nodiscard]] std::string name_of(const Yaml* name) const {
        if (name == nullptr) {
            return fmt::format("flow {}", plan_.flows.size() + 1);
        }
        if (std::ranges::count(plan_.flows, name->text(), &Demand::name) > 0) {
            name->reject("an earlier flow is also called " + cited(name->text()));
        }
        return name->text();
    }

    [[nodiscard]] std::string place_of(const Yaml& value) const {
        return fmt::format("{}:{}:{}", path_, value.position.line, value.position.column);
    }

    const std::string& path_;
    Plan plan_;
    std::vector<std::string> mistakes_;
};

}  // namespace

Result<Plan> read_plan(std::string_view yaml, const std::string& path) {
    return PlanReader{path}.read(yaml);
}

}  // namespace quoin::sizing
