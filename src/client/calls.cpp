#include "client/calls.hpp"

#include <algorithm>

#include "client/reconnection/recovery.hpp"
#include "client/structures.hpp"
#include "wire/calls.hpp"

namespace quoin::client {
namespace {

using wire::SegmentType;

/// The characters of an MQSET: far more than any object has.
constexpr std::size_t most_characters = 32 * 1024;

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
            channel.read_ahead().note_open(answer.handle, call);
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
    ReadAhead* const ahead = channel.read_ahead().find(*handle);
    if ((options & MQCO_QUIESCE) != 0 && ahead != nullptr && ahead->quiesce()) {
        return Verdict::with_warning(Reason::read_ahead_msgs);
    }
    Reply reply = recovery::close(channel, *handle, options, [&](MQHOBJ object) {
        Reply answer = channel.exchange({SegmentType::close, object}, wire::CloseCall{options});
        if (!answer.verdict.failed()) {
            channel.asynchronous_puts().note_close(object);
            channel.read_ahead().note_close(object);
        }
        return answer;
    });
    if (!reply.verdict.failed()) {
        *handle = MQHO_UNUSABLE_HOBJ;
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
