// What the engine knows of a connection, and the one mechanism by which any call can wait.
//
// A Call owns a share of the state. So when a connection is lost while its call waits for the disk,
// the call simply runs to its end, its answer is dropped, and only then is the connection's work
// backed out. No verb has to know how to be cancelled half way.
#pragma once

#include <memory>
#include <utility>

#include "engine/core.hpp"
#include "engine/handle.hpp"
#include "engine/requests.hpp"
#include "engine/unit_of_work.hpp"

namespace quoin::engine {

struct XaSession;

/// Who ends a connection's units of work: the application, or since xa_open a transaction manager.
enum class Coordination : std::uint8_t { local, between_branches, in_branch };

/// What an administrator has done to one connection.
enum class Standing : std::uint8_t { welcome, quiescing, stopped };

/// A call that might otherwise wait for ever.
class Interruptible {
public:
    virtual ~Interruptible() = default;
    virtual void stop_waiting() = 0;
};

class ConnectionState {
public:
    ConnectionState(Core& shared, const Application& connecting);

    Core& core;
    const Application application;
    const ConnectionId id;
    HandleTable handles;
    /// In a branch of a global transaction, this is that branch's work.
    UnitOfWork unit_of_work;
    Coordination coordination = Coordination::local;
    /// Null before the first xa_open.
    std::shared_ptr<XaSession> xa;
    /// The call in progress, if it is a get.
    std::weak_ptr<Interruptible> get_in_progress;
    Standing standing = Standing::welcome;
    /// Set while there is a unit of work.
    std::optional<WallTime> work_began;

    [[nodiscard]] bool is_lost() const { return is_lost_; }

    /// What MQCCSI_Q_MGR means for this application.
    [[nodiscard]] std::int32_t ccsid() const;

    /// As UnitOfWork::check_room, and that the connection may use syncpoint now.
    [[nodiscard]] Outcome<void> check_room(std::size_t count,
                                           const GroupProgress::Manner& manner) const;

    /// As Core::check_quiescing, and for this connection's own standing.
    [[nodiscard]] Outcome<void> check_quiescing(bool should_fail) const;

    Outcome<void> begin_call();

    /// Says whether anyone is left to hear the answer.
    bool end_call();

    void stop_waiting() const;

    /// The owner has gone.
    void lose();

    /// The owner stays, but an administrator has ended the connection.
    void stop();

    /// Backs out and closes everything.
    void end();

private:
    bool is_in_call_ = false;
    bool is_lost_ = false;
    bool has_ended_ = false;
};

/// A call in progress, which must be answered exactly once.
template <typename T>
class Call {
public:
    Call(std::shared_ptr<ConnectionState> connection, Completion<T> done)
        : connection_(std::move(connection)), done_(std::move(done)) {}

    [[nodiscard]] ConnectionState& connection() const { return *connection_; }
    [[nodiscard]] Core& core() const { return connection_->core; }

    /// The application's next call may run within this, so nothing may follow it.
    void answer(Outcome<T> outcome) {
        Call call = std::move(*this);
        if (call.connection_->end_call()) {
            call.done_(std::move(outcome));
        }
    }

    /// A job that answers, for when something has become durable.
    Job answer_later(Outcome<T> outcome) {
        return [call = std::move(*this), outcome = std::move(outcome)]() mutable {
            call.answer(std::move(outcome));
        };
    }

    /// For an answer that tells of a definition, which a crash must not then undo.
    void answer_when_settled(Outcome<T> outcome) {
        Core& shared = core();
        shared.wakeups.run();
        shared.directory.when_settled(answer_later(std::move(outcome)));
    }

private:
    std::shared_ptr<ConnectionState> connection_;
    Completion<T> done_;
};

}  // namespace quoin::engine
