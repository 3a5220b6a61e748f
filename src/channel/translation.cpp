#include "channel/translation.hpp"

#include <algorithm>

#include "wire/descriptor_extension.hpp"

namespace quoin::channel {
namespace {

/// A group status or a segment status, which have the same form.
char status_of(std::int32_t flags, std::int32_t last, std::int32_t within, char within_status) {
    static_assert(MQGS_LAST_MSG_IN_GROUP == MQSS_LAST_SEGMENT);
    if ((flags & last) != 0) {
        return MQGS_LAST_MSG_IN_GROUP;
    }
    return (flags & within) != 0 ? within_status : ' ';
}

}  // namespace

engine::ObjectReference reference_to(const wire::ObjectDescriptor& object) {
    std::vector<engine::Destination> destinations;
    destinations.reserve(object.destinations.size());
    for (const auto& [name, queue_manager] : object.destinations) {
        destinations.push_back({name, queue_manager});
    }
    return {.type = object.type,
            .name = object.name,
            .queue_manager = object.queue_manager,
            .dynamic_name = object.dynamic_name,
            .alternate_user = object.alternate_user,
            .selection = object.selection.text,
            .topic_string = object.object_string.text,
            .destinations = std::move(destinations)};
}

engine::GetRequest request_for(const wire::GetCall& call, std::uint32_t transfer_limit) {
    const message::Descriptor& wanted = call.descriptor.fields;
    return {
        .options = {call.options.options},
        .wait_interval = call.options.wait_interval,
        .match = {.options = {call.options.match},
                  .message_id = wanted.message_id,
                  .correlation_id = wanted.correlation_id,
                  .group_id = wanted.group.id,
                  .sequence_number = wanted.group.sequence_number,
                  .offset = wanted.group.offset,
                  .token = call.options.token},
        .buffer_length = call.length,
        .transfer_limit = transfer_limit,
        .group_prefix_length =
            call.descriptor.version == MQMD_VERSION_1 ? wire::descriptor_extension_size : 0,
        .has_message_handle = call.options.properties_length == wire::GetOptions::any_properties,
        .ccsid = wanted.ccsid,
        .encoding = wanted.encoding,
        .descriptor_version = call.descriptor.version,
        .options_version = call.options.version};
}

wire::QueueDefaults defaults_of(const engine::Opened& opened) {
    if (!opened.defaults) {
        return {};
    }
    return {.persistence = opened.defaults->persistence,
            .put_response = opened.defaults->put_response,
            .read_ahead = opened.defaults->read_ahead,
            .property_control = opened.defaults->property_control};
}

void fill(wire::ObjectDescriptor& object, const engine::ResolvedName& resolved) {
    object.known_destinations = 1;
    object.resolved_queue = resolved.queue;
    object.resolved_queue_manager = resolved.queue_manager;
    object.resolved_type = resolved.topic_string.empty() ? object.type : MQOT_TOPIC;
    object.resolved_object_string.text.clear();
    fill_if_wanted(object.resolved_object_string, resolved.topic_string);
}

void fill(wire::ObjectDescriptor& object, const engine::Opened& opened) {
    fill(object, opened.resolved);
    if (opened.dynamic_queue) {
        object.name = *opened.dynamic_queue;
        object.queue_manager = opened.resolved.queue_manager;
    }
}

void fill(wire::PutCall& call, const engine::Accepted& accepted) {
    message::Descriptor& fields = call.descriptor.fields;
    fields.message_id = accepted.descriptor.message_id;
    fields.correlation_id = accepted.descriptor.correlation_id;
    fields.identity = accepted.descriptor.identity;
    fields.origin = accepted.descriptor.origin;
    fields.group.id = accepted.descriptor.group.id;
    fields.group.sequence_number = accepted.descriptor.group.sequence_number;
    fields.group.offset = accepted.descriptor.group.offset;
    call.options.known_destinations = 1;
    call.options.resolved_queue = accepted.resolved.queue;
    call.options.resolved_queue_manager = accepted.resolved.queue_manager;
}

ByteView fill(GetReply& reply, const engine::Delivery& delivery) {
    wire::GetCall& call = reply.call;
    if ((call.options.options & MQGMO_UNLOCK) != 0) {
        // There is no message, so the caller's structures go back as they came.
        call.length = 0;
        return {};
    }
    const std::size_t room = call.length;
    call.descriptor.fields = delivery.descriptor;
    call.length = delivery.length;
    if (call.descriptor.version == MQMD_VERSION_1) {
        reply.extension = wire::extract_extension(call.descriptor.fields);
        call.length += static_cast<std::uint32_t>(reply.extension.size());
        reply.extension.resize(std::min(reply.extension.size(), room));
    }
    const ByteView body =
        delivery.data.view().first(std::min(delivery.data.size(), room - reply.extension.size()));

    wire::GetOptions& options = call.options;
    const std::int32_t flags = delivery.descriptor.group.flags;
    options.resolved_queue = delivery.resolved_queue;
    options.group_status =
        status_of(flags, MQMF_LAST_MSG_IN_GROUP, MQMF_MSG_IN_GROUP, MQGS_MSG_IN_GROUP);
    options.segment_status = status_of(flags, MQMF_LAST_SEGMENT, MQMF_SEGMENT, MQSS_SEGMENT);
    options.segmentation =
        (flags & MQMF_SEGMENTATION_ALLOWED) != 0 ? MQSEG_ALLOWED : MQSEG_INHIBITED;
    options.token = delivery.token;
    options.returned_length = static_cast<std::int32_t>(reply.extension.size() + body.size());
    options.properties_length = static_cast<std::uint32_t>(delivery.properties.size());
    reply.extension.insert(reply.extension.begin(), delivery.properties.begin(),
                           delivery.properties.end());
    return body;
}

}  // namespace quoin::channel
