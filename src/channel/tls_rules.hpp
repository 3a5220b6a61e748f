// Whether a socket has the protection that its channel asks for. It only decides.
#pragma once

#include "channel/negotiation.hpp"

namespace quoin::channel {

tl::expected<void, Ending> check_tls(const Peer& peer, const objects::Definition& channel,
                                     const objects::Definition& manager);

}  // namespace quoin::channel
