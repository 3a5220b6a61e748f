#include "security/channel_rule.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "security/wildcards.hpp"

namespace quoin::security {
namespace {

using objects::Definition;
using objects::Selector;
using Texts = std::vector<std::string>;

/// In the order of RuleType.
constexpr std::array type_numbers{MQCAUT_SSLPEERMAP, MQCAUT_USERMAP,   MQCAUT_QMGRMAP,
                                  MQCAUT_ADDRESSMAP, MQCAUT_BLOCKUSER, MQCAUT_BLOCKADDR};

std::string spell(const objects::Attribute& attribute, std::int32_t number) {
    return std::string{attribute.word_of(number).value_or("")};
}

std::string spell(const objects::Attribute& /*attribute*/, const std::string& text) {
    std::string quoted = "'";
    for (const char letter : text) {
        quoted.append(letter == '\'' ? 2 : 1, letter);
    }
    return quoted + '\'';
}

template <typename Item>
std::string spell(const objects::Attribute& attribute, const std::vector<Item>& items) {
    std::string text;
    for (const Item& item : items) {
        text += (text.empty() ? "" : ",") + spell(attribute, item);
    }
    return text;
}

/// Leaves out what the rule lacks, and what goes without saying.
std::string parameters_of(const ChannelRule& rule, std::initializer_list<Selector> selectors) {
    std::string text;
    for (const Selector selector : selectors) {
        const auto& attribute = *objects::find_attribute(objects::Kind::channel_rule, selector);
        const objects::Value& value = rule.definition().value(selector);
        if (rule.has(selector) && (attribute.access != objects::Access::settable ||
                                   value != objects::value_of(attribute, attribute.initial))) {
            text += fmt::format(
                "{}{}({})", text.empty() ? "" : " ", attribute.keyword,
                std::visit([&](const auto& held) { return spell(attribute, held); }, value));
        }
    }
    return text;
}

Result<AddressPattern> address_in(std::string_view text) {
    return AddressPattern::parse(text).map_error([&](const Error& error) {
        return Error{fmt::format("'{}' is not an address pattern: {}", text, error.message)};
    });
}

Definition default_rule(std::string_view profile, std::int32_t type, std::string description) {
    Definition rule{objects::Kind::channel_rule, profile};
    rule.set(MQIACF_CHLAUTH_TYPE, type);
    rule.set(MQCA_CHLAUTH_DESC, std::move(description));
    return rule;
}

}  // namespace

std::optional<RuleType> rule_type_of(std::int32_t number) {
    const auto* const found = std::ranges::find(type_numbers, number);
    if (found == type_numbers.end()) {
        return std::nullopt;
    }
    return static_cast<RuleType>(found - type_numbers.begin());
}

Result<ChannelRule> ChannelRule::from(Definition definition) {
    const auto type = definition.kind() == objects::Kind::channel_rule
                          ? rule_type_of(definition.integer(MQIACF_CHLAUTH_TYPE))
                          : std::nullopt;
    if (!type) {
        return fail("it is no known type of channel authentication record");
    }
    ChannelRule rule{std::move(definition)};
    if (const Result<void> read = rule.read_patterns(); !read) {
        return failure_of(read);
    }
    rule.key_ = {.profile = rank_of_wildcards(rule.profile()),
                 .type = *type,
                 .partner = std::string{rule.definition_.text(MQCACH_CLIENT_USER_ID)},
                 .issuer = rule.issuer_.rank(),
                 .address = rule.address_.rank()};
    if (type == RuleType::certificate_map) {
        rule.key_.partner = rule.subject_.rank();
    } else if (type == RuleType::queue_manager_map) {
        rule.key_.partner = rank_of_wildcards(rule.definition_.text(MQCA_REMOTE_Q_MGR_NAME));
    }
    return rule;
}

Result<void> ChannelRule::read_patterns() {
    for (const std::string& text :
         std::get<Texts>(definition_.value(MQCACH_CONNECTION_NAME_LIST))) {
        const Result<AddressPattern> pattern = address_in(text);
        if (!pattern) {
            return failure_of(pattern);
        }
        if (pattern->is_host_name() || text.empty()) {
            return fail(fmt::format("ADDRLIST takes only IP addresses, and '{}' is none", text));
        }
        listed_.push_back(*pattern);
    }
    return address_in(definition_.text(MQCACH_CONNECTION_NAME))
        .map([&](AddressPattern pattern) { address_ = std::move(pattern); })
        .and_then([&] { return trust::PeerName::parse(definition_.text(MQCACH_SSL_PEER_NAME)); })
        .map([&](trust::PeerName name) { subject_ = std::move(name); })
        .and_then(
            [&] { return trust::PeerName::parse(definition_.text(MQCA_SSL_CERT_ISSUER_NAME)); })
        .map([&](trust::PeerName name) { issuer_ = std::move(name); });
}

bool ChannelRule::blocks() const {
    return !is_mapping() || definition_.integer(MQIACH_USER_SOURCE) == MQUSRC_NOACCESS;
}

bool ChannelRule::only_warns() const {
    return blocks() && definition_.integer(MQIACH_WARNING) == MQWARN_YES;
}

Selector ChannelRule::list_selector() const {
    return type() == RuleType::blocked_users ? MQCACH_MCA_USER_ID_LIST
                                             : MQCACH_CONNECTION_NAME_LIST;
}

const Texts& ChannelRule::list() const {
    return std::get<Texts>(definition_.value(list_selector()));
}

bool ChannelRule::matches(const Partner& partner, const AddressPattern& address,
                          const AddressPattern& host_name) const {
    if (!matches_wildcards(profile(), partner.channel) ||
        !(address_.covers(address) || address_.covers(host_name))) {
        return false;
    }
    switch (type()) {
        case RuleType::certificate_map:
            return partner.certificate && subject_.matches(*partner.certificate) &&
                   issuer_.matches({.subject = partner.certificate->issuer});
        case RuleType::user_map:
            return partner.user == definition_.text(MQCACH_CLIENT_USER_ID);
        case RuleType::queue_manager_map:
            return partner.queue_manager &&
                   matches_wildcards(definition_.text(MQCA_REMOTE_Q_MGR_NAME),
                                     *partner.queue_manager);
        default:
            return type() == RuleType::address_map;
    }
}

bool ChannelRule::type_has(Selector selector) const {
    switch (selector) {
        case MQCACH_SSL_PEER_NAME:
        case MQCA_SSL_CERT_ISSUER_NAME:
            return type() == RuleType::certificate_map;
        case MQCACH_CLIENT_USER_ID:
            return type() == RuleType::user_map;
        case MQCA_REMOTE_Q_MGR_NAME:
            return type() == RuleType::queue_manager_map;
        case MQCACH_MCA_USER_ID_LIST:
            return type() == RuleType::blocked_users;
        case MQCACH_CONNECTION_NAME_LIST:
            return type() == RuleType::blocked_addresses;
        case MQIA_CHECK_CLIENT_BINDING:
            return is_mapping() && type() != RuleType::queue_manager_map;
        case MQCACH_CONNECTION_NAME:
        case MQCACH_MCA_USER_ID:
        case MQIACH_USER_SOURCE:
            return is_mapping();
        default:
            return true;
    }
}

bool ChannelRule::has(Selector selector) const {
    switch (selector) {
        case MQCACH_MCA_USER_ID:
            return is_mapping() && definition_.integer(MQIACH_USER_SOURCE) == MQUSRC_MAP;
        case MQIA_CHECK_CLIENT_BINDING:
            return type_has(selector) && !blocks();
        case MQIACH_WARNING:
            return blocks();
        default:
            return type_has(selector);
    }
}

std::string ChannelRule::identity_text() const {
    return parameters_of(*this, {MQCACH_CHANNEL_NAME, MQIACF_CHLAUTH_TYPE, MQCACH_SSL_PEER_NAME,
                                 MQCA_SSL_CERT_ISSUER_NAME, MQCACH_CLIENT_USER_ID,
                                 MQCA_REMOTE_Q_MGR_NAME, MQCACH_CONNECTION_NAME});
}

std::string ChannelRule::text() const {
    return identity_text() + ' ' +
           parameters_of(*this,
                         {MQCACH_MCA_USER_ID_LIST, MQCACH_CONNECTION_NAME_LIST, MQIACH_USER_SOURCE,
                          MQCACH_MCA_USER_ID, MQIA_CHECK_CLIENT_BINDING, MQIACH_WARNING});
}

std::vector<Definition> default_channel_rules() {
    Definition tools = default_rule("SYSTEM.ADMIN.SVRCONN", MQCAUT_ADDRESSMAP,
                                    "Opens the usual channel of administration tools");
    tools.set(MQCACH_CONNECTION_NAME, std::string{"*"});
    tools.set(MQIACH_USER_SOURCE, MQUSRC_CHANNEL);

    Definition system = default_rule("SYSTEM.*", MQCAUT_ADDRESSMAP, "Closes the SYSTEM channels");
    system.set(MQCACH_CONNECTION_NAME, std::string{"*"});
    system.set(MQIACH_USER_SOURCE, MQUSRC_NOACCESS);

    Definition users = default_rule("*", MQCAUT_BLOCKUSER, "Keeps administrators off all channels");
    users.set(MQCACH_MCA_USER_ID_LIST, Texts{std::string{all_administrators}});
    return {std::move(tools), std::move(system), std::move(users)};
}

}  // namespace quoin::security
