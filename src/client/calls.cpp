#include "client/calls.hpp"

#include <algorithm>

#include "client/properties/transfer.hpp"
#include "client/reconnection/recovery.hpp"
#include "client/structures.hpp"
#include "wire/calls.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;

/// The characters of an MQSET: far more than any object has.
constexpr std::size_t most_characters = 32 * 1024;

template <typename Element>
Outcome<void> check(const Array<Element>& array, const char* what, Reason bad_size,
                    Reason bad_pointer) {
    if (array.size < 0) {
        return refuse(bad_size, std::string{"the size of "} + what + " is negative");
    }
    if (array.size > 0 && array.start == nullptr) {
        return refuse(bad_pointer, std::string{"the pointer to "} + what + " is null");
    }
    return {};
}

template <typename Element>
std::span<Element> span_of(const Array<Element>& array) {
    return {array.start, static_cast<std::size_t>(array.size)};
}

/// The arguments of a put or a get, once they have passed their checks.
template <typename Options, typename Fields>
struct Message {
    Versioned<MQMD> descriptor;
    Versioned<Options> options;
    MutableByteView buffer;
    Fields fields;
    /// What a put sends in place of the buffer, if its handles have properties.
    std::optional<Bytes> with_properties;

    static Outcome<Message> from(const MessageArguments& given) {
        const auto options = Versioned<Options>::read(given.options);
        const auto descriptor = given.descriptor == nullptr && options && has_handles(*options)
                                    ? Versioned<MQMD>::omitted()
                                    : Versioned<MQMD>::read(given.descriptor);
        if (!descriptor) {
            return failure_of(descriptor);
        }
        const auto sent = options.and_then([](const auto& copy) { return options_from(copy); });
        const auto checked = sent.and_then([&](const auto&) {
            return check(given.buffer, "the buffer", Reason::buffer_length_error,
                         Reason::buffer_error);
        });
        if (!checked) {
            return failure_of(checked);
        }
        const auto size = static_cast<std::uint32_t>(given.buffer.size);
        return Message{*descriptor,
                       *options,
                       {static_cast<std::byte*>(given.buffer.start), size},
                       {descriptor_from(*descriptor), *sent, size}};
    }
};

using PutMessage = Message<MQPMO, wire::PutCall>;
using GetMessage = Message<MQGMO, wire::GetCall>;

/// A put's data, with any properties of its handles.
Outcome<ByteView> data_of(Channel& channel, PutMessage& put) {
    return apply_handles(channel, put.options, !put.descriptor.is_omitted(), put.fields, put.buffer)
        .map([&](std::optional<Bytes> applied) {
            put.with_properties = std::move(applied);
            return put.with_properties ? ByteView{*put.with_properties} : ByteView{put.buffer};
        });
}

/// Sends a put under the present terms, which a reconnection may change. A Quoin server refuses one
/// that is too long by its length alone, so that the refusal is explained in its log.
Reply send_put(Channel& channel, Call call, auto& fields, wire::PutCall& put) {
    const bool is_quoin = wire::is_quoin(channel.terms().product);
    // Only the server knows whether the channel has SEGMENT(YES).
    const bool may_pass = is_quoin && wire::allows_segmentation(put) &&
                          call.data.size() <= wire::largest_segmented_message;
    if (call.data.size() > channel.terms().message_limit && !may_pass) {
        if (!is_quoin) {
            return {refuse(Reason::data_length_error,
                           "the message is longer than the channel's MAXMSGL")};
        }
        call.data = {};
    }
    return channel.exchange_put(call, fields, put);
}

void finish_put(Channel& channel, PutMessage& message, const wire::PutCall& answer) {
    note_put(channel, message.options, answer.descriptor);
    fill_after_put(message.descriptor, answer.descriptor);
    message.descriptor.write_back();
    fill(message.options, answer.options);
    message.options.write_back();
}

Outcome<void> check(const AttributeArguments& given) {
    if (given.selectors.size > wire::most_selectors) {
        return refuse(Reason::selector_limit_exceeded, "a call may have at most 256 selectors");
    }
    return check(given.selectors, "the selectors", Reason::selector_count_error,
                 Reason::selector_error)
        .and_then([&] {
            return check(given.integers, "the integers", Reason::int_attr_count_error,
                         Reason::int_attrs_array_error);
        })
        .and_then([&] {
            return check(given.characters, "the characters", Reason::char_attr_length_error,
                         Reason::char_attrs_error);
        });
}

std::vector<std::int32_t> list_of(std::span<const MQLONG> values, std::size_t most) {
    values = values.first(std::min(values.size(), most));
    return {values.begin(), values.end()};
}

}  // namespace

Verdict open(Channel& channel, void* object, MQLONG options, MQHOBJ* handle) {
    if (handle == nullptr) {
        return refuse(Reason::hobj_error, "the place for the handle is a null pointer");
    }
    *handle = MQHO_UNUSABLE_HOBJ;
    auto given = Versioned<MQOD>::read(object);
    auto sent = given.and_then(object_from);
    if (!sent) {
        return failure_of(sent);
    }
    wire::OpenCall call{std::move(*sent), options, wire::OpenExtras{}};
    Reply reply = recovery::open(channel, call, [&](MQHOBJ) {
        Reply answer = channel.exchange({SegmentType::open}, call, call);
        if (!answer.verdict.failed()) {
            channel.asynchronous_puts().note_open(answer.handle, call);
        }
        return answer;
    });
    if (!reply.verdict.failed()) {
        *handle = reply.handle;
    }
    if (reply.verdict.has_fields()) {
        fill(*given, call.object);
        given->write_back();
    }
    return std::move(reply.verdict);
}

Verdict close(Channel& channel, MQHOBJ* handle, MQLONG options) {
    if (handle == nullptr) {
        return refuse(Reason::hobj_error, "the handle is a null pointer");
    }
    Reply reply = recovery::close(channel, *handle, options, [&](MQHOBJ object) {
        Reply answer = channel.exchange({SegmentType::close, object}, wire::CloseCall{options});
        if (!answer.verdict.failed()) {
            channel.asynchronous_puts().note_close(object);
        }
        return answer;
    });
    if (!reply.verdict.failed()) {
        *handle = MQHO_UNUSABLE_HOBJ;
    }
    return std::move(reply.verdict);
}

Verdict put(Channel& channel, MQHOBJ handle, const MessageArguments& message) {
    auto given = PutMessage::from(message);
    const auto data = given.and_then([&](auto& put) { return data_of(channel, put); });
    if (!data) {
        return failure_of(data);
    }
    Reply reply = recovery::put(channel, handle, given->fields, [&](MQHOBJ object) {
        return send_put(channel, {SegmentType::put, object, *data}, given->fields, given->fields);
    });
    if (reply.verdict.has_fields()) {
        finish_put(channel, *given, given->fields);
    }
    return std::move(reply.verdict);
}

Verdict put_one(Channel& channel, void* object, const MessageArguments& message) {
    auto given_object = Versioned<MQOD>::read(object);
    auto sent_object = given_object.and_then(object_from);
    auto given = sent_object.and_then([&](const auto&) { return PutMessage::from(message); });
    const auto data = given.and_then([&](auto& put) { return data_of(channel, put); });
    if (!data) {
        return failure_of(data);
    }
    wire::PutOneCall call{std::move(*sent_object), given->fields};
    if (!call.put.options.responses.empty()) {
        return refuse(Reason::response_records_error,
                      "MQPUT1 takes its response records in the MQOD, not in the MQPMO");
    }
    if (!call.object.destinations.empty()) {
        // Only the answer can tell what became of each destination.
        call.put.options.options &= ~MQPMO_ASYNC_RESPONSE;
    }
    Reply reply = recovery::put(channel, MQHO_NONE, call.put, [&](MQHOBJ) {
        return send_put(channel, {.type = SegmentType::put_one, .data = *data}, call, call.put);
    });
    if (reply.verdict.has_fields()) {
        fill(*given_object, call.object);
        given_object->write_back();
        finish_put(channel, *given, call.put);
    }
    return std::move(reply.verdict);
}

Verdict get(Channel& channel, MQHOBJ handle, const MessageArguments& message, MQLONG* length) {
    auto given = GetMessage::from(message);
    if (!given) {
        return failure_of(given);
    }
    if (length == nullptr) {
        return refuse(Reason::data_length_error, "the place for DataLength is a null pointer");
    }
    auto receiver = PropertyReceiver::from(channel, given->options);
    if (!receiver) {
        return failure_of(receiver);
    }
    wire::GetCall& call = given->fields;
    receiver->prepare(call.options);
    Reply reply = recovery::get(channel, handle, call, [&](MQHOBJ object) {
        return channel.exchange({SegmentType::get, object}, call, call,
                                [&] { return receiver->place_for(call, given->buffer); });
    });
    if (!reply.verdict.failed() && (given->options.Options & MQGMO_UNLOCK) == 0) {
        receiver->finish(call, given->buffer);
        *length = static_cast<MQLONG>(call.length);
        fill_after_get(given->descriptor, call.descriptor);
        given->descriptor.write_back();
        fill(given->options, call.options);
        given->options.write_back();
    }
    return std::move(reply.verdict);
}

Verdict inquire(Channel& channel, MQHOBJ handle, const AttributeArguments& attributes) {
    if (const Outcome<void> checked = check(attributes); !checked) {
        return failure_of(checked);
    }
    const wire::InquireCall call{list_of(span_of(attributes.selectors), wire::most_selectors),
                                 attributes.integers.size, attributes.characters.size};
    const MutableByteView characters = std::as_writable_bytes(span_of(attributes.characters));
    wire::AttributeList answer;
    const auto place = [&] {
        return characters.first(std::min<std::size_t>(answer.character_length, characters.size()));
    };
    Reply reply = recovery::repeatable(channel, handle, [&](MQHOBJ object) {
        return channel.exchange({SegmentType::inquire, object}, call, answer, place);
    });
    if (!reply.verdict.failed()) {
        const std::span integers = span_of(attributes.integers);
        std::copy_n(answer.integers.begin(), std::min(answer.integers.size(), integers.size()),
                    integers.begin());
    }
    return std::move(reply.verdict);
}

Verdict set(Channel& channel, MQHOBJ handle, const AttributeArguments& attributes) {
    if (const Outcome<void> checked = check(attributes); !checked) {
        return failure_of(checked);
    }
    // Values beyond those that the selectors call for mean nothing, so a surplus is not sent.
    const std::span selectors = span_of(attributes.selectors);
    ByteView characters = std::as_bytes(span_of(attributes.characters));
    characters = characters.first(std::min(characters.size(), most_characters));
    const wire::AttributeList call{list_of(selectors, wire::most_selectors),
                                   list_of(span_of(attributes.integers), selectors.size()),
                                   static_cast<std::uint32_t>(characters.size())};
    Reply reply = recovery::repeatable(channel, handle, [&](MQHOBJ object) {
        return channel.exchange({SegmentType::set, object, characters}, call);
    });
    return std::move(reply.verdict);
}

Verdict commit(Channel& channel) {
    return recovery::commit(channel);
}

Verdict back_out(Channel& channel) {
    return recovery::back_out(channel);
}

}  // namespace quoin::client
