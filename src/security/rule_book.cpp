#include "security/rule_book.hpp"

#include <algorithm>

#include "security/wildcards.hpp"

namespace quoin::security {

AddressPattern single_address(std::string_view text) {
    const Result<AddressPattern> pattern = AddressPattern::parse(text);
    return pattern && pattern->is_single() ? *pattern : AddressPattern{};
}

const ChannelRule* RuleBook::find(const ChannelRule::Key& key) const {
    const auto found = rules_.find(key);
    return found == rules_.end() ? nullptr : &found->second;
}

RuleBook::Mapping RuleBook::mapping_for(const Partner& partner) const {
    const AddressPattern address = single_address(partner.address);
    AddressPattern host_name = single_address(partner.host_name);
    // Whoever names a host must not be able to pass it off as another IP address.
    if (!host_name.is_host_name()) {
        host_name = {};
    }
    Mapping mapping;
    for (const auto& [key, rule] : rules_) {
        if (!rule.matches(partner, address, host_name)) {
            continue;
        }
        if (!rule.only_warns()) {
            mapping.rule = &rule;
            break;
        }
        if (mapping.warning == nullptr) {
            mapping.warning = &rule;
        }
    }
    return mapping;
}

bool RuleBook::names_hosts_for(std::string_view channel) const {
    return std::ranges::any_of(rules_, [&](const auto& entry) {
        return entry.second.address().is_host_name() &&
               matches_wildcards(entry.second.profile(), channel);
    });
}

const ChannelRule* RuleBook::block_on_user(std::string_view channel, std::string_view user,
                                           bool is_administrator) const {
    for (const auto& [key, rule] : rules_) {
        if (key.type == RuleType::blocked_users && matches_wildcards(rule.profile(), channel)) {
            const bool is_listed = std::ranges::any_of(rule.list(), [&](const std::string& name) {
                return name == all_administrators ? is_administrator : name == user;
            });
            return is_listed ? &rule : nullptr;
        }
    }
    return nullptr;
}

const ChannelRule* RuleBook::block_on_address(std::string_view address) const {
    const auto found = rules_.lower_bound({rank_of_wildcards("*"), RuleType::blocked_addresses});
    if (found == rules_.end() || found->first.type != RuleType::blocked_addresses) {
        return nullptr;
    }
    const AddressPattern single = single_address(address);
    const bool is_listed =
        std::ranges::any_of(found->second.listed_addresses(),
                            [&](const AddressPattern& pattern) { return pattern.covers(single); });
    return is_listed ? &found->second : nullptr;
}

}  // namespace quoin::security
