#include "security/rule_advice.hpp"

#include <utility>
#include <vector>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "security/rule_book.hpp"

namespace quoin::security {
namespace {

using objects::Definition;
using objects::Kind;
using Texts = std::vector<std::string>;

std::string command_to_set(const ChannelRule& rule) {
    return fmt::format("SET {} ACTION(REPLACE)", rule.text());
}

/// Records that match the partner, on its channel and from its address alone. The best is first.
std::vector<Definition> exceptions_for(const Partner& partner) {
    std::vector<Definition> found;
    const auto add = [&](std::int32_t type) -> Definition& {
        Definition& rule = found.emplace_back(Kind::channel_rule, partner.channel);
        rule.set(MQIACF_CHLAUTH_TYPE, type);
        rule.set(MQCACH_CONNECTION_NAME, partner.address);
        return rule;
    };
    if (const auto& certificate = partner.certificate) {
        const std::string subject = trust::to_text(certificate->subject);
        // A serial number outranks every name, but ties the exception to one certificate.
        for (const std::string& name :
             {subject, fmt::format("SERIALNUMBER={},{}", certificate->serial_number, subject)}) {
            Definition& rule = add(MQCAUT_SSLPEERMAP);
            rule.set(MQCACH_SSL_PEER_NAME, name);
            rule.set(MQCA_SSL_CERT_ISSUER_NAME, trust::to_text(certificate->issuer));
        }
    }
    if (partner.queue_manager) {
        add(MQCAUT_QMGRMAP).set(MQCA_REMOTE_Q_MGR_NAME, *partner.queue_manager);
    } else if (partner.user && !partner.user->empty()) {
        add(MQCAUT_USERMAP).set(MQCACH_CLIENT_USER_ID, *partner.user);
    }
    add(MQCAUT_ADDRESSMAP);
    return found;
}

std::string command_to_list(const ChannelRule& rule, std::string_view profile, Texts list) {
    Definition definition{Kind::channel_rule, profile};
    definition.set(MQIACF_CHLAUTH_TYPE, rule.definition().value(MQIACF_CHLAUTH_TYPE));
    definition.set(rule.list_selector(), std::move(list));
    return command_to_set(ChannelRule::from(std::move(definition)).value());
}

}  // namespace

std::string command_to_admit(const ChannelRule& rule, const Partner& partner,
                             bool demands_password) {
    const AddressPattern address = single_address(partner.address);
    for (Definition& definition : exceptions_for(partner)) {
        if (rule.has(MQCACH_MCA_USER_ID)) {
            definition.set(MQCACH_MCA_USER_ID, rule.definition().value(MQCACH_MCA_USER_ID));
        } else {
            definition.set(MQIACH_USER_SOURCE, MQUSRC_CHANNEL);
        }
        if (demands_password) {
            definition.set(MQIA_CHECK_CLIENT_BINDING, MQCHK_REQUIRED);
        }
        const Result<ChannelRule> exception = ChannelRule::from(std::move(definition));
        if (exception && exception->matches(partner, address, {}) &&
            exception->key() <= rule.key()) {
            return command_to_set(*exception);
        }
    }
    return fmt::format("SET {} ACTION(REMOVE)", rule.identity_text());
}

std::string command_to_unblock(const ChannelRule& rule, std::string_view channel,
                               const Identity& identity) {
    Texts list = rule.list();
    std::erase_if(list, [&](const std::string& name) {
        return name == all_administrators ? identity.is_administrator : name == identity.user;
    });
    if (list.empty()) {
        // With no list of its own, the channel would fall back on a more generic one.
        list.emplace_back(identity.user == "nobody" ? "noone" : "nobody");
    }
    return command_to_list(rule, channel, std::move(list));
}

std::string command_to_unblock(const ChannelRule& rule, std::string_view address) {
    const AddressPattern single = single_address(address);
    Texts list;
    for (std::size_t index = 0; index < rule.list().size(); ++index) {
        const AddressPattern& pattern = rule.listed_addresses()[index];
        const Texts rest =
            pattern.covers(single) ? pattern.without(single) : Texts{rule.list()[index]};
        list.insert(list.end(), rest.begin(), rest.end());
    }
    return list.empty() ? fmt::format("SET {} ACTION(REMOVEALL)", rule.identity_text())
                        : command_to_list(rule, rule.profile(), std::move(list));
}

}  // namespace quoin::security
