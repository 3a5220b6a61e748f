#include "admin/validate.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "admin/authority.hpp"
#include "admin/channel_rules.hpp"
#include "admin/clusters/tending.hpp"
#include "admin/tls_commands.hpp"
#include "base/invariant.hpp"
#include "base/names.hpp"

namespace quoin::admin {
namespace {

using objects::Attribute;
using objects::Family;

enum class Generic : bool { refused, allowed };

std::string_view noun_of(Family family) {
    switch (family) {
        case Family::cluster_member:
            return "member's name";
        case Family::queue:
        case Family::cluster_queue:
            return "queue";
        case Family::channel:
        case Family::client_channel:
            return "channel";
        case Family::process:
            return "process";
        case Family::namelist:
            return "namelist";
        case Family::authentication:
            return "name for authentication information";
        case Family::listener:
            return "listener";
        case Family::service:
            return "service";
        case Family::topic:
        case Family::cluster_topic:
            return "topic";
        case Family::subscription:
        case Family::subscription_status:
            return "subscription";
        case Family::topic_status:
            return "topic string";
        default:
            return "name of this type";
    }
}

Attempt<void> check_name(Family family, std::string_view name, Generic generic = Generic::refused) {
    if (family == Family::queue_manager) {
        return {};
    }
    if (generic == Generic::allowed && name.ends_with('*')) {
        name.remove_suffix(1);
        if (name.empty()) {
            return {};
        }
    }
    const auto kinds = objects::all_kinds();
    const Attribute& attribute =
        objects::attributes_of(*std::ranges::find(kinds, family, objects::family_of)).front();
    const bool is_any_text = attribute.type == objects::Type::text;
    const bool is_well_formed =
        is_any_text ? !name.empty() || family == Family::topic_status : is_valid_name(name);
    if (is_well_formed && name.size() <= attribute.length) {
        return {};
    }
    return failure(
        name.size() > attribute.length ? Cause::text_too_long : Cause::bad_name, {},
        fmt::format("A {} has {}.{}", noun_of(family), objects::allowed_values(attribute),
                    name.ends_with('*') ? " Only DISPLAY takes a generic name." : ""));
}

Cause cause_of_refusal(const Attribute& attribute, const objects::Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        if (text->size() > attribute.length) {
            return Cause::text_too_long;
        }
        return attribute.type == objects::Type::name ? Cause::bad_name : Cause::bad_value;
    }
    return attribute.type == objects::Type::text_list ? Cause::text_too_long : Cause::bad_value;
}

Attempt<void> check_assignments(const Subject& subject, std::span<const Assignment> assignments) {
    invariant(subject.kind.has_value(), "a command that assigns attributes names a kind");
    for (const auto& [selector, value] : assignments) {
        const Attribute* attribute = objects::find_attribute(*subject.kind, selector);
        if (attribute == nullptr || attribute->access != objects::Access::settable) {
            return failure(Cause::bad_value, {},
                           fmt::format("Attribute {} cannot be set on a {}.", selector,
                                       objects::keyword_of(*subject.kind)));
        }
        if (const auto checked = objects::check_value(*attribute, value); !checked) {
            return failure(cause_of_refusal(*attribute, value), {}, checked.error().message + '.');
        }
        if (const auto checked = check_tls_assignment({selector, value}); !checked) {
            return checked;
        }
    }
    return {};
}

Attempt<void> check_name(const Subject& subject, Generic generic = Generic::refused) {
    return subject.identifier ? Attempt<void>{} : check_name(subject.family, subject.name, generic);
}

struct Validator {
    Attempt<void> operator()(const Define& define) const {
        return check_name(define.subject)
            .and_then([&] {
                return check_name(define.subject.family, define.like.value_or(define.subject.name));
            })
            .and_then([&] { return check_assignments(define.subject, define.assignments); });
    }
    Attempt<void> operator()(const Alter& alter) const {
        return check_name(alter.subject).and_then([&] {
            return check_assignments(alter.subject, alter.assignments);
        });
    }
    Attempt<void> operator()(const Delete& deletion) const { return check_name(deletion.subject); }
    Attempt<void> operator()(const Clear& clear) const { return check_name(clear.subject); }
    Attempt<void> operator()(const Display& display) const {
        return check_name(display.subject, Generic::allowed);
    }
    Attempt<void> operator()(const ExplainTriggering& explain) const {
        return check_name(explain.subject);
    }
    Attempt<void> operator()(const ExplainRoute& explain) const {
        if (explain.subject.name.ends_with('*')) {
            return failure(Cause::bad_name, {}, "DISPLAY ROUTE takes the name of one queue.");
        }
        const std::string& owner = explain.queue_manager;
        if (!owner.empty() && !(is_valid_name(owner) && QueueManagerName::if_fits(owner))) {
            return failure(Cause::bad_name, {}, "QMNAME takes the name of a queue manager.");
        }
        return check_name(explain.subject);
    }
    Attempt<void> operator()(const TendCluster& command) const {
        return clusters::validate(command);
    }
    Attempt<void> operator()(const Control& control) const { return check_name(control.subject); }
    Attempt<void> operator()(const Maintain& maintain) const {
        return maintain.initiation_queue.empty()
                   ? Attempt<void>{}
                   : check_name(Family::queue, maintain.initiation_queue);
    }
    Attempt<void> operator()(const AuthorityCommand& command) const {
        return validate_authority_command(command);
    }
    Attempt<void> operator()(const SetChannelRule& set) const { return validate_rule_command(set); }
    Attempt<void> operator()(const DisplayChannelRules& display) const {
        return validate_rule_command(display);
    }
    Attempt<void> operator()(const CheckChannelRules& check) const {
        return validate_rule_command(check);
    }
    Attempt<void> operator()(const Ping&) const { return {}; }
    Attempt<void> operator()(const RefreshSecurity&) const { return {}; }
    Attempt<void> operator()(const Unsupported& unsupported) const {
        return failure(Cause::unsupported, unsupported.feature);
    }
};

}  // namespace

Attempt<void> validate(const Command& command) {
    return std::visit(Validator{}, command);
}

}  // namespace quoin::admin
