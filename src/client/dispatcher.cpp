#include "client/dispatcher.hpp"

#include <algorithm>
#include <system_error>

#include "client/entry.hpp"
#include "client/reconnection/reconnector.hpp"
#include "client/reconnection/recovery.hpp"

namespace quoin::client {
namespace {

using wire::Notification;
using wire::SegmentType;

tl::unexpected<Refusal> not_allowed(const char* why) {
    return refuse(Reason::operation_not_allowed, why);
}

tl::unexpected<Refusal> stopped_while_starting() {
    return refuse(Reason::connection_stopped,
                  "a consumer stopped the connection in its start call");
}

Verdict suspension(std::string explanation) {
    Verdict verdict = refuse(Reason::connection_suspended, std::move(explanation));
    verdict.completion = MQCC_WARNING;
    return verdict;
}

/// Leaves the explanation where a callback's thread, and QUOIN_EXPLAIN, will find it.
void explain(Reason reason, std::string explanation) {
    Report{"A consumer", nullptr, nullptr}.write(refuse(reason, std::move(explanation)));
}

}  // namespace

/// While it lasts, this thread runs the connection's callbacks. However it ends, even by the
/// thread's cancellation, the connection is handed back.
class Dispatcher::Session {
public:
    explicit Session(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
        const Lock lock{dispatcher_.connection_.mutex};
        dispatcher_.connection_.host = std::this_thread::get_id();
    }

    ~Session() {
        Connection& connection = dispatcher_.connection_;
        const Lock lock{connection.mutex};
        connection.host = {};
        connection.consumption = ending;
        dispatcher_.has_thread_ &= ending == Consumption::suspended;
        dispatcher_.is_starting_ = false;
        ++dispatcher_.sessions_ended_;
        connection.changed.notify_all();
    }

    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Lets MQOP_START return, unless there is nothing to wait for. Says whether a callback has
    /// stopped the connection by now.
    bool note_started() {
        const Lock lock{dispatcher_.connection_.mutex};
        const bool is_stopped = dispatcher_.wanted_within_ == Consumption::stopped;
        dispatcher_.was_stopped_while_starting_ = is_stopped;
        dispatcher_.is_starting_ = is_stopped;
        dispatcher_.connection_.changed.notify_all();
        return is_stopped;
    }

    Consumption ending = Consumption::stopped;

private:
    Dispatcher& dispatcher_;
};

Verdict check_with_server(Channel& channel, MQHOBJ handle, const wire::ConsumerCheck& check) {
    if (!wire::is_quoin(channel.terms().product)) {
        return refuse(Reason::environment_error, "this library has callbacks only with Quoin");
    }
    Reply reply = recovery::repeatable(channel, handle, [&](MQHOBJ object) {
        return channel.exchange({SegmentType::check_consumer, object}, check);
    });
    return std::move(reply.verdict);
}

Dispatcher& Dispatcher::of(const Lease& lease) {
    Connection& connection = *lease.connection();
    if (!connection.dispatcher) {
        connection.dispatcher = std::make_shared<Dispatcher>(lease.handle(), connection);
    }
    return *connection.dispatcher;
}

void Dispatcher::settle(const Lease& lease) {
    if (!lease.is_within_callback()) {
        const Hosting hosting{lease};
        registry_.make_owed_calls(false);
    }
}

Verdict Dispatcher::control(MQHCONN handle, MQLONG operation, const MQCTLO& options) {
    const Outcome<std::shared_ptr<Connection>> found = find_connection(handle);
    if (!found) {
        return failure_of(found);
    }
    Connection& connection = **found;
    Lock lock{connection.mutex};
    if (connection.host == std::this_thread::get_id()) {
        return connection.dispatcher->control_from_callback(operation);
    }
    if (connection.consumption == Consumption::started) {
        if (operation == MQOP_START_WAIT) {
            return not_allowed("the connection is started already");
        }
        if (operation == MQOP_STOP || operation == MQOP_SUSPEND) {
            connection.dispatcher->interrupt(
                lock, operation == MQOP_STOP ? Consumption::stopped : Consumption::suspended);
            if (operation == MQOP_SUSPEND || connection.consumption == Consumption::stopped) {
                return {};
            }
        }
    }
    lock.unlock();
    Outcome<Lease> lease = Lease::take(handle);
    if (!lease) {
        return failure_of(lease);
    }
    Dispatcher& dispatcher = of(*lease);
    return dispatcher.control_at_rest(std::move(*lease), operation, options);
}

void Dispatcher::stop_if_running(MQHCONN handle) {
    const auto is_running = [](const std::shared_ptr<Connection>& connection) {
        const Lock lock{connection->mutex};
        return connection->consumption != Consumption::stopped;
    };
    if (find_connection(handle).map(is_running).value_or(false)) {
        // Whatever keeps it from stopping, the caller's own call will meet too.
        std::ignore = control(handle, MQOP_STOP, {});
    }
}

Verdict Dispatcher::control_from_callback(MQLONG operation) {
    if (connection_.consumption != Consumption::started) {
        return operation == MQOP_STOP && connection_.consumption == Consumption::stopped
                   ? Verdict{}
                   : not_allowed("a register or deregister call cannot control the connection");
    }
    if (operation == MQOP_START_WAIT) {
        return not_allowed("a callback cannot wait for its own connection");
    }
    const bool is_stopping = wanted_within_ == Consumption::stopped;
    if (is_stopping && (operation == MQOP_SUSPEND || operation == MQOP_RESUME)) {
        return not_allowed("the connection is stopping: MQOP_START would take that back");
    }
    wanted_within_ = operation == MQOP_STOP      ? Consumption::stopped
                     : operation == MQOP_SUSPEND ? Consumption::suspended
                                                 : Consumption::started;
    return {};
}

void Dispatcher::interrupt(Lock& lock, Consumption wanted) {
    wanted_outside_ = std::max(wanted_outside_, wanted);
    waker_.wake();
    connection_.changed.notify_all();
    connection_.changed.wait(lock,
                             [&, ended = sessions_ended_] { return sessions_ended_ != ended; });
}

Verdict Dispatcher::control_at_rest(Lease lease, MQLONG operation, const MQCTLO& options) {
    const bool is_suspended = connection_.consumption == Consumption::suspended;
    if (operation == MQOP_STOP) {
        return is_suspended ? run(std::move(lease), Consumption::stopped) : Verdict{};
    }
    const bool starts = operation == MQOP_START || operation == MQOP_START_WAIT;
    if (starts == is_suspended) {
        return not_allowed(is_suspended ? "the connection is suspended: use MQOP_RESUME"
                                        : "the connection is stopped: use MQOP_START");
    }
    if (operation == MQOP_SUSPEND) {
        return {};
    }
    if (operation == MQOP_START_WAIT && !registry_.has_active_consumer()) {
        return refuse(Reason::no_callbacks_active, "no consumer is registered and not suspended");
    }
    const MQLONG fails = options.Options & MQCTLO_FAIL_IF_QUIESCING;
    if (Verdict checked = check_with_server(lease.channel(), MQHO_NONE, {fails});
        checked.failed()) {
        return checked;
    }
    if (starts) {
        waits_ = operation == MQOP_START_WAIT;
        fails_if_quiescing_ = fails != 0;
        registry_.set_connection_area(options.ConnectionArea);
    }
    return run(std::move(lease), Consumption::started);
}

Verdict Dispatcher::run(Lease lease, Consumption wanted) {
    const std::shared_ptr<Connection> owner = lease.connection();
    if (const Outcome<void> ready = waker_.reset(); !ready) {
        return failure_of(ready);
    }
    const bool waits = waits_;
    Lock lock{connection_.mutex};
    if (!waits && !has_thread_) {
        try {
            std::thread{[this, owner] { serve(); }}.detach();
        } catch (const std::system_error& error) {
            return refuse(Reason::resource_problem,
                          std::string{"cannot start a thread: "} + error.what());
        }
        has_thread_ = true;
    }
    wanted_within_ = Consumption::started;
    wanted_outside_ = wanted;
    is_starting_ = true;
    connection_.consumption = Consumption::started;
    lease.release(lock);

    if (waits) {
        lock.unlock();
        Session session{*this};
        return consume(session);
    }
    connection_.changed.wait(lock, [&, ended = sessions_ended_] {
        return sessions_ended_ != ended || (wanted == Consumption::started && !is_starting_);
    });
    return was_stopped_while_starting_ ? stopped_while_starting() : Verdict{};
}

void Dispatcher::serve() {
    for (Consumption state = Consumption::suspended; state == Consumption::suspended;) {
        Lock lock{connection_.mutex};
        connection_.changed.wait(lock, [&] {
            // Whoever has disconnected may still be running callbacks.
            const bool is_free =
                connection_.user == std::thread::id{} && connection_.host == std::thread::id{};
            return connection_.consumption == Consumption::started ||
                   (connection_.disconnected && is_free);
        });
        lock.unlock();
        Session session{*this};
        // The callbacks have heard of any failure, and nobody else is waiting to.
        std::ignore = consume(session);
        state = session.ending;
    }
}

Consumption Dispatcher::wanted() const {
    const Lock lock{connection_.mutex};
    return connection_.disconnected ? Consumption::stopped
                                    : std::max(wanted_within_, wanted_outside_);
}

Verdict Dispatcher::consume(Session& session) {
    registry_.make_owed_calls(wanted() == Consumption::started);
    Verdict verdict = session.note_started() ? stopped_while_starting() : Verdict{};
    Reason failure = Reason::none;
    Consumption next = wanted();
    server_knows_of_start_ = false;
    while (next == Consumption::started) {
        if (waits_ && !registry_.has_active_consumer()) {
            verdict = suspension("every consumer has been suspended or deregistered");
        } else {
            verdict = take_turn();
            failure = verdict.reason;
            registry_.make_owed_calls(!verdict.failed());
        }
        next = verdict.reason == Reason::none ? wanted() : Consumption::stopped;
    }
    if (next == Consumption::suspended) {
        session.ending = next;
        return suspension("the connection has been suspended");
    }
    registry_.make_stop_calls(failure);
    registry_.make_owed_calls(false);
    return verdict;
}

/// Waits for one message or event, and hands it on. It fails if the consumers cannot go on.
Verdict Dispatcher::take_turn() {
    using Code = Notification::Code;
    Channel& channel = connection_.channel;
    Reconnector* reconnector = channel.reconnector();
    if (reconnector != nullptr && !reconnector->check_connected()) {
        return take_reconnection_step(*reconnector);
    }
    if (reconnector != nullptr && reconnections_ != reconnector->reconnections()) {
        reconnections_ = reconnector->reconnections();
        registry_.forget_requests();
        received_ = 0;
        server_knows_of_start_ = false;
    }
    channel.start_flows();
    registry_.add_requests(channel);
    if (!std::exchange(server_knows_of_start_, true)) {
        channel.add_flow(SegmentType::notification, Notification{.code = Code::connection_state,
                                                                 .value = Notification::started});
    }
    channel.add_flow(
        SegmentType::notification,
        Notification{.code = Code::go_ahead, .value = static_cast<std::int32_t>(received_)});
    std::optional<Pushed> pushed;
    const Outcome<void> heard = channel.await_push(waker_, pushed);
    // One that crossed a stop is off its queue, so it is delivered all the same.
    Verdict verdict = pushed ? dispatch(*pushed) : Verdict{};
    if (!heard && reconnector != nullptr) {
        if (!pushed && reconnector->note_loss(heard.error().explanation)) {
            registry_.tell_of_possible_loss();
        }
        return verdict;
    }
    return heard || verdict.failed()
               ? verdict
               : fail_for_all(heard.error().reason, heard.error().explanation);
}

/// Between steps, a stop or a suspension takes effect.
Verdict Dispatcher::take_reconnection_step(Reconnector& reconnector) {
    const Reconnector::Clock::time_point due = reconnector.advance();
    if (reconnector.has_failed()) {
        const Refusal& failure = reconnector.failure();
        // An event handler has heard already.
        return registry_.find(MQHO_NONE) != nullptr
                   ? Verdict{tl::unexpected{failure}}
                   : fail_for_all(failure.reason, failure.explanation);
    }
    Lock lock{connection_.mutex};
    connection_.changed.wait_until(lock, due, [&] {
        return connection_.disconnected ||
               std::max(wanted_within_, wanted_outside_) != Consumption::started;
    });
    return {};
}

Verdict Dispatcher::dispatch(Pushed& pushed) {
    ++received_;
    const Reason reason = pushed.fields.reason;
    const bool tells_of_quiescing = pushed.handle == wire::whole_connection;
    if (reason == Reason::q_mgr_stopping || (tells_of_quiescing && fails_if_quiescing_)) {
        return fail_for_all(reason, "the queue manager is ending");
    }
    explain(reason, std::move(pushed.explanation));
    if (tells_of_quiescing) {
        registry_.tell_event_handler({.completion = MQCC_FAILED, .reason = reason});
        return {};
    }
    Registration* consumer =
        registry_.find(recovery::own_handle(connection_.channel, pushed.handle));
    if (consumer == nullptr || !consumer->is_consumer()) {
        connection_.channel.close();
        return fail_for_all(Reason::connection_broken, "the server pushed a message unasked");
    }
    registry_.deliver(connection_.channel, *consumer, pushed);
    if (reason == Reason::q_mgr_quiescing && !registry_.has_active_consumer()) {
        return refuse(reason, "the queue manager has been asked to end");
    }
    return {};
}

Verdict Dispatcher::fail_for_all(Reason reason, std::string explanation) {
    explain(reason, explanation);
    const Occasion occasion{.completion = MQCC_FAILED, .reason = reason, .state = MQCS_STOPPED};
    if (!registry_.tell_event_handler(occasion)) {
        registry_.tell_consumers(occasion);
    }
    return refuse(reason, std::move(explanation));
}

}  // namespace quoin::client
