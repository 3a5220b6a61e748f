// A conversation's calls on objects and units of work.

#include <fmt/core.h>

#include "channel/conversation.hpp"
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

}  // namespace

void Conversation::open(Call& call) {
    const auto fields = call.fields.read<wire::OpenCall>();
    if (!call.fields.ok()) {
        return;
    }
    handle_ = MQHO_UNUSABLE_HOBJ;
    connection_->open(reference_to(fields.object), {fields.options},
                      [this, reply = fields](const Outcome<engine::Opened>& opened) mutable {
                          if (!opened) {
                              answer(reply, opened.error());
                              return;
                          }
                          handle_ = static_cast<std::int32_t>(opened->handle);
                          fill(reply.object, *opened);
                          if (reply.extras && opened->defaults) {
                              reply.extras->queue = reply.object.name;
                              reply.extras->defaults = defaults_of(*opened);
                          }
                          answer(reply);
                      });
}

void Conversation::close(Call& call) {
    const auto fields = call.fields.read<wire::CloseCall>();
    if (!call.fields.ok()) {
        return;
    }
    connection_->close(HandleId{handle_}, {fields.options}, [this](const Outcome<void>& closed) {
        handle_ = closed ? MQHO_UNUSABLE_HOBJ : handle_;
        answer(closed);
    });
}

Refusal Conversation::too_long(std::size_t length) const {
    const std::uint32_t limit = outlet_.terms().message_limit;
    if (outlet_.is_local()) {
        return {Reason::msg_too_big_for_q_mgr,
                fmt::format("the message has {} bytes, and none may have over {}", length, limit)};
    }
    if (limit < outlet_.rules().message_limit) {
        return {
            Reason::data_length_error,
            fmt::format("the message has {} bytes, and the client's own limit, the MaxMsgLength "
                        "of its channel definition, is {}",
                        length, limit)};
    }
    return {
        Reason::data_length_error,
        fmt::format("the message has {} bytes, and the channel's MAXMSGL was {} when the client "
                    "connected; to raise it: ALTER CHANNEL('{}') CHLTYPE(SVRCONN) MAXMSGL({})",
                    length, limit, outlet_.terms().channel.view(),
                    std::min<std::size_t>(length, wire::largest_message))};
}

Outcome<engine::PutRequest> Conversation::request_for(Call& call,
                                                      const wire::PutCall& fields) const {
    if (fields.length > outlet_.terms().message_limit) {
        return tl::unexpected{too_long(fields.length)};
    }
    engine::PutRequest request{.descriptor = fields.descriptor.fields,
                               .options = {fields.options.options},
                               .context = HandleId{fields.options.context}};
    const Outcome<ByteView> body = data_of(call, fields.length).and_then([&](ByteView data) {
        return wire::absorb_extension(request.descriptor, data);
    });
    if (!body) {
        return failure_of(body);
    }
    request.body = keep(*body, call.storage);
    return request;
}

void Conversation::put(Call& call) {
    put_ = call.fields.read<wire::PutCall>();
    Outcome<engine::PutRequest> request = request_for(call, put_);
    if (!call.fields.ok()) {
        return;
    }
    if (!request) {
        answer(put_, request.error());
        return;
    }
    connection_->put(HandleId{handle_}, std::move(*request),
                     [this](const Outcome<engine::Accepted>& accepted) {
                         if (!accepted) {
                             answer(put_, accepted.error());
                             return;
                         }
                         fill(put_, *accepted);
                         answer(put_, accepted->warning);
                     });
}

void Conversation::put_one(Call& call) {
    const auto fields = call.fields.read<wire::PutOneCall>();
    Outcome<engine::PutRequest> request = request_for(call, fields.put);
    if (!call.fields.ok()) {
        return;
    }
    if (!request) {
        answer(fields, request.error());
        return;
    }
    connection_->put_one(reference_to(fields.object), std::move(*request),
                         [this, reply = fields](const Outcome<engine::Accepted>& accepted) mutable {
                             if (!accepted) {
                                 answer(reply, accepted.error());
                                 return;
                             }
                             fill(reply.object, accepted->resolved);
                             fill(reply.put, *accepted);
                             answer(reply, accepted->warning);
                         });
}

void Conversation::get(Call& call) {
    get_ = call.fields.read<wire::GetCall>();
    if (!call.fields.ok()) {
        return;
    }
    engine::GetRequest request = channel::request_for(get_, outlet_.terms().message_limit);
    if (request.ccsid == MQCCSI_Q_MGR && !outlet_.is_local()) {
        request.ccsid = outlet_.terms().ccsid;
    }
    empty_reason_ = Reason::no_msg_available;
    connection_->get(HandleId{handle_}, request,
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

void Conversation::commit(Call& /*call*/) {
    connection_->commit([this](const Outcome<void>& outcome) { answer(outcome); });
}

void Conversation::back_out(Call& /*call*/) {
    connection_->back_out([this](const Outcome<void>& outcome) { answer(outcome); });
}

}  // namespace quoin::channel
