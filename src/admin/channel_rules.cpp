#include "admin/channel_rules.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/filter.hpp"
#include "engine/channel_rule_store.hpp"
#include "engine/queue_manager.hpp"
#include "security/wildcards.hpp"

namespace quoin::admin {
namespace {

using engine::ChannelRuleStore;
using objects::Access;
using objects::Attribute;
using objects::Definition;
using security::ChannelRule;
using RuleAction = SetChannelRule::Action;
using Texts = std::vector<std::string>;

Attempt<Shown> save(ChannelRuleStore& store, const ChannelRule& rule) {
    if (const Outcome<void> saved = store.save(rule); !saved) {
        return failure(Cause::queue_manager, {}, saved.error().explanation);
    }
    return {};
}

Attempt<Shown> remove_all(ChannelRuleStore& store, const ChannelRule& like) {
    std::vector<ChannelRule::Key> keys;
    for (const auto& [key, rule] : store.book().rules()) {
        if (key.profile == like.key().profile && key.type == like.type()) {
            keys.push_back(key);
        }
    }
    store.erase(keys);
    return {};
}

Attempt<void> check_overlap(const security::RuleBook& book, const ChannelRule& rule) {
    for (const auto& [key, other] : book.rules()) {
        const ChannelRule::Key& own = rule.key();
        if (key.profile == own.profile && key.type == own.type && key.partner == own.partner &&
            key.issuer == own.issuer && rule.address().crosses(other.address())) {
            return failure(Cause::overlapping_range, {},
                           fmt::format("Neither it nor {} would be the more specific.",
                                       other.identity_text()));
        }
    }
    return {};
}

Attempt<Shown> set_mapping(ChannelRuleStore& store, const ChannelRule& rule, RuleAction action) {
    const bool exists = store.book().find(rule.key()) != nullptr;
    if (action == RuleAction::remove) {
        if (!exists) {
            return failure(Cause::no_rule, {},
                           fmt::format("There is no {}.", rule.identity_text()));
        }
        store.erase({&rule.key(), 1});
        return {};
    }
    if (exists && action == RuleAction::add) {
        return failure(Cause::rule_exists, {}, "Add ACTION(REPLACE) to set it afresh.");
    }
    return check_overlap(store.book(), rule).and_then([&] { return save(store, rule); });
}

/// The list that is left when the command's entries have been added to the old, or removed.
Attempt<Texts> changed_list(Texts list, const ChannelRule& given, RuleAction action) {
    for (const std::string& entry : given.list()) {
        if (action != RuleAction::remove) {
            if (std::ranges::count(list, entry) == 0) {
                list.push_back(entry);
            }
        } else if (std::erase(list, entry) == 0) {
            return failure(Cause::no_rule, {},
                           fmt::format("{} does not list '{}'.", given.identity_text(), entry));
        }
    }
    return check_list_length(given.list_selector(), list.size()).map([&] { return list; });
}

Attempt<Shown> set_list(ChannelRuleStore& store, const ChannelRule& given,
                        const SetChannelRule& command) {
    const ChannelRule* old =
        command.action == RuleAction::replace ? nullptr : store.book().find(given.key());
    const Attempt<Texts> list =
        changed_list(old == nullptr ? Texts{} : old->list(), given, command.action);
    if (!list) {
        return failure_of(list);
    }
    if (list->empty()) {
        return remove_all(store, given);
    }
    Definition definition = (old == nullptr ? given : *old).definition();
    if (command.action == RuleAction::add) {
        for (const auto& [selector, value] : command.assignments) {
            definition.set(selector, value);
        }
    }
    definition.set(given.list_selector(), *list);
    return save(store, ChannelRule::from(std::move(definition)).value());
}

/// Whether it is part of what the rule matches or does.
bool is_essential(const Attribute& attribute, const objects::Value& value) {
    return attribute.access == Access::name || attribute.access == Access::subtype ||
           (attribute.effect == objects::Effect::acts &&
            value != objects::value_of(attribute, attribute.initial));
}

ShownObject show(const ChannelRule& rule, const Display& display) {
    ShownObject shown;
    for (const Attribute& attribute : objects::attributes_of(objects::Kind::channel_rule)) {
        const objects::Value& value = rule.definition().value(attribute.selector);
        const bool is_asked_for =
            display.all_attributes ||
            std::ranges::count(display.attributes, attribute.selector) > 0 ||
            std::ranges::count(display.filters, std::optional{attribute.selector},
                               &Filter::selector) > 0;
        if (rule.has(attribute.selector) && (is_asked_for || is_essential(attribute, value))) {
            shown.push_back({&attribute, value});
        }
    }
    return shown;
}

bool is_selected(const ChannelRule& rule, const DisplayChannelRules& command) {
    using Match = DisplayChannelRules::Match;
    const std::string& asked = command.display.subject.name;
    const bool has_profile =
        rule.profile() == asked ||
        (command.match == Match::generic && security::matches_wildcards(asked, rule.profile())) ||
        (command.match == Match::all && security::wildcards_intersect(asked, rule.profile()));
    return has_profile && (!command.type || security::rule_type_of(*command.type) == rule.type()) &&
           std::ranges::all_of(command.display.filters, [&](const Filter& filter) {
               return filter.selector && rule.has(*filter.selector) &&
                      passes(rule.definition(), filter);
           });
}

trust::Certificate certificate_named(const std::string& name) {
    return trust::PeerName::parse(name).value().as_certificate().value_or(trust::Certificate{});
}

security::Candidate candidate_for(const CheckChannelRules& command, const Definition& channel) {
    security::Partner partner{.channel = command.channel,
                              .address = command.address,
                              .user = command.user,
                              .queue_manager = command.queue_manager};
    if (!command.subject.empty()) {
        partner.certificate = certificate_named(command.subject);
        partner.certificate->issuer = certificate_named(command.issuer).subject;
    }
    const bool has_user = objects::find_attribute(channel.kind(), MQCACH_MCA_USER_ID) != nullptr &&
                          !channel.text(MQCACH_MCA_USER_ID).empty();
    return {.partner = std::move(partner),
            .user = has_user ? std::string{channel.text(MQCACH_MCA_USER_ID)}
                             : command.user.value_or(std::string{security::administrator_name}),
            .password = security::Candidate::Password::assumed};
}

Shown shown_by(const security::Verdict& verdict, const Display& display) {
    if (verdict.rule) {
        return {.objects = {show(*verdict.rule, display)}};
    }
    return {.channel_user = verdict.admission.value().user};
}

}  // namespace

Attempt<Shown> set_rule(engine::QueueManager& queue_manager, const SetChannelRule& command) {
    ChannelRuleStore& store = queue_manager.channel_rules();
    const ChannelRule rule =
        ChannelRule::from(rule_definition(command.profile, command.type, command.assignments))
            .value();
    if (command.action == RuleAction::remove_all) {
        return remove_all(store, rule);
    }
    return rule.is_mapping() ? set_mapping(store, rule, command.action)
                             : set_list(store, rule, command);
}

Attempt<Shown> display_rules(const engine::QueueManager& queue_manager,
                             const DisplayChannelRules& command) {
    Shown shown{.are_rules_disabled = engine::rules_in_force(queue_manager) == nullptr};
    for (const auto& [key, rule] : queue_manager.channel_rules().book().rules()) {
        if (is_selected(rule, command)) {
            shown.objects.push_back(show(rule, command.display));
        }
    }
    if (shown.objects.empty()) {
        return failure(Cause::no_rule, command.display.subject.name);
    }
    return shown;
}

void check_rules(const engine::QueueManager& queue_manager, const CheckChannelRules& command,
                 Callback<Attempt<Shown>> done) {
    const Definition* channel = queue_manager.stored(objects::Family::channel, command.channel);
    if (channel == nullptr) {
        done(failure(Cause::no_channel, command.channel));
        return;
    }
    if (const security::RuleBook* book = engine::rules_in_force(queue_manager)) {
        if (const auto verdict = security::screen_address(*book, command.address); verdict.rule) {
            done(shown_by(verdict, command.display));
            return;
        }
    }
    // Nobody gives up on a command, so the answer itself keeps the request.
    const auto request = std::make_shared<security::Request>();
    *request = engine::screen(
        queue_manager, candidate_for(command, *channel),
        [request, display = command.display, done = std::move(done)](
            const security::Verdict& verdict) mutable { done(shown_by(verdict, display)); });
}

}  // namespace quoin::admin
