// The first frame that each end of a link sends. The key has shown that the peer may be trusted,
// and this shows that it was started for the same group.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace quoin::server::group {

struct Greeting {
    std::uint8_t protocol = 1;
    std::string queue_manager;
    std::vector<std::string> names;
    std::string name;
    /// It differs for each life of the sender.
    std::uint64_t life = 0;

    static auto fields(auto& self) {
        return std::tie(self.protocol, self.queue_manager, self.names, self.name, self.life);
    }
};

/// Decodes a peer's, and checks it against ours.
Result<Greeting> accept_greeting(ByteView frame, const Greeting& own);

}  // namespace quoin::server::group
