// The Chain of quoin/messaging.hpp.

#include <algorithm>
#include <vector>

#include "kit/sequence.hpp"

namespace quoin::kit {

struct detail::PendingCalls {
    /// One without a queue is a commit.
    struct Call {
        std::shared_ptr<OpenQueue> queue;
        Message message;
    };

    std::shared_ptr<Link> link;
    std::vector<Call> calls = {};
    Sequence sequence = {};
    bool has_run = false;

    void check(const OpenQueue* queue = nullptr) const {
        if (has_run) {
            throw std::logic_error{"the chain has run already"};
        }
        if (queue != nullptr && queue->link != link) {
            throw std::invalid_argument{"a chain's queues must belong to its connection"};
        }
    }

    /// Only now is it known whether a unit of work is open when the calls are made.
    void start(const OpenQueue* queue = nullptr) {
        check(queue);
        has_run = true;
        for (const Call& call : calls) {
            call.queue
                ? sequence.put(call.queue->object, call.message, put_options(link->put_syncpoint()))
                : sequence.commit();
        }
    }

    std::optional<Message> get(const OpenQueue& queue, Wait wait, const MessageId* request) {
        start(&queue);
        MQGMO options = get_options(link->get_syncpoint(), wait);
        MQMD pattern = text_descriptor();
        if (request != nullptr) {
            options.MatchOptions = MQMO_MATCH_CORREL_ID;
            std::ranges::copy(*request, pattern.CorrelId);
        }
        return sequence.run_and_get(link->handle, queue.object, options, pattern);
    }
};

Chain::Chain(const Connection& connection)
    : calls_(std::make_unique<detail::PendingCalls>(connection.link_)) {}

Chain::~Chain() = default;

MessageId Chain::put(const Queue& queue, Message message) {
    calls_->check(queue.open_.get());
    MQMD& descriptor = message.descriptor;
    if (array_of(descriptor.MsgId) == MessageId{}) {
        Status status;
        QuoinNewMsgId(calls_->link->handle, descriptor.MsgId, &status.completion, &status.reason);
        status.check("make a MsgId");
    }
    const MessageId identifier = array_of(descriptor.MsgId);
    calls_->calls.push_back({queue.open_, std::move(message)});
    return identifier;
}

void Chain::commit() {
    calls_->check();
    calls_->calls.emplace_back();
}

void Chain::run() {
    calls_->start();
    calls_->sequence.run(calls_->link->handle);
}

std::optional<Message> Chain::get(const Queue& queue, Wait wait) {
    return calls_->get(*queue.open_, wait, nullptr);
}

std::optional<Message> Chain::get_reply(const Queue& queue, const MessageId& request, Wait wait) {
    return calls_->get(*queue.open_, wait, &request);
}

std::size_t Chain::done() const noexcept {
    return calls_->sequence.done();
}

}  // namespace quoin::kit
