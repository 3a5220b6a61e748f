// Waiting on several queues at once: a consumer for each, of which the first to be called ends it.
#include <algorithm>
#include <exception>

#include "kit/calls.hpp"

namespace quoin::kit {
namespace {

class Consumers {
public:
    explicit Consumers(MQHCONN connection) : connection_(connection) {}

    ~Consumers() {
        for (const MQHOBJ queue : queues_) {
            MQCBD callback = {MQCBD_DEFAULT};
            Status ignored;
            MQCB(connection_, MQOP_DEREGISTER, &callback, queue, nullptr, nullptr,
                 &ignored.completion, &ignored.reason);
        }
    }

    Consumers(const Consumers&) = delete;
    Consumers& operator=(const Consumers&) = delete;

    void add(const Queue& queue, MQGMO options) {
        queues_.push_back(queue.handle());
        MQCBD callback = {MQCBD_DEFAULT};
        callback.CallbackFunction = reinterpret_cast<MQPTR>(&on_call);
        callback.CallbackArea = this;
        callback.MaxMsgLength = MQCBD_FULL_MSG_LENGTH;
        MQMD pattern = text_descriptor();
        Status status;
        MQCB(connection_, MQOP_REGISTER, &callback, queue.handle(), &pattern, &options,
             &status.completion, &status.reason);
        status.check("wait on", queue.name());
    }

    std::optional<Arrival> wait() {
        const Status status = control(MQOP_START_WAIT);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        // A message that has been taken is handed over, whatever happened next.
        if (!arrival_) {
            status.check("wait for a message");
        }
        return std::move(arrival_);
    }

private:
    Status control(MQLONG operation) const {
        MQCTLO options = {MQCTLO_DEFAULT};
        Status status;
        MQCTL(connection_, operation, &options, &status.completion, &status.reason);
        return status;
    }

    static void on_call(MQHCONN /*connection*/, MQMD* descriptor, MQGMO* options, char* data,
                        MQCBC* context) {
        auto& self = *static_cast<Consumers*>(context->CallbackArea);
        try {
            if (context->CallType == MQCBCT_MSG_REMOVED) {
                const auto place = std::ranges::find(self.queues_, context->Hobj);
                self.arrival_ = Arrival{
                    static_cast<std::size_t>(place - self.queues_.begin()),
                    {{data, data + context->DataLength}, *descriptor, array_of(options->MsgToken)}};
            } else if (!self.arrival_ && context->Reason != MQRC_NO_MSG_AVAILABLE) {
                throw Error{"wait for a message", context->Reason};
            }
        } catch (const std::exception&) {  // None may pass through the MQI.
            self.failure_ = std::current_exception();
        }
        self.control(MQOP_STOP);
    }

    MQHCONN connection_;
    std::vector<MQHOBJ> queues_;
    std::optional<Arrival> arrival_;
    std::exception_ptr failure_;
};

}  // namespace

std::optional<Arrival> get_any(const std::vector<Queue>& queues, Wait wait) {
    const auto link_of = [](const Queue& queue) { return queue.open_->link.get(); };
    if (queues.empty() ||
        std::ranges::count(queues, link_of(queues.front()), link_of) != std::ssize(queues)) {
        throw std::invalid_argument{"get_any needs one or more queues, all of one connection"};
    }
    for (std::size_t index = 0; index < queues.size(); ++index) {
        if (std::optional<Message> message = queues[index].get()) {
            return Arrival{index, std::move(*message)};
        }
    }
    if (wait <= Wait::zero()) {
        return std::nullopt;
    }
    const detail::Link& link = *link_of(queues.front());
    Consumers consumers{link.handle};
    for (const Queue& queue : queues) {
        consumers.add(queue, get_options(link.get_syncpoint(), wait));
    }
    return consumers.wait();
}

}  // namespace quoin::kit
