#include <algorithm>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/channel_rules.hpp"
#include "base/names.hpp"
#include "security/rule_book.hpp"

namespace quoin::admin {
namespace {

using objects::Attribute;
using objects::Kind;
using objects::Selector;
using security::ChannelRule;
using RuleAction = SetChannelRule::Action;
using Texts = std::vector<std::string>;

constexpr std::size_t most_users = 100;
constexpr std::size_t most_addresses = 256;

const Attribute& attribute_of(Selector selector) {
    return *objects::find_attribute(Kind::channel_rule, selector);
}

bool is_default(const Attribute& attribute, const objects::Value& value) {
    return value == objects::value_of(attribute, attribute.initial);
}

bool is_generic_name(std::string name) {
    std::ranges::replace(name, '*', 'A');
    return is_valid_name(name);
}

Attempt<void> check_profile(const std::string& profile) {
    if (profile.size() <= MQ_CHANNEL_NAME_LENGTH && is_generic_name(profile)) {
        return {};
    }
    return failure(Cause::bad_profile, {},
                   "A profile has 1 to 20 characters from A-Z a-z 0-9 . / _ % *");
}

/// These lists may be longer than the table's others.
Attempt<void> check_list(const Attribute& attribute, const Texts& list) {
    for (const std::string& entry : list) {
        if (entry.empty() || entry.size() > attribute.length) {
            return failure(Cause::text_too_long, {},
                           fmt::format("Each entry of {} has 1 to {} bytes.", attribute.keyword,
                                       attribute.length));
        }
    }
    return check_list_length(attribute.selector, list.size());
}

Attempt<void> check_assignment(const Assignment& assignment) {
    const auto& [selector, value] = assignment;
    const Attribute* attribute = objects::find_attribute(Kind::channel_rule, selector);
    if (attribute == nullptr || attribute->access != objects::Access::settable ||
        !objects::has_type_of(*attribute, value)) {
        return failure(Cause::bad_value, {},
                       fmt::format("Attribute {} cannot be set so on a CHLAUTH.", selector));
    }
    if (const auto* const list = std::get_if<Texts>(&value)) {
        return check_list(*attribute, *list);
    }
    const auto* const text = std::get_if<std::string>(&value);
    if (const auto checked = objects::check_value(*attribute, value); !checked) {
        return failure(text != nullptr ? Cause::text_too_long : Cause::bad_value, {},
                       checked.error().message + '.');
    }
    if (selector == MQCACH_SSL_PEER_NAME || selector == MQCA_SSL_CERT_ISSUER_NAME) {
        if (const auto name = trust::PeerName::parse(std::get<std::string>(value)); !name) {
            return failure(Cause::bad_value, {},
                           fmt::format("In {}, {}.", attribute->keyword, name.error().message));
        }
    }
    if (selector == MQCA_REMOTE_Q_MGR_NAME && !is_default(*attribute, value) &&
        !is_generic_name(std::get<std::string>(value))) {
        return failure(Cause::bad_name, {}, "QMNAME takes A-Z a-z 0-9 . / _ % *");
    }
    return {};
}

Attempt<void> check_assignments(const std::vector<Assignment>& assignments) {
    for (const Assignment& assignment : assignments) {
        if (auto checked = check_assignment(assignment); !checked) {
            return checked;
        }
    }
    return {};
}

/// What is at its default says nothing, so it may stand anywhere, as tools write it.
Attempt<void> check_relevance(const SetChannelRule& command, const ChannelRule& rule) {
    const auto word = [&](Selector selector) {
        return attribute_of(selector).word_of(rule.definition().integer(selector)).value_or("");
    };
    for (const auto& [selector, value] : command.assignments) {
        const Attribute& attribute = attribute_of(selector);
        if (is_default(attribute, value)) {
            continue;
        }
        if (!rule.type_has(selector)) {
            return failure(
                Cause::not_for_rule_type, {},
                fmt::format("TYPE({}) takes no {}.", word(MQIACF_CHLAUTH_TYPE), attribute.keyword));
        }
        if (command.action == RuleAction::remove_all) {
            return failure(Cause::not_for_rule_action, {},
                           fmt::format("ACTION(REMOVEALL) takes no {}: it removes every record of "
                                       "the profile and type. ACTION(REMOVE) removes one.",
                                       attribute.keyword));
        }
        if (command.action != RuleAction::remove && !rule.has(selector)) {
            return failure(Cause::not_for_user_source, {},
                           fmt::format("USERSRC({}) takes no {}.", word(MQIACH_USER_SOURCE),
                                       attribute.keyword));
        }
    }
    return {};
}

/// The parameter without which a rule of this type would match nobody in particular.
Selector subject_of(const ChannelRule& rule) {
    for (const Selector selector :
         {MQCACH_SSL_PEER_NAME, MQCACH_CLIENT_USER_ID, MQCA_REMOTE_Q_MGR_NAME,
          MQCACH_MCA_USER_ID_LIST, MQCACH_CONNECTION_NAME_LIST}) {
        if (rule.type_has(selector)) {
            return selector;
        }
    }
    return MQCACH_CONNECTION_NAME;
}

Attempt<void> check_completeness(const SetChannelRule& command, const ChannelRule& rule) {
    if (command.action == RuleAction::remove_all) {
        return {};
    }
    const Attribute& subject = attribute_of(subject_of(rule));
    const bool empties_list =
        command.action == RuleAction::replace && !rule.is_mapping() &&
        std::ranges::count(command.assignments, subject.selector, &Assignment::selector) > 0;
    if (is_default(subject, rule.definition().value(subject.selector)) && !empties_list) {
        return failure(Cause::bad_value, {},
                       fmt::format("This TYPE of record needs {}.", subject.keyword));
    }
    if (command.action != RuleAction::remove && rule.has(MQCACH_MCA_USER_ID) &&
        rule.definition().text(MQCACH_MCA_USER_ID).empty()) {
        return failure(Cause::bad_value, {},
                       "USERSRC(MAP), which is the default, needs MCAUSER. USERSRC(CHANNEL) lets "
                       "the partner in as it is, and USERSRC(NOACCESS) blocks it.");
    }
    return {};
}

Attempt<void> check_single_partner(const CheckChannelRules& command) {
    const auto is_single_name = [](const std::string& text) {
        return trust::PeerName::parse(text).value().as_certificate().has_value();
    };
    const auto address = security::single_address(command.address);
    if (!command.address.empty() && (!address.is_single() || address.is_host_name())) {
        return failure(Cause::generic_in_check, "ADDRESS", "Give one IP address.");
    }
    if (!is_single_name(command.subject) || !is_single_name(command.issuer)) {
        return failure(Cause::generic_in_check, "SSLPEER or SSLCERTI");
    }
    if (command.channel.find('*') != std::string::npos) {
        return failure(Cause::generic_in_check, "CHLAUTH", "Give the name of a channel.");
    }
    if (command.queue_manager && command.queue_manager->find('*') != std::string::npos) {
        return failure(Cause::generic_in_check, "QMNAME");
    }
    return {};
}

}  // namespace

Attempt<void> check_list_length(Selector selector, std::size_t length) {
    const std::size_t most = selector == MQCACH_MCA_USER_ID_LIST ? most_users : most_addresses;
    if (length <= most) {
        return {};
    }
    return failure(Cause::bad_value, {},
                   fmt::format("{} holds up to {} entries.", attribute_of(selector).keyword, most));
}

objects::Definition rule_definition(std::string_view profile, std::int32_t type,
                                    const std::vector<Assignment>& assignments) {
    objects::Definition definition{Kind::channel_rule, profile};
    definition.set(MQIACF_CHLAUTH_TYPE, type);
    for (const auto& [selector, value] : assignments) {
        definition.set(selector, value);
    }
    return definition;
}

Attempt<void> validate_rule_command(const SetChannelRule& command) {
    if (!security::rule_type_of(command.type)) {
        return failure(Cause::bad_value, {}, "There is no such TYPE of record.");
    }
    if (command.type == MQCAUT_BLOCKADDR && command.profile != "*") {
        return failure(Cause::bad_profile, {},
                       "TYPE(BLOCKADDR) applies before the channel is known, so its profile is *. "
                       "For one channel, use TYPE(ADDRESSMAP) USERSRC(NOACCESS).");
    }
    const auto compile = [&] {
        return ChannelRule::from(
                   rule_definition(command.profile, command.type, command.assignments))
            .map_error([](const Error& error) {
                return Failure{Cause::bad_address, {}, error.message + '.'};
            });
    };
    return check_profile(command.profile)
        .and_then([&] { return check_assignments(command.assignments); })
        .and_then(compile)
        .and_then([&](const ChannelRule& rule) {
            return check_relevance(command, rule).and_then([&] {
                return check_completeness(command, rule);
            });
        });
}

Attempt<void> validate_rule_command(const DisplayChannelRules& command) {
    return check_profile(command.display.subject.name);
}

Attempt<void> validate_rule_command(const CheckChannelRules& command) {
    if (command.user.has_value() == command.queue_manager.has_value()) {
        return failure(Cause::bad_value, {}, "MATCH(RUNCHECK) needs either CLNTUSER or QMNAME.");
    }
    return check_profile(command.channel)
        .and_then([&] {
            return check_assignments({{MQCACH_SSL_PEER_NAME, command.subject},
                                      {MQCA_SSL_CERT_ISSUER_NAME, command.issuer},
                                      {MQCACH_CLIENT_USER_ID, command.user.value_or("")}});
        })
        .and_then([&] { return check_single_partner(command); });
}

}  // namespace quoin::admin
