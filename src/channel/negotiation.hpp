// Whether a channel may start, and on what terms. These only decide: they change nothing.
#pragma once

#include <cstdint>
#include <string>

#include "channel/environment.hpp"
#include "wire/compression/methods.hpp"
#include "wire/control.hpp"

namespace quoin::channel {

/// The most conversations on a socket, whatever SHARECNV says.
inline constexpr std::uint32_t most_conversations = 256;

/// What an administrator has set for a channel. These defaults are those of a local connection.
struct ChannelRules {
    std::uint32_t message_limit = wire::largest_message;
    std::uint32_t heartbeat_seconds = 0;
    std::uint32_t conversations = 0;
    /// SEGMENT: whether a message that is split or joined may exceed the limit above.
    bool segments = true;
    /// MCAUSER. If it is blank, the client's own word is taken.
    UserName user;
    wire::CompressionLists compression = {};
};

/// Why a channel ends: the code for the peer, and the words for the log.
struct Ending {
    wire::StatusCode code;
    std::string explanation;
};

inline tl::unexpected<Ending> end_with(wire::StatusCode code, std::string explanation) {
    return tl::unexpected{Ending{code, std::move(explanation)}};
}

tl::expected<ChannelRules, Ending> admit(const Environment& environment, const Peer& peer,
                                         const wire::InitialData& offer);

/// The offer, changed where it must be. The client may go on if nothing is objected to or refused.
wire::InitialData answer_to(const wire::InitialData& offer, const ChannelRules& rules);

}  // namespace quoin::channel
