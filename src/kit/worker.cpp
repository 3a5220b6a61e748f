// The loop of quoin/worker.hpp.
#include "quoin/worker.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "kit/calls.hpp"
#include "kit/delivery.hpp"
#include "kit/reporter.hpp"
#include "kit/sequence.hpp"
#include "kit/stop_signals.hpp"
#include "quoin/extensions.h"

namespace quoin::kit {
namespace {

using namespace std::chrono_literals;
using detail::Object;

/// Without a BOTHRESH: how often a message may be backed out for other reasons than a warning.
constexpr MQLONG unexplained_backouts = 5;

bool has_reason(const std::exception& exception, std::initializer_list<MQLONG> reasons) {
    const auto* error = dynamic_cast<const Error*>(&exception);
    return error != nullptr && std::ranges::count(reasons, error->reason()) > 0;
}

bool is_queue_manager_ending(const std::exception& exception) {
    return has_reason(exception, {MQRC_Q_MGR_QUIESCING, MQRC_Q_MGR_STOPPING});
}

/// The names to serve: the configuration's, or else the trigger's.
struct Assignment {
    Assignment(const Config& config, const std::string& trigger)
        : queue_manager(config.qmanager()), queue(config.input_qname()) {
        if (!trigger.empty()) {
            read(trigger);
        }
        if (queue.empty()) {
            throw std::runtime_error{"input_qname is not set, and no trigger names a queue"};
        }
    }

    void read(std::string trigger) {
        MQTMC2 fields{};
        if (!trigger.starts_with(MQTMC_STRUC_ID) || trigger.size() > sizeof fields) {
            throw std::runtime_error{"the argument is not a trigger monitor's MQTMC2"};
        }
        trigger.resize(sizeof fields, ' ');
        std::memcpy(&fields, trigger.data(), sizeof fields);
        triggered_queue = text_in(fields.QName);
        queue = queue.empty() ? triggered_queue : queue;
        queue_manager = queue_manager.empty() ? text_in(fields.QMgrName) : queue_manager;
    }

    std::string queue_manager;
    std::string queue;
    /// Empty if the program was started by hand.
    std::string triggered_queue;
};

/// The queue that is served, which does not trigger for as long as this exists.
struct Input {
    explicit Input(const Assignment& assignment)
        : connection(assignment.queue_manager),
          messages(connection.handle(), assignment.queue, MQOO_INPUT_SHARED),
          attributes(connection.handle(), messages.resolved_name(), MQOO_INQUIRE | MQOO_SET) {
        // Such a trigger has set NOTRIGGER for good. Otherwise that is an administrator's choice.
        if (assignment.triggered_queue == name() &&
            attributes.inquire(MQIA_TRIGGER_TYPE) == MQTT_DEPTH) {
            attributes.set(MQIA_TRIGGER_CONTROL, MQTC_ON);
        }
        attributes.set(MQIA_TRIGGER_CONTROL, QUOIN_TC_OFF_WHILE_OPEN);
    }

    [[nodiscard]] const std::string& name() const { return attributes.name(); }

    Connection connection;
    Object messages;
    Object attributes;
};

/// Opens a queue that the worker puts to, unless it has no name.
std::optional<Object> open_outlet(const Input& input, const std::string& name, MQLONG options) {
    if (name.empty()) {
        return std::nullopt;
    }
    return std::optional<Object>{std::in_place, input.connection.handle(), name,
                                 MQOO_OUTPUT | MQOO_RESOLVE_LOCAL_Q | options};
}

class Loop {
public:
    Loop(const Config& config, const Worker& worker, const Reporter& reporter, Input& input)
        : config_(config),
          worker_(worker),
          reporter_(reporter),
          input_(input),
          output_(open_outlet(input, config.output_qname(), 0)),
          replies_(open_outlet(input, config.reply_qname(), 0)),
          errors_(open_outlet(input, error_queue_name(), MQOO_SET_ALL_CONTEXT)),
          poison_threshold_(poison_threshold()) {
        for (const std::optional<Object>* outlet : {&output_, &replies_, &errors_}) {
            if (*outlet && (*outlet)->resolved_name() == input.name()) {
                throw std::runtime_error{"what is put to " + (*outlet)->name() +
                                         " would come back as input, for ever"};
            }
        }
    }

    void drain(const StopSignals& stop) {
        using Clock = std::chrono::steady_clock;
        Clock::time_point deadline = Clock::now() + config_.sleep_time();
        while (!stop.is_raised()) {
            const Wait left = std::chrono::ceil<Wait>(deadline - Clock::now());
            if (serve_one(std::min(left, StopSignals::interval))) {
                deadline = Clock::now() + config_.sleep_time();
            } else if (left <= StopSignals::interval) {
                return;
            }
        }
        if (owes_commit_) {
            excusing_backout([&] { work_->commit(); });
        }
    }

private:
    [[nodiscard]] std::string error_queue_name() const {
        const std::string name = config_.error_qname();
        return name.empty() ? input_.attributes.inquire_name(MQCA_BACKOUT_REQ_Q_NAME) : name;
    }

    [[nodiscard]] MQLONG poison_threshold() const {
        const MQLONG threshold = input_.attributes.inquire(MQIA_BACKOUT_THRESHOLD);
        return threshold > 0 ? threshold : config_.warnings_allowed() + unexplained_backouts;
    }

    /// With its properties, so that nothing is lost if it has to be set aside.
    static MQGMO options_for(Wait wait) {
        MQGMO options = get_options(MQGMO_SYNCPOINT, wait);
        options.Options |= MQGMO_PROPERTIES_FORCE_MQRFH2;
        return options;
    }

    /// If this throws the run ends. If that backout counted, a long outage would make poison.
    void excusing_backout(const auto& call) {
        try {
            call();
        } catch (const std::exception&) {
            input_.messages.close(QUOIN_CO_EXCUSE_BACKOUT);
            work_.reset();
            throw;
        }
    }

    /// Says whether there was a message. Each one's commit goes with the get of the next.
    bool serve_one(Wait wait) {
        if (!work_) {
            work_.emplace(input_.connection);
        }
        if (std::exchange(owes_commit_, false)) {
            calls_.commit();
        }
        std::optional<Message> message;
        excusing_backout([&] {
            message =
                calls_.run_and_get(input_.connection.handle(), input_.messages, options_for(wait));
            owes_commit_ = message && serve(*message);
        });
        if (message && !owes_commit_) {
            work_.reset();
        }
        return message.has_value();
    }

    /// False if the message is to be tried again.
    bool serve(const Message& message) {
        Delivery job{message, input_.connection, output_, replies_};
        if (const std::optional<std::string> objection = objection_to(job.message())) {
            set_aside(message, *objection);
        } else if (const std::optional<std::string> failure = attempt(job)) {
            if (message.descriptor.BackoutCount < config_.warnings_allowed() ||
                (job.may_have_put() && !start_again(message))) {
                reporter_.note(title_of(message, input_.name()) + ' ' + *failure +
                               "; it will be tried again");
                return false;
            }
            set_aside(message, *failure);
        }
        return true;
    }

    /// Why the handler must not see it.
    [[nodiscard]] std::optional<std::string> objection_to(const Message& message) const {
        if (std::cmp_greater(message.body.size(), config_.message_size())) {
            return "is longer than message_size, " + std::to_string(config_.message_size()) +
                   " bytes";
        }
        const MQLONG backouts = message.descriptor.BackoutCount;
        if (backouts >= poison_threshold_ &&
            !(worker_.was_handled && worker_.was_handled(message))) {
            return "is poison: its BackoutCount is " + std::to_string(backouts);
        }
        return std::nullopt;
    }

    /// Why it failed, if it did.
    [[nodiscard]] std::optional<std::string> attempt(Job& job) const {
        try {
            worker_.handle(job);
            return std::nullopt;
        } catch (const Outage&) {
            throw;
        } catch (const std::exception& error) {
            if (is_queue_manager_ending(error)) {
                throw;
            }
            return std::string{"failed: "} + error.what();
        } catch (...) {
            // A thread's cancellation has no exception_ptr, and must go on unwinding.
            if (!std::current_exception()) {
                throw;
            }
            return "failed with an unknown exception";
        }
    }

    /// Undoes what the handler put, and gets the message back. False if another worker was quicker.
    bool start_again(const Message& message) {
        work_.emplace(input_.connection);
        MQGMO options = options_for({});
        options.MatchOptions = MQMO_MATCH_MSG_TOKEN;
        std::ranges::copy(message.token, options.MsgToken);
        return input_.messages.get(options).has_value();
    }

    /// The reports come before the commit, so a kill may repeat them but never loses them.
    void set_aside(const Message& message, const std::string& fault) const {
        const std::string text = title_of(message, input_.name()) + ' ' + fault;
        if (!errors_) {
            throw Outage{text + "; it stays, since neither error_qname nor BOQNAME names a queue"};
        }
        try {
            errors_->put(message, put_options(MQPMO_SYNCPOINT | MQPMO_SET_ALL_CONTEXT));
        } catch (const Error& error) {
            throw Outage{text + "; it stays: " + error.what()};
        }
        reporter_.note_set_aside(message, input_.name(), text + "; it goes to " + errors_->name());
    }

    const Config& config_;
    const Worker& worker_;
    const Reporter& reporter_;
    Input& input_;
    std::optional<Object> output_;
    std::optional<Object> replies_;
    std::optional<Object> errors_;
    MQLONG poison_threshold_;
    std::optional<UnitOfWork> work_;
    bool owes_commit_ = false;
    detail::Sequence calls_;
};

}  // namespace

int run_worker(const Config& config, const Worker& worker, const std::string& trigger) {
    const StopSignals stop;
    const Reporter reporter{config};
    std::optional<Input> input;
    try {
        if (!worker.handle) {
            throw std::invalid_argument{"the worker has no handler"};
        }
        input.emplace(Assignment{config, trigger});
        Loop loop{config, worker, reporter, *input};
        if (worker.prepare) {
            worker.prepare();
        }
        loop.drain(stop);
        return 0;
    } catch (const std::exception& error) {
        if (is_queue_manager_ending(error)) {
            return 0;
        }
        reporter.note(std::string{"The worker ends: "} + error.what());
        // Turning triggering on starts the next run at once, which would meet the same error.
        if (input && !trigger.empty() && !has_reason(error, {MQRC_CONNECTION_BROKEN})) {
            stop.sleep(std::clamp(config.sleep_time(), 1s, 10s));
        }
        return 1;
    }
}

}  // namespace quoin::kit
