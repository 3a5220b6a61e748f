// Whether a socket has the protection that its channel asks for. It only decides.
#pragma once

#include "channel/negotiation.hpp"

namespace quoin::channel {

tl::expected<void, Ending> check_tls(const Peer& peer, const objects::Definition& channel,
                                     const objects::Definition& manager);

/// The same for a partner that this end has called.
tl::expected<void, Ending> check_tls_of_called(const Peer& peer, const objects::Definition& channel,
                                               const objects::Definition& manager);

/// Refuses at the start a client that would otherwise fail in the middle of its work.
tl::expected<void, Ending> check_key_reset(const Peer& peer, std::uint32_t reset_count);

}  // namespace quoin::channel
