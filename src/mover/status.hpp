// What an administrator can see of one instance of a message channel. Plain values.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "channel/service.hpp"
#include "engine/transit/saved_channel.hpp"
#include "mover/trouble.hpp"
#include "objects/attribute.hpp"
#include "wire/compression/methods.hpp"
#include "wire/control.hpp"

namespace quoin::mover {

enum class State : std::uint8_t {
    inactive,
    binding,
    requesting,
    running,
    /// Waiting to try a put again.
    paused,
    stopping,
    retrying,
    stopped,
};

/// What a running instance is waiting for.
enum class Activity : std::uint8_t {
    other,
    connecting,
    resynchronising,
    getting,
    sending,
    ending_batch,
    receiving,
    putting,
};

/// Since the instance last started. Bytes are counted as they are on the socket, but for TLS.
struct Counts {
    std::int64_t messages = 0;
    std::int64_t batches = 0;
    std::int64_t bytes_sent = 0;
    std::int64_t bytes_received = 0;
    std::int64_t segments_sent = 0;
    std::int64_t segments_received = 0;
};

struct Status {
    ChannelName channel;
    objects::Kind kind{};
    State state = State::inactive;
    Activity activity = Activity::other;
    /// The CONNAME that it calls, or the address from which it was called.
    std::string connection_name;
    /// The one that it has reached. Before that, the one that a cluster-sender expects.
    QueueManagerName partner;
    QueueName transmission_queue;
    /// Whose authority a receiving instance has.
    std::string user;
    std::optional<WallTime> started;
    std::optional<WallTime> last_message;
    Counts counts;
    wire::CompressionStatus compression = {};

    /// Set while there is a socket.
    std::optional<channel::Peer> peer;
    /// Set once they are agreed, with the partner's own name, code page and product.
    std::optional<wire::InitialData> terms;

    /// The last batch that was committed.
    engine::BatchMark committed;
    /// The batch in hand or in doubt, as far as it has got.
    engine::BatchMark current;
    std::int32_t current_count = 0;
    bool is_in_doubt = false;

    std::int32_t short_retries_left = 0;
    std::int32_t long_retries_left = 0;
    /// It stays until the channel next runs, unless it says why a cluster has no use for the
    /// channel.
    std::optional<Trouble> last_error;
};

}  // namespace quoin::mover
