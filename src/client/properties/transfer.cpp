#include "client/properties/transfer.hpp"

#include <algorithm>

#include "client/properties/message_handle.hpp"
#include "client/structures.hpp"
#include "message/rfh2.hpp"
#include "wire/descriptor_extension.hpp"

namespace quoin::client {
namespace {

using message::Property;
using message::PropertySet;

/// The descriptor with which a reply or a report starts, as the original's report options ask.
MQMD answer_to(const MQMD& original, MQLONG action) {
    const auto asks = [&](MQLONG option) { return (original.Report & option) != 0; };
    message::Descriptor answer = descriptor_from(original).fields;
    answer.report = asks(MQRO_PASS_DISCARD_AND_EXPIRY) ? original.Report & MQRO_DISCARD_MSG : 0;
    answer.type = action == MQACTP_REPLY ? MQMT_REPLY : MQMT_REPORT;
    answer.expiry = asks(MQRO_PASS_DISCARD_AND_EXPIRY) ? answer.expiry : MQEI_UNLIMITED;
    answer.feedback = MQFB_NONE;
    if (!asks(MQRO_PASS_CORREL_ID)) {
        answer.correlation_id = {answer.message_id.bytes};
    }
    answer.message_id = asks(MQRO_PASS_MSG_ID) ? answer.message_id : MessageId{};
    answer.reply_queue = {};
    answer.reply_queue_manager = {};
    answer.group = action == MQACTP_REPLY ? message::GroupPosition{} : answer.group;
    MQMD descriptor{MQMD_DEFAULT};
    fill_after_get(descriptor, {.fields = answer});
    return descriptor;
}

/// The handles of one put. Either may be absent, and they may be one and the same.
class Sources {
public:
    static Outcome<Sources> hold(MessageHandleTable& table, const MQPMO& options) {
        const auto hold = [&](MQHMSG number) {
            return number == MQHM_NONE ? HeldHandle{} : table.hold(number);
        };
        const bool are_one = options.NewMsgHandle == options.OriginalMsgHandle;
        auto newer = hold(options.NewMsgHandle);
        auto original = newer.and_then(
            [&](auto&) { return hold(are_one ? MQHM_NONE : options.OriginalMsgHandle); });
        if (!original) {
            return failure_of(original);
        }
        return Sources{std::move(*original), std::move(*newer), options.Action};
    }

    [[nodiscard]] MQMD descriptor() const {
        MQMD descriptor = original_ ? original_->fields.descriptor() : MQMD{MQMD_DEFAULT};
        if (action_ == MQACTP_REPLY || action_ == MQACTP_REPORT) {
            descriptor = answer_to(descriptor, action_);
        }
        if (newer_) {
            newer_->fields.lay_over(descriptor);
        }
        descriptor.Version = MQMD_VERSION_2;
        return descriptor;
    }

    [[nodiscard]] PropertySet properties() const {
        PropertySet properties = original_ ? original_->properties : PropertySet{};
        std::erase_if(properties.items(), [&](const Property& it) { return !is_passed_on(it); });
        PropertySet changes = newer_ ? newer_->properties : PropertySet{};
        // A null in the new handle takes the original's property out of the message.
        std::erase_if(changes.items(), [&](const Property& change) {
            const bool removes = message::type_of(change.value) == MQTYPE_NULL && original_ &&
                                 original_->properties.find(change.name) != nullptr;
            if (removes) {
                properties.erase(change.name);
            }
            return removes;
        });
        properties.merge(changes);
        return properties;
    }

private:
    Sources(HeldHandle original, HeldHandle newer, MQLONG action)
        : original_(std::move(original)), newer_(std::move(newer)), action_(action) {}

    [[nodiscard]] bool is_passed_on(const Property& property) const {
        const MQLONG option = action_ == MQACTP_FORWARD ? MQCOPY_FORWARD
                              : action_ == MQACTP_REPLY ? MQCOPY_REPLY
                                                        : MQCOPY_REPORT;
        return action_ == MQACTP_NEW ||
               (property.descriptor.copy_options & (option | MQCOPY_ALL)) != 0;
    }

    HeldHandle original_;
    HeldHandle newer_;
    MQLONG action_;
};

/// A message that a get has joined is flagged as its own only segment, and is no part of another.
bool is_part_of_message(const wire::PutCall& call, ByteView data) {
    message::Descriptor descriptor = call.descriptor.fields;
    if (!wire::absorb_extension(descriptor, data)) {
        return false;
    }
    const message::GroupPosition& group = descriptor.group;
    if ((group.flags & MQMF_LAST_SEGMENT) != 0) {
        return group.offset != 0 || (call.options.options & MQPMO_LOGICAL_ORDER) != 0;
    }
    return (group.flags & MQMF_SEGMENT) != 0;
}

Outcome<std::optional<Bytes>> add(const PropertySet& properties, wire::PutCall& call,
                                  ByteView data) {
    message::Descriptor& descriptor = call.descriptor.fields;
    if (properties.empty()) {
        return std::nullopt;
    }
    if (is_part_of_message(call, data)) {
        return refuse(Reason::segmentation_not_allowed,
                      "a handle's properties would shift the offsets of a message that the "
                      "application segments; put it whole with MQMF_SEGMENTATION_ALLOWED, or make "
                      "an MQRFH2 for its first segment with MQMHBUF");
    }
    return message::add_properties(message::Representation::of(descriptor), data, properties)
        .map([&](const message::Reheaded& reheaded) {
            reheaded.representation.apply_to(descriptor);
            std::optional<Bytes> whole = reheaded.applied_to(data);
            call.length = static_cast<std::uint32_t>(whole->size());
            return whole;
        });
}

}  // namespace

Outcome<std::optional<Bytes>> apply_handles(Channel& channel, const MQPMO& options,
                                            bool has_descriptor, wire::PutCall& call,
                                            ByteView data) {
    if (options.Action < MQACTP_NEW || options.Action > MQACTP_REPORT) {
        return refuse(Reason::action_error, "the MQPMO's Action is no MQACTP_ value");
    }
    if (!has_handles(options)) {
        return std::nullopt;
    }
    return Sources::hold(channel.message_handles(), options).and_then([&](const Sources& sources) {
        if (!has_descriptor || (options.Options & MQPMO_MD_FOR_OUTPUT_ONLY) != 0) {
            call.descriptor = descriptor_from(sources.descriptor());
        }
        return add(sources.properties(), call, data);
    });
}

void note_put(Channel& channel, const MQPMO& options, const wire::MessageDescriptor& answer) {
    if (options.NewMsgHandle == MQHM_NONE) {
        return;
    }
    if (const auto held = channel.message_handles().hold(options.NewMsgHandle)) {
        fill_after_put((*held)->fields.descriptor(), answer);
    }
}

Outcome<PropertyReceiver> PropertyReceiver::from(Channel& channel, const MQGMO& options) {
    Outcome<PropertyReceiver> receiver = without_emptying(channel, options);
    if (receiver && receiver->handle_) {
        receiver->handle_->clear();
    }
    return receiver;
}

Outcome<PropertyReceiver> PropertyReceiver::without_emptying(Channel& channel,
                                                             const MQGMO& options) {
    PropertyReceiver receiver;
    // An unlock returns no message, and its reply only echoes the request.
    if ((options.Options & MQGMO_UNLOCK) != 0) {
        return receiver;
    }
    if (!has_handles(options)) {
        if ((options.Options & MQGMO_PROPERTIES_IN_HANDLE) != 0) {
            return refuse(Reason::hmsg_error,
                          "MQGMO_PROPERTIES_IN_HANDLE needs a MsgHandle, in a version 4 MQGMO");
        }
        return receiver;
    }
    if (!wire::is_quoin(channel.terms().product)) {
        return refuse(Reason::function_not_supported,
                      "only Quoin fills this library's message handles: get the message with "
                      "MQGMO_PROPERTIES_FORCE_MQRFH2, and call MQBUFMH");
    }
    return channel.message_handles().hold(options.MsgHandle).map([&](HeldHandle held) {
        receiver.handle_ = std::move(held);
        return std::move(receiver);
    });
}

void PropertyReceiver::prepare(wire::GetOptions& options) const {
    options.properties_length = handle_ ? wire::GetOptions::any_properties : 0;
}

void PropertyReceiver::receive(const wire::MessageDescriptor& descriptor, ByteView properties) {
    if (!handle_) {
        return;
    }
    MQMD received{MQMD_DEFAULT};
    fill_after_get(received, descriptor);
    handle_->fields = DescriptorFields{received};
    // The queue manager sends only properties that it has been able to read.
    if (!properties.empty()) {
        handle_->properties =
            message::read_properties(message::lone_rfh2, properties).value_or(PropertySet{});
    }
}

MutableByteView PropertyReceiver::place_for(const wire::GetCall& reply, MutableByteView buffer) {
    buffer = buffer.first(std::min<std::size_t>(reply.length, buffer.size()));
    if (!handle_ || reply.options.properties_length == 0) {
        return buffer;
    }
    arrival_.resize(reply.options.properties_length + buffer.size());
    return arrival_;
}

void PropertyReceiver::finish(const wire::GetCall& reply, MutableByteView buffer) {
    const ByteView all = arrival_;
    const std::size_t split = std::min<std::size_t>(reply.options.properties_length, all.size());
    receive(reply.descriptor, all.first(split));
    copy_bytes(all.subspan(split), buffer);
}

}  // namespace quoin::client
