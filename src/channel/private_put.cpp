// The private call by which JMS sends a message that has a delivery delay.

#include <fmt/core.h>

#include "channel/conversation.hpp"
#include "channel/distribution.hpp"
#include "channel/translation.hpp"

namespace quoin::channel {

void Conversation::private_put(Call& call, const wire::PrivateEnvelope& envelope) {
    auto fields = call.fields.read<wire::PrivatePut>();
    Outcome<engine::PutRequest> request = request_for(call, fields.put);
    if (!call.fields.ok()) {
        return;
    }
    fields.envelope = envelope;
    // To the application, and so in the log, it is an ordinary put.
    verb_ = find_verb(wire::SegmentType::put);
    if (fields.private_options != 0) {
        request = refuse(
            Reason::function_not_supported,
            fmt::format("the private options {:#x} are not supported", fields.private_options));
    }
    if (!request) {
        answer(fields, request.error());
        return;
    }
    request->delay = fields.delay;
    // The client waits for this answer even if the put has MQPMO_ASYNC_RESPONSE.
    connection_->put(engine::HandleId{handle_}, std::move(*request),
                     [this, reply = fields](const Outcome<engine::Accepted>& accepted) mutable {
                         if (!accepted) {
                             answer(reply, accepted.error());
                         } else if (accepted->destinations.empty()) {
                             fill(reply.put, *accepted);
                             answer(reply, accepted->warning);
                         } else {
                             answer_with(reply, fill_for_list(reply.put, *accepted));
                         }
                     });
}

}  // namespace quoin::channel
