// The narrowest MQSC command that lifts what a channel rule has refused. Pure.
#pragma once

#include <string>
#include <string_view>

#include "security/channel_rule.hpp"
#include "security/identity.hpp"

namespace quoin::security {

/// Makes an exception to a mapping that blocks the partner, or that demands a password of it.
/// With `demands_password`, the exception holds only for a client that gives one.
std::string command_to_admit(const ChannelRule& rule, const Partner& partner,
                             bool demands_password);

/// Gives the channel a list of its own: the rule's, less the entries that match the user.
std::string command_to_unblock(const ChannelRule& rule, std::string_view channel,
                               const Identity& identity);

/// Cuts one address out of the rule's patterns.
std::string command_to_unblock(const ChannelRule& rule, std::string_view address);

}  // namespace quoin::security
