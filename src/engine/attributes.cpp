#include "engine/attributes.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/triggering.hpp"
#include "quoin/extensions.h"

namespace quoin::engine {
namespace {

using objects::Attribute;
using objects::Kind;
using objects::Selector;

constexpr std::size_t most_selectors = 256;

bool is_integer(Selector selector) {
    return selector >= MQIA_FIRST && selector <= MQIA_LAST;
}

Outcome<void> check_count(std::size_t selectors) {
    if (selectors > most_selectors) {
        return refuse(
            Reason::selector_limit_exceeded,
            fmt::format("{} selectors are more than the {} allowed", selectors, most_selectors));
    }
    return {};
}

tl::unexpected<Refusal> bad_selector(Selector selector, std::string_view verb, Kind kind) {
    return refuse(Reason::selector_error, fmt::format("{} cannot use selector {} on a {}", verb,
                                                      selector, objects::keyword_of(kind)));
}

const Attribute* inquirable(Kind kind, Selector selector) {
    const Attribute* attribute = objects::find_attribute(kind, selector);
    return attribute != nullptr && attribute->inquirable ? attribute : nullptr;
}

/// An attribute that another kind in the same family has earns only a warning.
const Attribute* inquirable_in_family(Kind kind, Selector selector) {
    for (const Kind other : objects::all_kinds()) {
        const Attribute* attribute = inquirable(other, selector);
        if (attribute != nullptr && objects::family_of(other) == objects::family_of(kind)) {
            return attribute;
        }
    }
    return nullptr;
}

void append_value(AttributeValues& values, const Attribute& attribute,
                  const objects::Value& value) {
    if (is_integer(attribute.selector)) {
        values.integers.push_back(std::get<std::int32_t>(value));
        return;
    }
    const auto append_field = [&](const std::string& text) {
        const std::size_t end = values.characters.size() + attribute.length;
        values.characters += text;
        values.characters.resize(end, ' ');
    };
    if (const auto* names = std::get_if<std::vector<std::string>>(&value)) {
        std::ranges::for_each(*names, append_field);
    } else {
        append_field(std::get<std::string>(value));
    }
}

objects::Value not_applicable(const Attribute& attribute) {
    if (is_integer(attribute.selector)) {
        return MQIAV_NOT_APPLICABLE;
    }
    return std::string(attribute.length, '*');
}

/// Of several warnings, the one that was found first is reported.
void cut_to_room(Inquired& answer, const InquireRequest& request) {
    const auto cut = [&answer](auto& values, std::int32_t room, Reason warning) {
        if (std::cmp_greater(values.size(), room)) {
            values.resize(static_cast<std::size_t>(room));
            answer.warning = answer.warning == Reason::none ? warning : answer.warning;
        }
    };
    cut(answer.values.integers, request.integer_count, Reason::int_attr_count_too_small);
    cut(answer.values.characters, request.character_length, Reason::char_attrs_too_short);
}

Outcome<const objects::Definition*> definition_of(const Core& core, const Handle& handle) {
    const bool is_process = !handle.process.empty();
    const std::string& name = is_process ? handle.process : handle.namelist;
    if (name.empty()) {
        return handle.named() ? &handle.named()->definition : &core.directory.queue_manager();
    }
    if (const auto* found = core.directory.find(
            is_process ? objects::Family::process : objects::Family::namelist, name)) {
        return found;
    }
    return refuse(Reason::object_changed, fmt::format("{} {} was deleted after it was opened",
                                                      is_process ? "process" : "namelist", name));
}

Outcome<Inquired> read_values(const objects::Definition& definition, const Queue* queue,
                              const InquireRequest& request) {
    if (request.integer_count < 0) {
        return refuse(Reason::int_attr_count_error, "IntAttrCount is negative");
    }
    if (request.character_length < 0) {
        return refuse(Reason::char_attr_length_error, "CharAttrLength is negative");
    }
    Inquired answer;
    for (const Selector selector : request.selectors) {
        if (const Attribute* own = inquirable(definition.kind(), selector)) {
            append_value(answer.values, *own,
                         queue != nullptr ? queue->value(selector) : definition.value(selector));
        } else if (const Attribute* other = inquirable_in_family(definition.kind(), selector)) {
            append_value(answer.values, *other, not_applicable(*other));
            answer.warning = Reason::selector_not_for_type;
        } else {
            return bad_selector(selector, "MQINQ", definition.kind());
        }
    }
    cut_to_room(answer, request);
    return answer;
}

Reason reason_for_bad_value(Selector selector) {
    switch (selector) {
        case MQIA_INHIBIT_GET:
        case MQIA_INHIBIT_PUT:
            return Reason::inhibit_value_error;
        case MQIA_TRIGGER_CONTROL:
            return Reason::trigger_control_error;
        case MQIA_TRIGGER_DEPTH:
            return Reason::trigger_depth_error;
        case MQIA_TRIGGER_MSG_PRIORITY:
            return Reason::trigger_msg_priority_err;
        case MQIA_TRIGGER_TYPE:
            return Reason::trigger_type_error;
        default:
            return is_integer(selector) ? Reason::int_attrs_array_error : Reason::char_attrs_error;
    }
}

/// Hands out an MQSET's values in the order of its selectors.
class ValueReader {
public:
    explicit ValueReader(const AttributeValues& values)
        : integers_(values.integers), characters_(values.characters) {}

    Outcome<objects::Value> next(const Attribute& attribute) {
        if (is_integer(attribute.selector)) {
            if (integers_.empty()) {
                return refuse(Reason::int_attr_count_error,
                              "there are fewer integers than integer selectors");
            }
            return std::exchange(integers_, integers_.subspan(1)).front();
        }
        if (characters_.size() < attribute.length) {
            return refuse(
                Reason::char_attr_length_error,
                fmt::format("{} needs {} characters", attribute.keyword, attribute.length));
        }
        const std::string_view field = characters_.substr(0, attribute.length);
        characters_.remove_prefix(attribute.length);
        return std::string{unpadded(field)};
    }

private:
    std::span<const std::int32_t> integers_;
    std::string_view characters_;
};

/// What an MQSET asks for.
struct Change {
    objects::Definition definition;
    bool holds_triggering = false;
};

Outcome<Change> changed(objects::Definition definition, const SetRequest& request) {
    bool holds_triggering = false;
    ValueReader values{request.values};
    for (const Selector selector : request.selectors) {
        const Attribute* attribute = objects::find_attribute(definition.kind(), selector);
        if (attribute == nullptr || !attribute->settable_by_application) {
            return bad_selector(selector, "MQSET", definition.kind());
        }
        Outcome<objects::Value> value = values.next(*attribute);
        if (!value) {
            return failure_of(value);
        }
        if (selector == MQIA_TRIGGER_CONTROL && *value == objects::Value{QUOIN_TC_OFF_WHILE_OPEN}) {
            holds_triggering = true;
            continue;
        }
        if (const Result<void> valid = objects::check_value(*attribute, *value); !valid) {
            return refuse(reason_for_bad_value(selector), valid.error().message);
        }
        definition.set(selector, std::move(*value));
    }
    return Change{std::move(definition), holds_triggering};
}

void apply(Core& core, const Handle& handle, Change change) {
    const bool only_holds =
        change.holds_triggering && change.definition == handle.named()->definition;
    if (change.holds_triggering) {
        hold_triggering(core, handle);
    }
    if (!only_holds) {
        core.redefine(std::move(change.definition));
    }
}

}  // namespace

Outcome<Inquired> inquire_attributes(const Core& core, const Handle& handle,
                                     const InquireRequest& request) {
    return handle.require(MQOO_INQUIRE, "MQOO_INQUIRE", Reason::not_open_for_inquire)
        .and_then([&] { return check_count(request.selectors.size()); })
        .and_then([&] { return handle.check_current(); })
        .and_then([&] { return definition_of(core, handle); })
        .and_then([&](const objects::Definition* definition) {
            return read_values(*definition, handle.named().get(), request);
        });
}

Outcome<void> set_attributes(Core& core, const Handle& handle, const SetRequest& request) {
    return handle.require(MQOO_SET, "MQOO_SET", Reason::not_open_for_set)
        .and_then([&] { return check_count(request.selectors.size()); })
        .and_then([&] { return handle.check_current(); })
        .and_then([&] { return changed(handle.named()->definition, request); })
        .map([&](Change change) { apply(core, handle, std::move(change)); });
}

}  // namespace quoin::engine
