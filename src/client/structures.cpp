#include "client/structures.hpp"

#include <cstring>

#include "client/distribution.hpp"
#include "client/variable_strings.hpp"

namespace quoin::client {
namespace {

template <std::size_t Size, typename Tag>
void copy_into(MQBYTE (&field)[Size], const Identifier<Size, Tag>& identifier) {
    std::memcpy(field, identifier.bytes.data(), Size);
}

template <std::size_t Size, typename Tag>
void copy_into(MQCHAR (&field)[Size], const ShortText<Size, Tag>& text) {
    pad_into(field, text.view());
}

/// Leaves the application's own way of ending the text, unless the text has changed.
template <std::size_t Size, typename Tag>
void update(MQCHAR (&field)[Size], const ShortText<Size, Tag>& text) {
    if (text_in(field) != text.view()) {
        copy_into(field, text);
    }
}

void fill_identifiers_and_context(MQMD& descriptor, const message::Descriptor& fields) {
    copy_into(descriptor.MsgId, fields.message_id);
    copy_into(descriptor.CorrelId, fields.correlation_id);
    copy_into(descriptor.UserIdentifier, fields.identity.user);
    copy_into(descriptor.AccountingToken, fields.identity.accounting_token);
    copy_into(descriptor.ApplIdentityData, fields.identity.application_data);
    descriptor.PutApplType = fields.origin.application_type;
    copy_into(descriptor.PutApplName, fields.origin.application_name);
    copy_into(descriptor.PutDate, fields.origin.date);
    copy_into(descriptor.PutTime, fields.origin.time);
    copy_into(descriptor.ApplOriginData, fields.origin.application_data);
    copy_into(descriptor.GroupId, fields.group.id);
    descriptor.MsgSeqNumber = fields.group.sequence_number;
    descriptor.Offset = fields.group.offset;
}

}  // namespace

wire::MessageDescriptor descriptor_from(const MQMD& descriptor) {
    return wire::Reader{std::as_bytes(std::span{&descriptor, 1}), wire::native_order}
        .read<wire::MessageDescriptor>();
}

void fill_after_put(MQMD& descriptor, const wire::MessageDescriptor& answer) {
    fill_identifiers_and_context(descriptor, answer.fields);
}

void fill_after_get(MQMD& descriptor, const wire::MessageDescriptor& answer) {
    const message::Descriptor& fields = answer.fields;
    fill_identifiers_and_context(descriptor, fields);
    descriptor.Report = fields.report;
    descriptor.MsgType = fields.type;
    descriptor.Expiry = fields.expiry;
    descriptor.Feedback = fields.feedback;
    descriptor.Encoding = fields.encoding;
    descriptor.CodedCharSetId = fields.ccsid;
    copy_into(descriptor.Format, fields.format);
    descriptor.Priority = fields.priority;
    descriptor.Persistence = static_cast<MQLONG>(fields.persistence);
    descriptor.BackoutCount = fields.backout_count;
    copy_into(descriptor.ReplyToQ, fields.reply_queue);
    copy_into(descriptor.ReplyToQMgr, fields.reply_queue_manager);
    descriptor.MsgFlags = fields.group.flags;
    descriptor.OriginalLength = fields.group.original_length;
}

Outcome<wire::ObjectDescriptor> object_from(const Versioned<MQOD>& object) {
    auto selection = read_string(object.SelectionString, object.follow(object.SelectionString),
                                 Reason::selection_string_error);
    if (!selection) {
        return failure_of(selection);
    }
    // Only a topic has an object string, so for anything else the field may hold anything.
    auto topic = object.ObjectType == MQOT_TOPIC
                     ? read_string(object.ObjectString, object.follow(object.ObjectString),
                                   Reason::object_string_error)
                     : wire::VariableString{};
    if (!topic) {
        return failure_of(topic);
    }
    auto resolved = room_for_string(object.ResObjectString, object.follow(object.ResObjectString),
                                    Reason::res_object_string_error);
    if (!resolved && object.ObjectType == MQOT_TOPIC) {
        return failure_of(resolved);
    }
    wire::ObjectDescriptor sent{
        .version = object.Version,
        .type = object.ObjectType,
        .name = QueueName{text_in(object.ObjectName)},
        .queue_manager = QueueManagerName{text_in(object.ObjectQMgrName)},
        .dynamic_name = QueueName{text_in(object.DynamicQName)},
        .alternate_user = UserName{text_in(object.AlternateUserId)},
        .object_string = std::move(*topic),
        .selection = std::move(*selection),
        .resolved_object_string = resolved.value_or(wire::VariableString{}),
    };
    return read_records(object, sent).map([&] { return std::move(sent); });
}

void fill(Versioned<MQOD>& object, const wire::ObjectDescriptor& answer) {
    update(object.ObjectName, answer.name);
    update(object.ObjectQMgrName, answer.queue_manager);
    write_records(object, answer);
    copy_into(object.ResolvedQName, answer.resolved_queue);
    copy_into(object.ResolvedQMgrName, answer.resolved_queue_manager);
    write_string(object.ResObjectString, object.follow(object.ResObjectString),
                 answer.resolved_object_string.text);
    object.ResolvedType = answer.resolved_type;
}

Outcome<wire::PutOptions> options_from(const Versioned<MQPMO>& options) {
    wire::PutOptions sent{.version = options.Version,
                          .options = options.Options,
                          .context = options.Context,
                          .action = options.Action,
                          .publication_level = options.PubLevel};
    return read_records(options, sent).map([&] { return std::move(sent); });
}

void fill(Versioned<MQPMO>& options, const wire::PutOptions& answer) {
    write_records(options, answer);
    copy_into(options.ResolvedQName, answer.resolved_queue);
    copy_into(options.ResolvedQMgrName, answer.resolved_queue_manager);
}

Outcome<wire::GetOptions> options_from(const MQGMO& options) {
    return wire::GetOptions{
        .version = options.Version,
        .options = options.Options,
        .wait_interval = options.WaitInterval,
        .match = options.MatchOptions,
        .token = MessageToken::from(std::as_bytes(std::span{options.MsgToken})),
    };
}

void fill(MQGMO& options, const wire::GetOptions& answer) {
    copy_into(options.ResolvedQName, answer.resolved_queue);
    options.GroupStatus = answer.group_status;
    options.SegmentStatus = answer.segment_status;
    options.Segmentation = answer.segmentation;
    copy_into(options.MsgToken, answer.token);
    options.ReturnedLength = answer.returned_length;
}

}  // namespace quoin::client
