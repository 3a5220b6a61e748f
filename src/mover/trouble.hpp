// Why a channel has ended, or could not start.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "wire/control.hpp"

namespace quoin::mover {

struct Trouble {
    /// Of IBM's message: 9526 for AMQ9526E.
    int number = 0;
    std::string text;
    /// What the partner is told.
    wire::StatusCode code = wire::StatusCode::channel_unavailable;

    /// `AMQ9526E: `, then the text.
    [[nodiscard]] std::string in_full() const;
    /// The reverse.
    static Trouble from_full(std::string_view text);
};

template <typename T>
using Checked = tl::expected<T, Trouble>;

inline tl::unexpected<Trouble> trouble(int number, std::string text,
                                       wire::StatusCode code = Trouble{}.code) {
    return tl::unexpected{Trouble{number, std::move(text), code}};
}

/// The numbers of IBM's messages for the same faults, which monitors look for in the log.
namespace amq {
inline constexpr int connection_closed = 9209;
inline constexpr int timed_out = 9259;
inline constexpr int negotiation_failed = 9503;
inline constexpr int protocol_error = 9504;
inline constexpr int wrap_mismatch = 9505;
inline constexpr int in_doubt = 9507;
inline constexpr int cannot_connect = 9508;
inline constexpr int cannot_open = 9509;
inline constexpr int cannot_get = 9510;
inline constexpr int cannot_put = 9511;
inline constexpr int in_use = 9514;
inline constexpr int unknown_channel = 9519;
inline constexpr int unknown_to_partner = 9520;
inline constexpr int partner_unavailable = 9524;
inline constexpr int partner_ending = 9525;
inline constexpr int sequence_error = 9526;
inline constexpr int partner_cannot_put = 9527;
inline constexpr int stopped = 9528;
inline constexpr int wrong_transmission_queue = 9531;
inline constexpr int inactive = 9533;
inline constexpr int disabled = 9534;
inline constexpr int invalid_exit = 9535;
inline constexpr int wrong_type = 9547;
inline constexpr int unavailable_to_partner = 9558;
inline constexpr int bad_definition = 9560;
inline constexpr int cipher_mismatch = 9631;
inline constexpr int peer_name_mismatch = 9636;
inline constexpr int no_certificate = 9637;
inline constexpr int blocked = 9777;
}  // namespace amq

Trouble broken_protocol(std::string_view what);

/// `2053 (MQRC_Q_FULL)`, and any explanation.
std::string describe(const Refusal& refusal);

/// `doing` is such as "put to Q1".
Trouble failed_call(int number, std::string_view doing, const Refusal& refusal);

/// A refusal by this end, in a check that it shares with client channels.
Trouble own_refusal(wire::StatusCode code, std::string explanation);

/// The partner has ended the channel. Only Quoin gives an explanation.
Trouble partners_refusal(wire::StatusCode code, std::string_view explanation);

}  // namespace quoin::mover
