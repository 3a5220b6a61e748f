// DELETE and GET of a message, and GET of a list of them.
#include <fmt/core.h>

#include "engine/connection.hpp"
#include "message/rfh2.hpp"
#include "rest/messaging/headers.hpp"
#include "rest/messaging/queue_name.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using engine::Delivery;
using http::Json;
using http::Status;

constexpr std::int32_t longest_list = 10'000;

/// An open queue, and the get that the request's parameters ask for.
struct Source {
    engine::HandleId handle;
    engine::GetRequest request;
};

void refuse_get(const Call& call, const Refusal& refusal) {
    call.refuse(fmt::format("{} '{}'", call.request().method == "DELETE" ? "get from" : "browse",
                            call.place.name.value_or("")),
                refusal);
}

/// `done` runs only if the queue opens.
void open_source(Call& call, std::int32_t open_options, std::int32_t get_options,
                 Callback<Source> done) {
    const Checked<QueueName> queue = queue_named_by(call);
    const Checked<Choice> choice = read_choice(call.request(), call.place.version);
    if (!queue || !choice) {
        call.fail(queue ? choice.error() : queue.error());
        return;
    }
    const engine::GetRequest request{
        .options = {get_options | MQGMO_PROPERTIES_IN_HANDLE | MQGMO_FAIL_IF_QUIESCING},
        .match = {.message_id = choice->message_id, .correlation_id = choice->correlation_id},
        .buffer_length = INT32_MAX,
        .has_message_handle = true,
        .options_version = MQGMO_VERSION_4};
    call.connection->open(
        {.name = *queue, .selection = choice->selection}, {open_options | MQOO_FAIL_IF_QUIESCING},
        [&call, request, done = std::move(done)](const Outcome<engine::Opened>& opened) mutable {
            opened ? done({opened->handle, request}) : refuse_get(call, opened.error());
        });
}

Envelope envelope_of(const Delivery& delivery) {
    Envelope envelope{delivery.descriptor};
    if (!delivery.properties.empty()) {
        envelope.properties = message::read_properties(message::lone_rfh2, delivery.properties)
                                  .value_or(message::PropertySet{});
    }
    return envelope;
}

Checked<http::Response> response_with(const Delivery& delivery, int version) {
    const message::Descriptor& descriptor = delivery.descriptor;
    if (descriptor.format != message::Format{MQFMT_STRING} ||
        (descriptor.ccsid != utf8 && !delivery.data.empty())) {
        return tl::unexpected{Problem{
            Status::not_implemented, "MQWB0309E",
            fmt::format("Message {} has the format '{}' and CCSID {}, and cannot be given as UTF-8 "
                        "text. It stays on the queue.",
                        text_of(descriptor.message_id, version), descriptor.format.view(),
                        descriptor.ccsid),
            "Get it with an MQI or JMS program, or ask for another by its identifier."}};
    }
    return http::Response{Status::ok, headers_of(envelope_of(delivery), version), delivery.data};
}

void answer_without_message(const Call& call, const Refusal& refusal) {
    refusal.reason == Reason::no_msg_available ? call.exchange.respond({Status::no_content})
                                               : refuse_get(call, refusal);
}

/// The get is committed only when the socket has taken all of the response. Until then, the end of
/// the call or of the process puts the message back.
void hand_over(Call& call, const Delivery& delivery) {
    Checked<http::Response> response = response_with(delivery, call.place.version);
    if (!response) {
        call.connection->back_out(
            [&call, problem = response.error()](const Outcome<void>&) { call.fail(problem); });
        return;
    }
    call.exchange.respond_and_confirm(std::move(*response), [&call] {
        call.connection->commit([&call](const Outcome<void>&) { call.exchange.finish(); });
    });
}

Json summary_of(const Delivery& delivery, int version) {
    Json::Members members{
        {"messageId", Json::string(text_of(delivery.descriptor.message_id, version))},
        {"format", Json::string(delivery.descriptor.format.view())}};
    if (const auto correlation = correlation_of(envelope_of(delivery), version)) {
        members.emplace_back("correlationId", Json::string(*correlation));
    }
    return Json::object(members);
}

struct Listing {
    Source source;
    std::size_t limit;
    std::vector<Json> found = {};
};

void finish_listing(const Call& call, const Listing& listing) {
    call.exchange.respond(response_of(Json::object({{"messages", Json::array(listing.found)}})));
}

/// One message in each turn, so that a long list holds nobody up.
void list_next(Call& call, const std::shared_ptr<Listing>& listing) {
    if (listing->found.size() == listing->limit) {
        finish_listing(call, *listing);
        return;
    }
    const auto& [handle, request] = listing->source;
    call.connection->get(handle, request, [&call, listing](const Outcome<Delivery>& delivery) {
        if (delivery) {
            listing->found.push_back(summary_of(*delivery, call.place.version));
            call.surroundings.runtime.soon(
                call.if_alive([&call, listing] { list_next(call, listing); }));
        } else if (delivery.error().reason == Reason::no_msg_available ||
                   delivery.error().reason == Reason::get_inhibited) {
            finish_listing(call, *listing);
        } else {
            refuse_get(call, delivery.error());
        }
    });
}

}  // namespace

void get_message(Call& call) {
    const auto wait =
        read_number(call.request().parameter("wait").value_or("0"), "wait", INT32_MAX);
    if (!wait) {
        call.fail(wait.error());
        return;
    }
    open_source(call, MQOO_INPUT_AS_Q_DEF, MQGMO_SYNCPOINT | MQGMO_WAIT | MQGMO_CONVERT,
                [&call, wait = *wait](Source source) {
                    source.request.wait_interval = wait;
                    call.connection->get(
                        source.handle, source.request, [&call](const Outcome<Delivery>& delivery) {
                            delivery ? hand_over(call, *delivery)
                                     : answer_without_message(call, delivery.error());
                        });
                });
}

void browse_message(Call& call) {
    const auto answer = [&call](const Outcome<Delivery>& delivery) {
        if (!delivery) {
            answer_without_message(call, delivery.error());
        } else if (auto response = response_with(*delivery, call.place.version)) {
            call.exchange.respond(std::move(*response));
        } else {
            call.fail(response.error());
        }
    };
    open_source(call, MQOO_BROWSE, MQGMO_BROWSE_FIRST | MQGMO_CONVERT,
                [&call, answer](const Source& source) {
                    call.connection->get(source.handle, source.request, answer);
                });
}

void list_messages(Call& call) {
    const auto limit =
        read_number(call.request().parameter("limit").value_or("10"), "limit", longest_list);
    if (!limit) {
        call.fail(limit.error());
        return;
    }
    open_source(call, MQOO_BROWSE, MQGMO_BROWSE_NEXT,
                [&call, limit = static_cast<std::size_t>(*limit)](const Source& source) {
                    list_next(call, std::make_shared<Listing>(Listing{source, limit}));
                });
}

}  // namespace quoin::rest
