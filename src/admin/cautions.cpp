#include "admin/cautions.hpp"

#include <algorithm>
#include <span>

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "admin/clusters/rules.hpp"
#include "admin/message_channels.hpp"
#include "admin/mqsc/parser.hpp"
#include "base/connection_name.hpp"
#include "base/names.hpp"

namespace quoin::admin {
namespace {

using objects::Attribute;
using objects::Effect;
using Cautions = std::vector<Caution>;

bool is_dormant(objects::Kind kind) {
    const auto has = [&](Effect effect) {
        return std::ranges::count(objects::attributes_of(kind), effect, &Attribute::effect) > 0;
    };
    return has(Effect::dormant) && !has(Effect::acts) && kind != objects::Kind::policy;
}

bool is_host_name(std::string_view address) {
    return address.find(':') == std::string_view::npos &&
           address.find_first_not_of("0123456789.*") != std::string_view::npos;
}

std::string_view consequence_of(Effect effect) {
    switch (effect) {
        case Effect::stored:
            return "has no effect: it tunes IBM MQ's internals, or its accounting and statistics";
        case Effect::dormant:
            return "has no effect: it belongs to a feature that Quoin does not have yet";
        case Effect::refuses:
            return "promises protection that Quoin lacks, so what it would protect cannot be used";
        default:
            return {};
    }
}

/// A definition may have any of these, as in IBM MQ, and is found out only when it is started.
Result<void> check_for_mover(objects::Kind kind, objects::Selector selector,
                             const objects::Value& value) {
    const auto ignore = [](const auto& /*parsed*/) {};
    if (selector == MQIACH_XMIT_PROTOCOL_TYPE && value != objects::Value{MQXPT_TCP}) {
        return fail("Quoin has only TCP");
    }
    if (selector == MQCACH_CONNECTION_NAME && !unpadded(std::get<std::string>(value)).empty()) {
        const auto& text = std::get<std::string>(value);
        // A CLUSRCVR may leave its host for the queue manager to fill in.
        const bool lacks_host =
            kind == objects::Kind::cluster_receiver_channel && text.starts_with('(');
        return parse_endpoints(lacks_host ? "localhost" + text : text).map(ignore);
    }
    return selector == MQCACH_LOCAL_ADDRESS
               ? parse_outsets(std::get<std::string>(value)).map(ignore)
               : Result<void>{};
}

Cautions about(const Subject& subject, std::span<const Assignment> assignments) {
    const objects::Kind kind = subject.kind.value_or(objects::Kind::queue_manager);
    if (is_dormant(kind)) {
        // Every dump defines the SYSTEM objects again, whether or not the site uses them.
        if (subject.name.starts_with("SYSTEM.")) {
            return {};
        }
        return {{.text = fmt::format("{} is stored, but Quoin does not use {} definitions",
                                     subject.name, objects::keyword_of(kind))}};
    }
    Cautions cautions;
    for (const auto& [selector, value] : assignments) {
        const Attribute& attribute = *objects::find_attribute(kind, selector);
        const std::string_view consequence = consequence_of(attribute.effect);
        if (!consequence.empty() && value != objects::value_of(attribute, attribute.initial)) {
            cautions.push_back(
                {attribute.keyword, fmt::format("{} {}", attribute.keyword, consequence)});
        }
        if (const Result<void> usable = check_for_mover(kind, selector, value);
            !usable && is_message_channel(kind)) {
            cautions.push_back(
                {attribute.keyword, fmt::format("{} keeps the channel from starting: {}",
                                                attribute.keyword, usable.error().message)});
        }
        if (kind == objects::Kind::cluster_sender_channel &&
            attribute.keyword.starts_with("CLWL") &&
            value != objects::value_of(attribute, attribute.initial)) {
            cautions.push_back(
                {attribute.keyword,
                 fmt::format("{} has no effect on a CLUSSDR: the partner's CLUSRCVR decides",
                             attribute.keyword)});
        }
        if (selector == MQCACH_IP_ADDRESS && is_host_name(std::get<std::string>(value))) {
            cautions.push_back(
                {attribute.keyword, "IPADDR must be numeric, or the listener cannot start"});
        }
    }
    return cautions;
}

/// What a LIKE object would add is not known here.
Cautions about(const Define& define) {
    Cautions cautions = about(define.subject, define.assignments);
    if (!define.like) {
        objects::Definition definition{*define.subject.kind, define.subject.name};
        for (const auto& [selector, value] : define.assignments) {
            definition.set(selector, value);
        }
        for (std::string& omission : clusters::omissions_of(definition)) {
            cautions.push_back({.text = std::move(omission)});
        }
    }
    return cautions;
}

}  // namespace

Cautions cautions_for(std::string_view command) {
    const auto parsed = mqsc::parse(command);
    if (!parsed) {
        return {};
    }
    if (const auto* define = std::get_if<Define>(&*parsed)) {
        return about(*define);
    }
    if (const auto* alter = std::get_if<Alter>(&*parsed)) {
        return about(alter->subject, alter->assignments);
    }
    const auto* maintain = std::get_if<Maintain>(&*parsed);
    return maintain != nullptr && maintain->task != Maintain::Task::start_channel_initiator &&
                   maintain->task != Maintain::Task::refresh_proxy_subscriptions
               ? Cautions{{.text = "This succeeds, but Quoin has nothing for it to act on"}}
               : Cautions{};
}

}  // namespace quoin::admin
