// Serves applications in MQ's channel protocol. It does no I/O: the server hands each accepted
// socket's bytes to a Link, which answers through a Transport.
//
// The server owns one Service, and a Link for each socket. It destroys the links first, then the
// service, then the queue manager. Engine thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/callback.hpp"
#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "base/runtime.hpp"
#include "trust/handshake.hpp"
#include "wire/administration.hpp"
#include "wire/compression/methods.hpp"

namespace quoin::engine {
class QueueManager;
}

namespace quoin::security {
struct Identity;
class PasswordChecker;
}  // namespace quoin::security

namespace quoin::channel {

/// Who is at the other end of a socket.
struct Peer {
    enum class Kind : std::uint8_t { local, tcp };

    Kind kind = Kind::tcp;
    /// Local only: the name of the user that the kernel reports.
    std::string user;
    /// For the log: `127.0.0.1(50312)`, or `pid 4711`.
    std::string address;
    /// Set if the socket is encrypted.
    std::optional<trust::Handshake> tls;
    /// Local only: whether it runs under the same account as the queue manager.
    bool is_owner = false;
    /// Local only.
    std::int32_t process = 0;
    /// TCP only: where it reached us, such as `127.0.0.1(1414)`.
    std::string local_address;
};

/// Its address without the port.
inline std::string host_of(const Peer& peer) {
    return peer.address.substr(0, peer.address.find('('));
}

/// Part of a gathered write.
struct Piece {
    ByteView bytes;
    /// If set, `bytes` lie within these, and a copy of `*owner` keeps them alive. Otherwise they
    /// last only until `send` returns.
    const SharedBytes* owner = nullptr;
};

/// A socket, as its link sees it. None of these calls the link or destroys it before returning.
class Transport {
public:
    virtual ~Transport() = default;

    /// Sends the pieces in order, of which there may be thousands. What the socket does not take at
    /// once is kept and sent later. After a failure, pieces are dropped.
    virtual void send(std::span<const Piece> pieces) = 0;

    /// The bytes that `send` has kept. When they fall back to none, the link gets `drained`.
    [[nodiscard]] virtual std::size_t backlog() const = 0;

    /// A link pauses only for one put or get to reach the disk, or while there is a backlog, when a
    /// failed write reveals a dead peer.
    virtual void pause_reading() = 0;
    virtual void resume_reading() = 0;

    /// Only for a local peer that has asked. It gets its answer from the transport, which from then
    /// on may carry the bytes in shared memory.
    virtual void share_memory() { close(); }

    /// These two are for a transport that compresses.
    [[nodiscard]] virtual std::optional<wire::CompressionFigures> compression_figures() const {
        return std::nullopt;
    }
    virtual void forget_conversation(std::uint32_t /*conversation*/) {}

    /// Closes the socket without waiting for the backlog, and then destroys the link.
    virtual void close() = 0;
};

/// What Quoin's own tools may ask beyond the MQI. `requester` says who asks, for the log.
class Administration {
public:
    virtual ~Administration() = default;

    /// Runs one MQSC command with the authority of `identity`, which need not outlive the call.
    /// `done` runs once, now or later, even if the link has gone by then.
    virtual void run_command(std::string_view command, std::string_view requester,
                             const security::Identity& identity,
                             Callback<wire::CommandResponse> done) = 0;

    /// Asked only by local peers, which have had their answer. No link may be destroyed before this
    /// returns.
    virtual void stop(wire::StopMode mode, std::string_view requester) = 0;

    /// What `quoin status` prints.
    virtual std::string status() = 0;
};

class MobileLink;

/// The state machine of one socket. Destroy it when the socket ends or fails, though never from
/// within a call that it made: its applications' units of work are then backed out.
class Link {
public:
    virtual ~Link() = default;

    /// Takes whatever was read, cut anywhere. It keeps no reference to the bytes.
    virtual void receive(ByteView bytes) = 0;

    /// The transport's backlog has all been sent.
    virtual void drained() = 0;

    /// Ends the channel, once any get in progress is answered, so that the client starts TLS anew.
    virtual void end_for_tls_refresh() = 0;

    /// Null unless its terms are agreed, and it has dealt with every byte that it has received.
    virtual MobileLink* if_ready_to_move() { return nullptr; }
};

/// What clients that can reconnect by themselves are to do once the queue manager has ended.
enum class Afterwards : std::uint8_t { reconnect, stay_away };

struct Environment;
// This is in channel/roster.hpp.
class Roster;

class Service {
public:
    /// The arguments outlive the service. Without `passwords`, none is ever found right.
    Service(engine::QueueManager& queue_manager, Runtime& runtime, Diagnostics& diagnostics,
            Administration& administration, security::PasswordChecker* passwords = nullptr);
    ~Service();

    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;

    /// Applies TYPE(BLOCKADDR) to a new socket, before anything is read from it.
    [[nodiscard]] Result<void> check_address(const Peer& peer) const;

    /// Starts to serve a new socket. The transport outlives the link.
    std::unique_ptr<Link> accept(Transport& transport, Peer peer);

    /// Call it before the queue manager quiesces or stops.
    void expect_end(Afterwards afterwards);

    /// Tells the clients that would not otherwise hear, such as those that only listen.
    void announce_quiescing();

    /// Sends away reconnectable clients that are between units of work. They hide the quiescing
    /// from their applications, which therefore would never disconnect.
    void dismiss_those_at_rest();

    /// Sends away every reconnectable client. Call it when all calls have been answered.
    void dismiss_all();

    /// Whether one that was told to stay away has yet to show that it heard, by closing its socket.
    [[nodiscard]] bool awaits_a_departure() const;

    /// Who is connected, for an administrator to see and to stop.
    [[nodiscard]] Roster roster();

private:
    std::unique_ptr<Environment> environment_;
};

}  // namespace quoin::channel
