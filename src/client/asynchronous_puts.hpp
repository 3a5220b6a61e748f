// Decides which of a connection's puts go without an answer, and supplies what the answer would
// have. The server keeps their outcomes for MQSTAT.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "wire/calls.hpp"

namespace quoin::client {

class AsynchronousPuts {
public:
    void note_connection(const ConnectionId& id) {
        connection_ = id;
        outputs_.clear();
    }
    void note_open(std::int32_t handle, const wire::OpenCall& reply);
    void note_close(std::int32_t handle) { outputs_.erase(handle); }

    /// Whether the put is to get no answer. It sets the options to tell the server so, or not.
    /// An MQPUT1 has no handle.
    bool prepare(std::optional<std::int32_t> handle, wire::PutCall& put,
                 std::uint32_t message_limit);

    /// One that no other message has.
    MessageId next_identifier();

private:
    [[nodiscard]] bool is_eligible(std::optional<std::int32_t> handle,
                                   const wire::PutCall& put) const;

    ConnectionId connection_;
    std::uint64_t identifiers_made_ = 0;
    /// The handles that are open for output.
    std::map<std::int32_t, wire::QueueDefaults> outputs_;
};

}  // namespace quoin::client
