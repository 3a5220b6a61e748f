// POST of a message, to a queue or a topic.
#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "message/rfh2.hpp"
#include "rest/messaging/headers.hpp"
#include "rest/messaging/queue_name.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

engine::PutRequest request_for(const Envelope& envelope, SharedBytes text) {
    engine::PutRequest request{
        .descriptor = envelope.descriptor,
        .options = {MQPMO_NO_SYNCPOINT | MQPMO_NEW_MSG_ID | MQPMO_FAIL_IF_QUIESCING},
        .body = std::move(text)};
    if (!envelope.properties.empty()) {
        const message::Reheaded with_properties = message::prepend_rfh2(
            message::Representation::of(envelope.descriptor), envelope.properties);
        request.body = with_properties.applied_to(request.body);
        with_properties.representation.apply_to(request.descriptor);
    }
    return request;
}

void answer(const Call& call, bool is_topic, const Outcome<engine::Accepted>& accepted) {
    if (!accepted) {
        call.refuse(
            fmt::format("{} to '{}'", is_topic ? "publish" : "put", call.place.name.value_or("")),
            accepted.error());
        return;
    }
    http::Response response{http::Status::created};
    // Each copy of a publication has an identifier of its own.
    if (!is_topic) {
        response.headers.push_back(
            {"ibm-mq-md-messageId", text_of(accepted->descriptor.message_id, call.place.version)});
    }
    call.exchange.respond(std::move(response));
}

void send(Call& call, engine::ObjectReference destination) {
    Checked<Envelope> envelope = read_envelope(call.request(), call.place.version);
    if (!envelope) {
        call.fail(envelope.error());
        return;
    }
    const auto longest = static_cast<std::size_t>(
        call.surroundings.queue_manager.definition().integer(MQIA_MAX_MSG_LENGTH));
    call.exchange.read_body(longest, [&call, destination = std::move(destination),
                                      envelope = std::move(*envelope)](SharedBytes text) {
        call.connection->put_one(
            destination, request_for(envelope, std::move(text)),
            [&call, is_topic = destination.type == MQOT_TOPIC](
                const Outcome<engine::Accepted>& accepted) { answer(call, is_topic, accepted); });
    });
}

}  // namespace

void put_message(Call& call) {
    if (const Checked<QueueName> queue = queue_named_by(call)) {
        send(call, {.name = *queue});
    } else {
        call.fail(queue.error());
    }
}

void publish_message(Call& call) {
    send(call, {.type = MQOT_TOPIC, .topic_string = call.place.name.value_or("")});
}

}  // namespace quoin::rest
