#include "kit/sequence.hpp"

#include <algorithm>

namespace quoin::kit::detail {

void Sequence::put(const Object& queue, const Message& message, const MQPMO& options) {
    steps_.push_back({QUOIN_PUT, &queue, &message, {}, message.descriptor, options});
}

void Sequence::put_one(const MQOD& queue, const Message& message, const MQPMO& options) {
    steps_.push_back({QUOIN_PUT1, nullptr, &message, queue, message.descriptor, options});
}

void Sequence::commit() {
    steps_.push_back({QUOIN_COMMIT});
}

void Sequence::run(MQHCONN connection) {
    make(connection, nullptr);
}

std::optional<Message> Sequence::run_and_get(MQHCONN connection, const Object& queue,
                                             const MQGMO& options, const MQMD& pattern) {
    // If the buffer proves too small the get is made again, and by then there are no other steps.
    std::optional<std::size_t> done_at_first;
    return queue.get_by(options, pattern, [&](QUOIN_CALL& get) {
        make(connection, &get);
        done_ = done_at_first.emplace(done_at_first.value_or(done_));
    });
}

void Sequence::make(MQHCONN connection, QUOIN_CALL* last) {
    struct Clearing {
        std::vector<Step>& steps;
        ~Clearing() { steps.clear(); }
    } const clearing{steps_};

    done_ = 0;
    calls_.clear();
    for (Step& step : steps_) {
        const bool is_put = step.message != nullptr;
        calls_.push_back({step.verb, step.queue != nullptr ? step.queue->handle() : MQHO_NONE,
                          &step.object, &step.descriptor, &step.options,
                          is_put ? buffer_of(*step.message) : nullptr,
                          is_put ? length_of(*step.message) : 0});
    }
    if (last != nullptr) {
        calls_.push_back(*last);
    }
    MQLONG done = 0;
    Status status;
    QuoinChain(connection, static_cast<MQLONG>(calls_.size()), calls_.data(), &done,
               &status.completion, &status.reason);
    done_ = std::min(static_cast<std::size_t>(done), steps_.size());
    if (done_ < steps_.size()) {
        const Step& failed = steps_[done_];
        if (failed.verb == QUOIN_COMMIT) {
            throw Error{"commit", status.reason};
        }
        throw Error{"put to " + (failed.queue != nullptr ? failed.queue->name()
                                                         : text_in(failed.object.ObjectName)),
                    status.reason};
    }
    if (last != nullptr) {
        *last = calls_.back();
        if (status.completion == MQCC_FAILED) {  // Perhaps before the get was looked at.
            last->CompCode = status.completion;
            last->Reason = status.reason;
        }
    }
}

}  // namespace quoin::kit::detail
