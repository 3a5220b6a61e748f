// One application's connection to the queue manager: the MQI's verbs.
//
// Whoever serves the application owns it, on the engine's thread, and destroys it before the queue
// manager. It has one call in progress at a time. The next may be made from within a completion,
// and the connection may be destroyed there too. A completion that confirms or reveals anything
// persistent runs only once that is durable.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engine/requests.hpp"

namespace quoin::engine {

class ConnectionState;
// These are in engine/topics/requests.hpp.
struct PublicationRequest;
struct SubscribeRequest;
struct Subscribed;

// These are in engine/xa/requests.hpp.
struct ResolveRequest;
struct XaAnswer;
struct XaRequest;

// These are in engine/transit/.
struct Arrival;
struct SavedChannel;

class Watch;
// This is in engine/status.hpp.
struct ConnectionStatus;

/// The queue that a handle was opened on, and the one that it leads to.
struct OpenNames {
    QueueName opened;
    ResolvedName resolved;
};

class Connection {
public:
    /// Without a disconnect, this is a lost connection: the unit of work is backed out, handles
    /// are closed, and the completion of a call in progress never runs.
    ~Connection();

    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    [[nodiscard]] const ConnectionId& id() const;
    [[nodiscard]] bool is_quiescing() const;
    [[nodiscard]] bool has_unit_of_work() const;
    /// Expires once the connection has gone, its last call has ended, and its work is backed out.
    [[nodiscard]] std::weak_ptr<const void> remains() const { return state_; }
    /// Whether its work belongs to a global transaction, which only `xa` can end.
    [[nodiscard]] bool is_in_branch() const;
    /// Blank for a handle that is not a queue's.
    [[nodiscard]] OpenNames names_of(HandleId handle) const;

    void open(const ObjectReference& object, OpenOptions options, Completion<Opened> done);
    void close(HandleId handle, CloseOptions options, Completion<Closed> done);
    void put(HandleId handle, PutRequest request, Completion<Accepted> done);
    void put_one(const ObjectReference& object, PutRequest request, Completion<Accepted> done);
    void get(HandleId handle, const GetRequest& request, Completion<Delivery> done);
    void inquire(HandleId handle, const InquireRequest& request, Completion<Inquired> done);
    void set(HandleId handle, const SetRequest& request, Completion<void> done);
    void subscribe(const SubscribeRequest& request, Completion<Subscribed> done);
    void request_publications(HandleId subscription, const PublicationRequest& request,
                              Completion<std::int32_t> done);
    void commit(Completion<void> done);
    void back_out(Completion<void> done);

    // A transaction manager's calls, and an administrator's. See engine/xa/.
    void xa(const XaRequest& request, Completion<XaAnswer> done);
    void list_branches(Completion<XaAnswer> done);
    void resolve(const ResolveRequest& request, Completion<XaAnswer> done);

    // A message channel's calls. See engine/transit/.

    /// Puts a message from another queue manager, as it is, to its queue or on the way there.
    void deliver(const Arrival& arrival, Completion<void> done);
    /// Dead-letters or discards it, as its report options ask, and sends any exception report.
    void give_up_on(const Arrival& arrival, Reason reason, Completion<void> done);
    /// Commits the unit of work and the receiver's record together.
    void commit_batch(const SavedChannel& receiver, Completion<void> done);
    /// Hands the unit of work to the ledger, as the batch that the sender's record has in doubt.
    void prepare_batch(const SavedChannel& sender, Completion<void> done);

    /// Refuses a get whose handle or options are at fault. This is not a call, nor is `watch`.
    [[nodiscard]] Outcome<void> check_get(HandleId handle, const GetRequest& request) const;

    /// Runs `wake` whenever such a get, which found nothing, might end differently.
    Outcome<std::unique_ptr<Watch>> watch(HandleId handle, const GetRequest& request,
                                          std::function<void()> wake);

    /// Commits, unless in a branch, and closes every handle. Later calls are refused with 2018.
    void disconnect(Completion<void> done);

    /// Ends a get that is waiting for a message as if its interval had passed. A get that has found
    /// its message, or any other call, completes as usual.
    void stop_waiting();

    // What an administrator may ask. None of these is a call.

    /// Empty once it has been stopped.
    [[nodiscard]] std::optional<ConnectionStatus> status() const;

    /// Refuses with 2202 its calls and waiting gets that asked to fail if quiescing.
    void quiesce();

    /// Backs it out and closes its handles, once any call in progress has ended. Later calls are
    /// refused with 2009.
    void stop();

private:
    friend class QueueManager;

    explicit Connection(std::shared_ptr<ConnectionState> state);

    std::shared_ptr<ConnectionState> state_;
};

}  // namespace quoin::engine
