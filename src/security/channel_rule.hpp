// One channel authentication record, ready to be matched. Plain values.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "objects/definition.hpp"
#include "security/address_pattern.hpp"
#include "trust/peer_name.hpp"

namespace quoin::security {

/// In order of precedence.
enum class RuleType : std::uint8_t {
    certificate_map,
    user_map,
    queue_manager_map,
    address_map,
    blocked_users,
    blocked_addresses,
};

/// From an MQCAUT_ constant.
std::optional<RuleType> rule_type_of(std::int32_t number);

/// Who is at the other end of a channel, as far as mapping rules can tell.
struct Partner {
    std::string channel;
    /// An IP address.
    std::string address;
    /// Empty if it is not known.
    std::string host_name = {};
    std::optional<trust::Certificate> certificate = {};
    /// Of a client: the user that it claims, or the one that it has proved and been given.
    std::optional<std::string> user = {};
    /// Of a queue manager.
    std::optional<std::string> queue_manager = {};
};

class ChannelRule {
public:
    /// Tells one record from another, and sorts them so that the first to match is the one to obey.
    struct Key {
        std::string profile;
        RuleType type{};
        /// The certificate's subject, the user or the queue manager.
        std::string partner;
        std::string issuer;
        std::string address;

        friend std::strong_ordering operator<=>(const Key&, const Key&) = default;
    };

    /// Fails if a pattern in it is faulty.
    static Result<ChannelRule> from(objects::Definition definition);

    [[nodiscard]] const objects::Definition& definition() const { return definition_; }
    [[nodiscard]] const Key& key() const { return key_; }
    [[nodiscard]] RuleType type() const { return key_.type; }
    [[nodiscard]] std::string_view profile() const { return definition_.name(); }
    [[nodiscard]] const AddressPattern& address() const { return address_; }

    [[nodiscard]] bool is_mapping() const { return type() <= RuleType::address_map; }
    [[nodiscard]] bool blocks() const;
    /// WARN(YES): it only reports whom it would block.
    [[nodiscard]] bool only_warns() const;

    /// USERLIST or ADDRLIST.
    [[nodiscard]] const std::vector<std::string>& list() const;
    [[nodiscard]] objects::Selector list_selector() const;
    /// ADDRLIST, in the same order.
    [[nodiscard]] const std::vector<AddressPattern>& listed_addresses() const { return listed_; }

    /// For a mapping rule. The other two are the partner's address and host name, parsed.
    [[nodiscard]] bool matches(const Partner& partner, const AddressPattern& address,
                               const AddressPattern& host_name) const;

    /// Whether the attribute means anything for this TYPE, and then for this USERSRC too.
    [[nodiscard]] bool type_has(objects::Selector selector) const;
    [[nodiscard]] bool has(objects::Selector selector) const;

    /// Such as `CHLAUTH('A.*') TYPE(ADDRESSMAP) ADDRESS('*')`: the MQSC that singles it out.
    [[nodiscard]] std::string identity_text() const;
    /// The same, followed by what it does.
    [[nodiscard]] std::string text() const;

private:
    explicit ChannelRule(objects::Definition definition) : definition_(std::move(definition)) {}

    Result<void> read_patterns();

    objects::Definition definition_;
    Key key_;
    AddressPattern address_;
    std::vector<AddressPattern> listed_;
    trust::PeerName subject_;
    trust::PeerName issuer_;
};

/// Those of a new queue manager.
std::vector<objects::Definition> default_channel_rules();

/// In USERLIST, every administrator.
inline constexpr std::string_view all_administrators = "*MQADMIN";

}  // namespace quoin::security
