// A conversation's calls on objects and units of work.

#include <fmt/core.h>

#include "channel/conversation.hpp"
#include "channel/distribution.hpp"
#include "channel/get_request.hpp"
#include "channel/pusher.hpp"
#include "channel/translation.hpp"
#include "wire/descriptor_extension.hpp"

namespace quoin::channel {
namespace {

using engine::HandleId;

/// A call that was joined from segments is nearly all body, so its buffer is kept, and not copied.
SharedBytes keep(ByteView body, const SharedBytes& joined) {
    if (joined.empty() || body.size() <= joined.size() / 2) {
        return SharedBytes::copy_of(body);
    }
    return joined.slice(static_cast<std::size_t>(body.data() - joined.view().data()), body.size());
}

bool is_asynchronous(const wire::PutCall& fields) {
    // A put that asks for both kinds of response waits to be refused.
    return (fields.options.options & (MQPMO_ASYNC_RESPONSE | MQPMO_SYNC_RESPONSE)) ==
           MQPMO_ASYNC_RESPONSE;
}

}  // namespace

Outcome<Reason> Conversation::finish_open(wire::ObjectDescriptor& object,
                                          const Outcome<engine::Opened>& opened) {
    if (!opened) {
        return failure_of(opened);
    }
    handle_ = static_cast<std::int32_t>(opened->handle);
    if (opened->destinations.empty()) {
        fill(object, *opened);
        return Reason::none;
    }
    log_each_refusal(opened->destinations);
    return fill_for_list(object, *opened);
}

void Conversation::open(Call& call) {
    const auto fields = call.fields.read<wire::OpenCall>();
    if (!call.fields.ok()) {
        return;
    }
    handle_ = MQHO_UNUSABLE_HOBJ;
    connection_->open(reference_to(fields.object), {fields.options},
                      [this, reply = fields](const Outcome<engine::Opened>& opened) mutable {
                          const Outcome<Reason> verdict = finish_open(reply.object, opened);
                          if (verdict && reply.extras && opened->defaults) {
                              reply.extras->queue = reply.object.name;
                              reply.extras->defaults = defaults_of(*opened);
                          }
                          answer_with(reply, verdict);
                      });
}

void Conversation::close(Call& call) {
    const auto fields = call.fields.read<wire::CloseCall>();
    if (!call.fields.ok()) {
        return;
    }
    if ((fields.options & MQCO_QUIESCE) != 0 && pusher_ &&
        pusher_->quiesce(handle_, call.finished)) {
        answer(wire::Nothing{}, Reason::read_ahead_msgs);
        return;
    }
    connection_->close(HandleId{handle_}, {fields.options},
                       [this](const Outcome<engine::Closed>& closed) {
                           if (closed) {
                               forget_consumer();
                               handle_ = MQHO_UNUSABLE_HOBJ;
                               answer(wire::Nothing{}, closed->warning);
                           } else {
                               answer(wire::Nothing{}, closed.error());
                           }
                       });
}

Refusal Conversation::too_long(std::size_t length, bool is_segmented) const {
    const std::uint32_t limit = outlet_.message_limit(is_segmented);
    if (outlet_.is_local() || limit == wire::largest_segmented_message) {
        return {
            Reason::msg_too_big_for_q_mgr,
            fmt::format("the message has {} bytes, and none that {} segmentation may have over {}",
                        length, is_segmented ? "allows" : "does not allow", limit)};
    }
    const std::string alter =
        fmt::format("ALTER CHANNEL('{}') CHLTYPE(SVRCONN)", outlet_.terms().channel.view());
    std::string explanation =
        limit < outlet_.rules().message_limit
            ? fmt::format(
                  "the message has {} bytes, and the client's own limit, the MaxMsgLength "
                  "of its channel definition, is {}",
                  length, limit)
            : fmt::format(
                  "the message has {} bytes, and the channel's MAXMSGL was {} when the "
                  "client connected; to raise it: {} MAXMSGL({})",
                  length, limit, alter, std::min<std::size_t>(length, wire::largest_message));
    if (is_segmented) {
        explanation += fmt::format(
            "; as on IBM MQ, allowing segmentation does not lift the limit, "
            "but for Quoin's own library this does: {} SEGMENT(YES)",
            alter);
    }
    return {Reason::data_length_error, std::move(explanation)};
}

Outcome<engine::PutRequest> Conversation::request_for(Call& call,
                                                      const wire::PutCall& fields) const {
    const bool is_segmented = wire::allows_segmentation(fields);
    if (fields.length > outlet_.message_limit(is_segmented)) {
        return tl::unexpected{too_long(fields.length, is_segmented)};
    }
    engine::PutRequest request{.descriptor = fields.descriptor.fields,
                               .options = {fields.options.options},
                               .context = HandleId{fields.options.context},
                               .descriptor_version = fields.descriptor.version,
                               .publication_level = fields.options.publication_level,
                               .has_records = fields.options.record_count > 0,
                               .records = fields.options.records};
    const Outcome<ByteView> body = data_of(call, fields.length).and_then([&](ByteView data) {
        return wire::absorb_extension(request.descriptor, data);
    });
    if (!body) {
        return failure_of(body);
    }
    request.body = keep(*body, call.storage);
    return request;
}

wire::PutTarget Conversation::target_of(const wire::PutCall& /*call*/) const {
    const engine::OpenNames names = connection_->names_of(HandleId{handle_});
    return {.name = names.opened,
            .resolved_name = names.resolved.queue,
            .resolved_queue_manager = names.resolved.queue_manager};
}

wire::PutTarget Conversation::target_of(const wire::PutOneCall& call) {
    const wire::ObjectDescriptor& object = call.object;
    return {object.type, object.name, object.queue_manager, object.resolved_queue,
            object.resolved_queue_manager};
}

void Conversation::log_each_refusal(std::span<const engine::DestinationResult> results) const {
    for (const engine::DestinationResult& result : results) {
        if (!result.outcome) {
            log(result.outcome.error());
        }
    }
}

void Conversation::finish_put(auto& reply, wire::PutCall& fields,
                              const Outcome<engine::Accepted>& accepted) {
    const Outcome<Reason> verdict = accepted.and_then([&](const auto& put) -> Outcome<Reason> {
        if (put.destinations.empty()) {
            fill(fields, put);
            return put.warning;
        }
        log_each_refusal(put.destinations);
        return fill_for_list(reply, put);
    });
    if (!is_asynchronous(fields) || is_chained_) {
        answer_with(reply, verdict);
        return;
    }
    if (!verdict) {
        log(verdict.error());
    }
    unanswered_.record(verdict, fields, [&] { return target_of(reply); });
    become_idle();
    hold_up_.reset();
}

void Conversation::put(Call& call) {
    put_ = call.fields.read<wire::PutCall>();
    Outcome<engine::PutRequest> request = request_for(call, put_);
    if (!call.fields.ok()) {
        return;
    }
    if (!request) {
        finish_put(put_, put_, failure_of(request));
        return;
    }
    if (is_asynchronous(put_)) {
        hold_up_ = outlet_.hold_up();
    }
    connection_->put(
        HandleId{handle_}, std::move(*request),
        [this](const Outcome<engine::Accepted>& accepted) { finish_put(put_, put_, accepted); });
}

void Conversation::put_one(Call& call) {
    auto fields = call.fields.read<wire::PutOneCall>();
    Outcome<engine::PutRequest> request = request_for(call, fields.put);
    if (!call.fields.ok()) {
        return;
    }
    if (!request) {
        finish_put(fields, fields.put, failure_of(request));
        return;
    }
    if (is_asynchronous(fields.put)) {
        hold_up_ = outlet_.hold_up();
    }
    connection_->put_one(reference_to(fields.object), std::move(*request),
                         [this, reply = fields](const Outcome<engine::Accepted>& accepted) mutable {
                             if (accepted) {
                                 fill(reply.object, accepted->resolved);
                             }
                             finish_put(reply, reply.put, accepted);
                         });
}

void Conversation::get(Call& call) {
    get_ = call.fields.read<wire::GetCall>();
    if (!call.fields.ok()) {
        return;
    }
    empty_reason_ = Reason::no_msg_available;
    connection_->get(HandleId{handle_}, channel::request_for(get_, outlet_),
                     [this](const Outcome<engine::Delivery>& delivery) { deliver(delivery); });
}

void Conversation::deliver(const Outcome<engine::Delivery>& delivery) {
    if (delivery) {
        GetReply reply{get_};
        const ByteView body = fill(reply, *delivery);
        answer(reply, delivery->warning, body, &delivery->data);
        return;
    }
    get_.length = 0;
    const bool is_empty = delivery.error().reason == Reason::no_msg_available;
    answer(get_, is_empty ? Refusal{empty_reason_} : delivery.error());
}

void Conversation::inquire(Call& call) {
    const auto fields = call.fields.read<wire::InquireCall>();
    if (!call.fields.ok()) {
        return;
    }
    connection_->inquire(HandleId{handle_},
                         {fields.selectors, fields.integer_count, fields.character_length},
                         [this, reply = wire::AttributeList{fields.selectors}](
                             const Outcome<engine::Inquired>& inquired) mutable {
                             if (!inquired) {
                                 answer(reply, inquired.error());
                                 return;
                             }
                             const auto& [integers, characters] = inquired->values;
                             reply.integers = integers;
                             reply.character_length = static_cast<std::uint32_t>(characters.size());
                             answer(reply, inquired->warning, bytes_of(characters));
                         });
}

void Conversation::set(Call& call) {
    auto fields = call.fields.read<wire::AttributeList>();
    const Outcome<ByteView> characters = data_of(call, fields.character_length);
    if (!call.fields.ok()) {
        return;
    }
    if (!characters) {
        answer(wire::Nothing{}, characters.error());
        return;
    }
    connection_->set(HandleId{handle_},
                     {std::move(fields.selectors),
                      {std::move(fields.integers), std::string{text_of(*characters)}}},
                     [this](const Outcome<void>& outcome) { answer(outcome); });
}

void Conversation::begin(Call& /*call*/) {
    if (!outlet_.is_local()) {
        answer(wire::Nothing{},
               {Reason::environment_error,
                "a client cannot call MQBEGIN; a put or get under syncpoint starts a unit "
                "of work without it"});
    } else if (has_begun_ || connection_->has_unit_of_work()) {
        answer(wire::Nothing{},
               {Reason::uow_in_progress,
                "the connection has a unit of work already; commit it or back it out"});
    } else {
        has_begun_ = true;
        answer(wire::Nothing{}, Reason::no_external_participants);
    }
}

void Conversation::commit(Call& /*call*/) {
    has_begun_ = false;
    if (!connection_->is_in_branch() && !unanswered_.end_unit_of_work()) {
        connection_->back_out([this](const Outcome<void>&) { answer(spoiled_unit_of_work()); });
        return;
    }
    connection_->commit([this](const Outcome<void>& outcome) { answer(outcome); });
}

void Conversation::back_out(Call& /*call*/) {
    has_begun_ = false;
    if (!connection_->is_in_branch()) {
        unanswered_.end_unit_of_work();
    }
    connection_->back_out([this](const Outcome<void>& outcome) { answer(outcome); });
}

}  // namespace quoin::channel
