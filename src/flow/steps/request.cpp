// The step `request`: coordinated request and reply.

#include <fmt/core.h>

#include "flow/addressing.hpp"
#include "flow/junction.hpp"
#include "flow/steps/destination.hpp"
#include "flow/steps/kinds.hpp"

namespace quoin::flow {
namespace {

class Requesting final : public Junction {
public:
    Requesting(const Fields& fields, Builder& builder)
        : Junction(fields, builder),
          back_end_(fields.require("queue"), fields, QueueUse::Role::back_end, builder) {}

    const Step* run(Job& job) const override {
        Leg leg{.request = back_end_.address(job.message, job)};
        leg.name = leg.request.queue;
        make_request(leg.request.message, reply_queue);
        job.effects.emplace_back(Pause{this, {std::move(leg)}});
        return nullptr;
    }

    const Step* resume(Job& job, const std::vector<Return>& returns) const override {
        const Return& only = returns.front();
        if (only.reply) {
            job.message = restore_caller(*only.reply, job.original);
            return next;
        }
        if (on_timeout == nullptr) {
            throw Failure{Failure::Blame::timeout, fmt::format("no reply came from {} within {} ms",
                                                               only.name, timeout.count())};
        }
        return on_timeout;
    }

private:
    Destination back_end_;
};

}  // namespace

std::unique_ptr<Step> read_request(const Yaml& value, Builder& builder) {
    const Fields fields{value,
                        {"queue", "queue_manager", "jms", "keep_context", "replies", "state",
                         "timeout", "on_timeout"}};
    return std::make_unique<Requesting>(fields, builder);
}

}  // namespace quoin::flow
