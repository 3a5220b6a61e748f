// All the channel authentication records, and which of them applies. A plain value.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "security/channel_rule.hpp"

namespace quoin::security {

/// What it gives is valid until it next changes.
class RuleBook {
public:
    using Rules = std::map<ChannelRule::Key, ChannelRule>;

    /// In order of precedence.
    [[nodiscard]] const Rules& rules() const { return rules_; }
    [[nodiscard]] const ChannelRule* find(const ChannelRule::Key& key) const;

    /// Replaces any with the same key.
    void add(const ChannelRule& rule) { rules_.insert_or_assign(rule.key(), rule); }
    void remove(const ChannelRule::Key& key) { rules_.erase(key); }

    struct Mapping {
        /// Null if none matches.
        const ChannelRule* rule = nullptr;
        /// The first that would have blocked the partner, but for WARN(YES).
        const ChannelRule* warning = nullptr;
    };
    [[nodiscard]] Mapping mapping_for(const Partner& partner) const;

    /// Whether it is worth looking up the name of a partner's host.
    [[nodiscard]] bool names_hosts_for(std::string_view channel) const;

    // These give the rule whose list has the user or the address, or null. It may only warn.
    [[nodiscard]] const ChannelRule* block_on_user(std::string_view channel, std::string_view user,
                                                   bool is_administrator) const;
    [[nodiscard]] const ChannelRule* block_on_address(std::string_view address) const;

private:
    Rules rules_;
};

/// An IP address or a host's name, to be matched. Anything else matches only `*`.
AddressPattern single_address(std::string_view text);

}  // namespace quoin::security
