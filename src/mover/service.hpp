// Runs the channels that move messages between queue managers: senders, receivers, servers,
// requesters, and those of clusters. It does no I/O. docs/channels.md describes what they do.
//
// The server owns one Service. It destroys the links first, then the service, then its arguments.
// Engine thread only.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mover/dialer.hpp"
#include "mover/status.hpp"

namespace quoin::mover {

/// Why a command was not carried out.
struct Objection {
    enum class Cause : std::uint8_t {
        /// The command is not for a channel of that type, or one without a CONNAME.
        wrong_type,
        in_use,
        inactive,
        not_in_doubt,
        /// A value is out of range, or a ping has failed.
        failed,
    };

    Cause cause;
    Trouble trouble;
};

using Obeyed = tl::expected<void, Objection>;

struct StopOrder {
    /// Otherwise the batch in hand is finished first.
    bool is_forced = false;
    /// It may start again by itself, when it is triggered or called.
    bool leaves_inactive = false;
    /// If either is not empty, only the instances with that partner are stopped.
    std::string connection_name = {};
    std::string queue_manager = {};
};

class Service {
public:
    /// `clients` serves the accepted sockets that are not another queue manager's.
    Service(engine::QueueManager& queue_manager, Runtime& runtime, Diagnostics& diagnostics,
            Dialer& dialer, channel::Service& clients);
    ~Service();

    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;

    /// Starts the channels that were running or retrying when the queue manager last ended. From
    /// now on, clusters start their own.
    void resume();

    /// Starts to serve a new TCP socket, whoever is calling. The transport outlives the link.
    std::unique_ptr<channel::Link> accept(channel::Transport& transport, channel::Peer peer);

    // The commands. `channel` is one that find_profile knows. Each takes effect at once, so confirm
    // it from QueueManager::when_durable.

    Obeyed start(const ChannelName& channel);
    Obeyed stop(const ChannelName& channel, const StopOrder& order);
    Obeyed reset(const ChannelName& channel, std::int32_t sequence_number);
    Obeyed resolve(const ChannelName& channel, bool commits);
    /// `done` runs once, now or later, unless the service goes first.
    void ping(const ChannelName& channel, std::size_t data_length, Callback<Obeyed> done);

    /// The channel initiator: starts the channels whose transmission queues trigger on this queue.
    Obeyed start_initiator(const QueueName& queue);
    [[nodiscard]] bool has_initiator() const;

    /// Drops the last error of a channel that has been deleted.
    void forget(const ChannelName& channel);

    /// Whether any instance is neither inactive nor stopped.
    [[nodiscard]] bool is_active(const ChannelName& channel) const;

    /// In order of name. An inactive channel is among them only if it has an error to show, or is
    /// in doubt.
    [[nodiscard]] std::vector<Status> statuses() const;

    /// For the end of the queue manager: each channel finishes its batch and closes, and none
    /// starts.
    void quiesce();
    [[nodiscard]] bool is_quiet() const;

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace quoin::mover
