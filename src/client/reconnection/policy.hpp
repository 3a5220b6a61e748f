// Whether a lost connection is made again, and when.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include <cmqc.h>
#include <cmqxc.h>

namespace quoin::client {

enum class Reconnect : std::uint8_t {
    no = MQRCN_NO,
    to_any = MQRCN_YES,
    to_same = MQRCN_Q_MGR,
    /// No, whatever anything else says.
    disabled = MQRCN_DISABLED,
};

/// A pause before a try. The random part keeps a server's clients from all coming back at once.
struct ReconnectDelay {
    std::uint32_t milliseconds = 0;
    std::uint32_t most_added = 0;

    friend bool operator==(const ReconnectDelay&, const ReconnectDelay&) = default;
};

struct ReconnectPolicy {
    /// What the MQCNO says, and what mqclient.ini does.
    std::optional<Reconnect> asked;
    std::optional<Reconnect> configured;
    std::chrono::seconds timeout{1800};
    /// The last is repeated.
    std::vector<ReconnectDelay> delays{{1000, 250},  {2000, 500},   {4000, 1000},
                                       {8000, 2000}, {16000, 4000}, {25000, 6250}};

    /// What holds on a channel with this default. It is never `disabled`.
    [[nodiscard]] Reconnect on_channel(Reconnect channel_default) const {
        constexpr Reconnect disabled = Reconnect::disabled;
        if (asked == disabled || configured == disabled || channel_default == disabled) {
            return Reconnect::no;
        }
        return asked.value_or(configured.value_or(channel_default));
    }

    friend bool operator==(const ReconnectPolicy&, const ReconnectPolicy&) = default;
};

}  // namespace quoin::client
