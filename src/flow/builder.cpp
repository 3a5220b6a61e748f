#include "flow/builder.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"
#include "flow/steps/kinds.hpp"

namespace quoin::flow {
namespace {

struct StepKind {
    enum class Nature : std::uint8_t { inward, outlet, waiting, final };

    std::string_view name;
    std::unique_ptr<Step> (*read)(const Yaml&, Builder&);
    Nature nature = Nature::inward;
};

constexpr std::array step_kinds{
    StepKind{"put", read_put, StepKind::Nature::outlet},
    StepKind{"publish", read_publish, StepKind::Nature::outlet},
    StepKind{"reply", read_reply, StepKind::Nature::outlet},
    StepKind{"route", read_route},
    StepKind{"set", read_set},
    StepKind{"parse", read_parse},
    StepKind{"xslt", read_xslt},
    StepKind{"map", read_map},
    StepKind{"to_json", read_to_json},
    StepKind{"to_xml", read_to_xml},
    StepKind{"body", read_body},
    StepKind{"request", read_request, StepKind::Nature::waiting},
    StepKind{"aggregate", read_aggregate, StepKind::Nature::waiting},
    StepKind{"call", read_call, StepKind::Nature::outlet},
    StepKind{"log", read_log, StepKind::Nature::outlet},
    StepKind{"fail", read_fail, StepKind::Nature::final},
    StepKind{"discard", read_discard, StepKind::Nature::final},
};

const StepKind& kind_named(const Yaml& name) {
    std::array<std::string_view, step_kinds.size()> names;
    std::ranges::transform(step_kinds, names.begin(), &StepKind::name);
    return step_kinds.at(name.choice(names));
}

const Yaml& name_in(Yaml&& step) = delete;

/// The name of a step, which is all that there is of one such as `reply`.
const Yaml& name_in(const Yaml& step) {
    if (step.is_scalar()) {
        return step;
    }
    if (!step.is_map() || step.keys.empty()) {
        step.reject("expected a step, such as `put: QUEUE`");
    }
    if (step.keys.size() > 1) {
        step.keys[1].reject(fmt::format(
            "a step has one name. Indent '{}' under '{}' if it is an option of that, or else start "
            "a new step with a dash",
            step.keys[1].text(), step.keys[0].text()));
    }
    return step.keys.front();
}

}  // namespace

const Step* Builder::read_steps(const Yaml& list, const Step* next) {
    const std::span<const Yaml> steps = list.list();
    // From the end, so that each step can be given its successor.
    for (std::size_t index = steps.size(); index-- > 0;) {
        const Yaml& step = steps[index];
        try {
            const Yaml& name = name_in(step);
            if (kind_named(name).nature == StepKind::Nature::final && index + 1 < steps.size()) {
                steps[index + 1].reject("this step can never run, since it follows " + name.text());
            }
            const Yaml nothing{.position = step.position};
            next = read_step(name, step.is_map() ? step.items.front() : nothing, next);
        } catch (const document::Mistake& mistake) {
            mistakes_.push_back(mistake);
        }
    }
    return next;
}

const Step* Builder::read_side_steps(const Yaml& list) {
    const bool could_wait = std::exchange(may_wait_, false);
    const bool had_outlet = has_outlet_;
    const Step* first = read_steps(list, nullptr);
    may_wait_ = could_wait;
    has_outlet_ = had_outlet;
    return first;
}

const Step* Builder::read_step(const Yaml& name, const Yaml& value, const Step* next) {
    const StepKind& kind = kind_named(name);
    if (kind.nature == StepKind::Nature::waiting && !may_wait_) {
        name.reject(
            fmt::format("{} cannot be among the steps of on_error or of a request", kind.name));
    }
    has_outlet_ |=
        kind.nature == StepKind::Nature::outlet || kind.nature == StepKind::Nature::final;
    next_ = next;
    std::unique_ptr<Step> step = kind.read(value, *this);
    step->title = fmt::format("{} at line {}", kind.name, name.position.line);
    step->next = next;
    return flow_.steps.emplace_back(std::move(step)).get();
}

void Builder::use_queue(QueueUse use, const Yaml& place) const {
    use.position = place.position;
    flow_.queues.push_back(std::move(use));
    flow_.needs_queue_manager = true;
}

std::string Builder::read_path(const Yaml& path) const {
    if (path.text().empty() || path.text().find('\0') != std::string::npos) {
        path.reject("expected the name of a file");
    }
    return std::filesystem::path{folder_} / path.text();
}

NamedTemplates Builder::read_named_templates(
    const Yaml* map, const std::function<void(const Yaml&)>& check_name) const {
    NamedTemplates templates;
    if (map != nullptr) {
        map->require_map();
        for (std::size_t index = 0; index < map->keys.size(); ++index) {
            check_name(map->keys[index]);
            templates.emplace_back(map->keys[index].text(), read_template(map->items[index]));
        }
    }
    return templates;
}

Fields long_form(const Yaml& value, std::initializer_list<std::string_view> options) {
    static const Yaml nothing;
    return {value.is_scalar() ? nothing : value, options};
}

const Yaml& main_option(const Yaml& value, const Fields& fields, std::string_view key) {
    return value.is_scalar() ? value : fields.require(key);
}

std::optional<bool> read_flag(const Fields& fields, std::string_view key) {
    const Yaml* value = fields.find(key);
    return value != nullptr ? std::optional{value->flag()} : std::nullopt;
}

const std::string& read_queue_name(const Yaml& name) {
    if (const Result<void> valid = check_queue_name(name.text()); !valid) {
        name.reject(valid.error().message);
    }
    return name.text();
}

Result<void> check_queue_name(std::string_view name) {
    if (is_valid_name(name) && name.size() <= QueueName::capacity) {
        return {};
    }
    return fail(fmt::format(
        "'{:.100}' cannot be the name of a queue or queue manager, which has up to 48 letters, "
        "digits and . / _ %",
        name));
}

}  // namespace quoin::flow
