#include "client/message_calls.hpp"

#include "client/reconnection/recovery.hpp"
#include "client/structures.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;

/// Also fills in what is to be sent.
template <typename Options>
Outcome<CheckedMessage<Options>> check_message(const MessageArguments& given, auto& fields) {
    const auto options = Versioned<Options>::read(given.options);
    const auto descriptor = given.descriptor == nullptr && options && has_handles(*options)
                                ? Versioned<MQMD>::omitted()
                                : Versioned<MQMD>::read(given.descriptor);
    if (!descriptor) {
        return failure_of(descriptor);
    }
    const auto sent = options.and_then([](const auto& copy) { return options_from(copy); });
    const auto checked = sent.and_then([&](const auto&) {
        return check(given.buffer, "the buffer", Reason::buffer_length_error, Reason::buffer_error);
    });
    if (!checked) {
        return failure_of(checked);
    }
    const auto size = static_cast<std::uint32_t>(given.buffer.size);
    fields = {descriptor_from(*descriptor), *sent, size};
    return CheckedMessage<Options>{
        *descriptor, *options, {static_cast<std::byte*>(given.buffer.start), size}};
}

}  // namespace

Outcome<PreparedPut> PreparedPut::for_handle(Channel& channel, MQHOBJ handle,
                                             const MessageArguments& given) {
    wire::PutCall fields;
    const auto message = check_message<MQPMO>(given, fields);
    auto with_properties = message.and_then([&](const auto& checked) {
        return apply_handles(channel, checked.options, !checked.descriptor.is_omitted(), fields,
                             checked.buffer);
    });
    if (!with_properties) {
        return failure_of(with_properties);
    }
    PreparedPut put{*message, handle};
    put.fields_.put = std::move(fields);
    put.with_properties_ = std::move(*with_properties);
    return put;
}

Outcome<PreparedPut> PreparedPut::for_object(Channel& channel, void* object,
                                             const MessageArguments& given) {
    auto given_object = Versioned<MQOD>::read(object);
    auto sent_object = given_object.and_then(object_from);
    auto put =
        sent_object.and_then([&](const auto&) { return for_handle(channel, MQHO_NONE, given); });
    if (!put) {
        return put;
    }
    wire::PutOneCall& fields = put->fields_;
    if (!fields.put.options.responses.empty()) {
        return refuse(Reason::response_records_error,
                      "MQPUT1 takes its response records in the MQOD, not in the MQPMO");
    }
    put->object_ = *given_object;
    fields.object = std::move(*sent_object);
    if (!fields.object.destinations.empty()) {
        // Only the answer can tell what became of each destination.
        fields.put.options.options &= ~MQPMO_ASYNC_RESPONSE;
    }
    return put;
}

Call PreparedPut::call_on(MQHOBJ handle) const {
    return {object_ ? SegmentType::put_one : SegmentType::put, handle,
            with_properties_ ? ByteView{*with_properties_} : ByteView{message_.buffer}};
}

Verdict PreparedPut::make(Channel& channel) {
    return finish(channel, recovery::put(channel, handle_, fields_.put, [&](MQHOBJ handle) {
                      return send(channel, object_ ? MQHO_NONE : handle);
                  }));
}

/// Under the present terms, which a reconnection may change. A Quoin server refuses a put that is
/// too long by its length alone, so that the refusal is explained in its log.
Reply PreparedPut::send(Channel& channel, MQHOBJ handle) {
    Call call = call_on(handle);
    const bool is_quoin = wire::is_quoin(channel.terms().product);
    // Only the server knows whether the channel has SEGMENT(YES).
    const bool may_pass = is_quoin && wire::allows_segmentation(fields_.put) &&
                          call.data.size() <= wire::largest_segmented_message;
    if (call.data.size() > channel.terms().message_limit && !may_pass) {
        if (!is_quoin) {
            return {refuse(Reason::data_length_error,
                           "the message is longer than the channel's MAXMSGL")};
        }
        call.data = {};
    }
    return object_ ? channel.exchange_put(call, fields_, fields_.put)
                   : channel.exchange_put(call, fields_.put, fields_.put);
}

Verdict PreparedPut::finish(Channel& channel, Reply reply) {
    if (reply.verdict.has_fields()) {
        if (object_) {
            fill(*object_, fields_.object);
            object_->write_back();
        }
        note_put(channel, message_.options, fields_.put.descriptor);
        fill_after_put(message_.descriptor, fields_.put.descriptor);
        message_.descriptor.write_back();
        fill(message_.options, fields_.put.options);
        message_.options.write_back();
    }
    return std::move(reply.verdict);
}

bool PreparedPut::may_be_chained(const Channel& channel) const {
    return call_on(handle_).data.size() <= channel.terms().message_limit &&
           fields_.object.destinations.empty() && fields_.put.options.record_count == 0 &&
           (fields_.put.options.options & MQPMO_ASYNC_RESPONSE) == 0;
}

void PreparedPut::add_to_chain(Channel& channel, bool is_last) {
    object_ ? channel.add_to_chain(call_on(handle_), fields_, is_last)
            : channel.add_to_chain(call_on(handle_), fields_.put, is_last);
}

Verdict PreparedPut::finish_in_chain(Channel& channel) {
    const auto no_data = [] { return MutableByteView{}; };
    return finish(channel, object_
                               ? channel.answer_in_chain(SegmentType::put_one, fields_, no_data)
                               : channel.answer_in_chain(SegmentType::put, fields_.put, no_data));
}

Outcome<PreparedGet> PreparedGet::from(Channel& channel, MQHOBJ handle,
                                       const MessageArguments& given, MQLONG* length) {
    wire::GetCall fields;
    const auto message = check_message<MQGMO>(given, fields);
    if (!message) {
        return failure_of(message);
    }
    if (length == nullptr) {
        return refuse(Reason::data_length_error, "the place for DataLength is a null pointer");
    }
    return PropertyReceiver::from(channel, message->options).map([&](PropertyReceiver&& receiver) {
        receiver.prepare(fields.options);
        PreparedGet get{*message, handle, length, std::move(receiver)};
        get.fields_ = fields;
        return get;
    });
}

Verdict PreparedGet::make(Channel& channel) {
    if (ReadAhead* const ahead = channel.read_ahead().find(handle_)) {
        const auto held = ahead->get(channel, handle_, fields_);
        if (!held || *held) {
            return held ? finish(**held) : Verdict{failure_of(held)};
        }
    }
    return finish(recovery::get(channel, handle_, fields_, [&](MQHOBJ object) {
        return channel.exchange({SegmentType::get, object}, fields_, fields_,
                                [&] { return receiver_.place_for(fields_, message_.buffer); });
    }));
}

void PreparedGet::add_to_chain(Channel& channel, bool is_last) {
    channel.add_to_chain({SegmentType::get, handle_}, fields_, is_last);
}

Verdict PreparedGet::finish_in_chain(Channel& channel) {
    return finish(channel.answer_in_chain(
        SegmentType::get, fields_, [&] { return receiver_.place_for(fields_, message_.buffer); }));
}

Verdict PreparedGet::finish(Reply reply) {
    if (!reply.verdict.failed() && (message_.options.Options & MQGMO_UNLOCK) == 0) {
        receiver_.finish(fields_, message_.buffer);
        *length_ = static_cast<MQLONG>(fields_.length);
        fill_after_get(message_.descriptor, fields_.descriptor);
        message_.descriptor.write_back();
        fill(message_.options, fields_.options);
        message_.options.write_back();
    }
    return std::move(reply.verdict);
}

Verdict PreparedGet::finish(const ReadAhead::Message& message) {
    fields_ = message.reply;
    const MutableByteView place = receiver_.place_for(fields_, message_.buffer);
    copy_bytes(message.bytes.first(place.size()), place);
    return finish(Reply{Verdict::with_warning(message.warning)});
}

Verdict put(Channel& channel, MQHOBJ handle, const MessageArguments& message) {
    Outcome<PreparedPut> call = PreparedPut::for_handle(channel, handle, message);
    return call ? call->make(channel) : Verdict{failure_of(call)};
}

Verdict put_one(Channel& channel, void* object, const MessageArguments& message) {
    Outcome<PreparedPut> call = PreparedPut::for_object(channel, object, message);
    return call ? call->make(channel) : Verdict{failure_of(call)};
}

Verdict get(Channel& channel, MQHOBJ handle, const MessageArguments& message, MQLONG* length) {
    Outcome<PreparedGet> call = PreparedGet::from(channel, handle, message, length);
    return call ? call->make(channel) : Verdict{failure_of(call)};
}

}  // namespace quoin::client
