#include "client/reconnection/reconnector.hpp"

#include <algorithm>
#include <random>

#include "client/dispatcher.hpp"
#include "client/entry.hpp"

namespace quoin::client {
namespace {

/// Lends the connection to the event handler, whether or not a call or a callback has it now.
class Loan {
public:
    Loan(Connection& connection, bool& is_lent) : connection_(connection), is_lent_(is_lent) {
        swap_roles();
    }
    ~Loan() { swap_roles(); }

    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    [[nodiscard]] bool is_within_callback() const { return host_ != std::thread::id{}; }

private:
    void swap_roles() {
        const std::scoped_lock lock{connection_.mutex};
        std::swap(connection_.user, user_);
        std::swap(connection_.host, host_);
        is_lent_ = !is_lent_;
    }

    Connection& connection_;
    bool& is_lent_;
    std::thread::id user_;
    std::thread::id host_ = std::this_thread::get_id();
};

MQLONG milliseconds_before(std::size_t attempt, const ReconnectPolicy& policy) {
    const ReconnectDelay& delay = policy.delays[std::min(attempt, policy.delays.size() - 1)];
    std::random_device random;
    return static_cast<MQLONG>(delay.milliseconds + (random() % (delay.most_added + 1)));
}

bool is_disconnected(Connection& connection) {
    const std::scoped_lock lock{connection.mutex};
    return connection.disconnected;
}

}  // namespace

Reconnector::Reconnector(Connection& connection, const Conversation& first)
    : connection_(connection),
      resumption_{first.reconnect, first.id, connection.channel.terms().queue_manager_id},
      queue_manager_(connection.channel.terms().queue_manager) {}

bool Reconnector::check_connected() {
    if (state_ == State::connected && connection_.channel.has_ended()) {
        note_loss("the queue manager closed the connection");
    }
    return state_ == State::connected;
}

bool Reconnector::note_loss(std::string explanation, Clock::time_point since) {
    const Dismissal dismissal = connection_.channel.abandon();
    is_sent_away_ = dismissal == Dismissal::stay_away;
    stakes_.work = stakes_.work == Work::none ? Work::none : Work::lost;
    stakes_.doubtful_puts += std::exchange(stakes_.unreported_puts, 0);
    obstacle_ = {.refusal = {Reason::connection_broken, std::move(explanation)}};
    state_ = State::to_announce;
    tries_ = 0;
    due_ = Clock::now();
    deadline_ = since + connection_.route.reconnection.timeout;
    is_overdue_ = deadline_ < due_ && connection_.route.reconnection.timeout.count() > 0;
    return dismissal != Dismissal::come_back;
}

Reconnector::Clock::time_point Reconnector::advance() {
    if (check_connected() || has_failed() || Clock::now() < due_) {
        return due_;
    }
    if (is_disconnected(connection_)) {
        failure_ = {Reason::connection_broken, "the application has disconnected"};
        state_ = State::failed;
    } else if (is_sent_away_) {
        give_up(
            Reason::connection_broken,
            "the queue manager has told its clients not to reconnect, as endmqm does without -r");
    } else if (is_overdue_) {
        time_out();
    } else if (state_ == State::to_announce) {
        announce_try();
    } else {
        make_try();
    }
    return due_;
}

Outcome<void> Reconnector::check_usable() const {
    if (has_failed()) {
        return tl::unexpected{failure_};
    }
    if (is_telling_) {
        return refuse(Reason::call_in_progress,
                      "while it is told of a reconnection, the event handler may call only MQSTAT "
                      "about that, MQCTL and MQDISC");
    }
    return {};
}

Outcome<void> Reconnector::await_connection() {
    for (;;) {
        if (Outcome<void> usable = check_usable(); !usable || check_connected()) {
            return usable;
        }
        std::this_thread::sleep_until(advance());
    }
}

void Reconnector::announce_try() {
    MQLONG delay = milliseconds_before(tries_++, connection_.route.reconnection);
    tell_event_handler(MQCC_WARNING, {Reason::reconnecting, obstacle_.refusal.explanation}, &delay);
    if (delay <= MQRD_NO_RECONNECT) {
        give_up(Reason::reconnect_failed, "the event handler ended the reconnection");
        return;
    }
    state_ = State::to_try;
    if (!is_disconnected(connection_)) {
        due_ = std::min(Clock::now() + std::chrono::milliseconds{delay}, deadline_);
    }
}

void Reconnector::make_try() {
    std::optional<Obstacle> met = converse_again();
    if (!met) {
        state_ = State::connected;
        ++reconnections_;
        tell_event_handler(
            MQCC_OK, {Reason::reconnected, "reconnected to " + std::string{queue_manager_.view()}});
        return;
    }
    connection_.channel.close();
    obstacle_ = std::move(*met);
    const Reason cause = obstacle_.refusal.reason;
    if (obstacle_.is_lasting) {
        give_up(cause == Reason::reconnect_qmid_mismatch ? cause : Reason::reconnect_failed,
                "the connection was lost, and cannot be made again");
    } else if (Clock::now() >= deadline_) {
        time_out();
    } else {
        state_ = State::to_announce;
    }
}

std::optional<Obstacle> Reconnector::converse_again() {
    Channel& channel = connection_.channel;
    const Outcome<Conversation> conversation =
        start_conversation(channel, connection_.route, connection_.caller, &resumption_);
    if (!conversation) {
        return Obstacle{.refusal = conversation.error(),
                        .is_lasting = rules_out_reconnecting(conversation.error().reason),
                        .name = QueueName{queue_manager_.view()}};
    }
    resumption_.connection = conversation->id;
    std::optional<Obstacle> met =
        objects_.restore(channel, channel.terms().queue_manager_id == resumption_.queue_manager_id);
    if (!met) {
        resumption_.queue_manager_id = channel.terms().queue_manager_id;
        queue_manager_ = channel.terms().queue_manager;
    }
    return met;
}

void Reconnector::time_out() {
    give_up(
        Reason::reconnect_timed_out,
        "the connection was lost, and not made again to last within the MQReconnectTimeout of " +
            std::to_string(connection_.route.reconnection.timeout.count()) + " s");
}

void Reconnector::give_up(Reason reason, const std::string& why) {
    const Refusal& cause = obstacle_.refusal;
    failure_ = {reason, why + " (reason " + std::to_string(static_cast<int>(cause.reason)) + ": " +
                            cause.explanation + ")"};
    state_ = State::failed;
    tell_event_handler(MQCC_FAILED,
                       {is_sent_away_ ? reason : Reason::reconnect_failed, failure_.explanation});
}

void Reconnector::tell_event_handler(MQLONG completion, Refusal news, MQLONG* delay) {
    const Occasion occasion{.completion = completion,
                            .reason = news.reason,
                            .state = completion == MQCC_FAILED ? MQCS_STOPPED : MQCS_NONE,
                            .reconnect_delay = delay};
    Report{"Reconnection", nullptr, nullptr}.write(tl::unexpected{std::move(news)});
    if (connection_.dispatcher) {
        const Loan loan{connection_, is_telling_};
        Registry& registry = connection_.dispatcher->registry();
        registry.tell_event_handler(occasion);
        if (!loan.is_within_callback()) {
            registry.make_owed_calls(false);
        }
    }
}

}  // namespace quoin::client
