// The MQI's structures as they travel: in their 32-bit layout, with pointers zero. Each remembers
// its version, because a reply has the versions of its request.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <cmqc.h>

#include "message/descriptor.hpp"
#include "wire/codec.hpp"
#include "wire/distribution.hpp"

namespace quoin::wire {

void transfer_version(auto& codec, std::string_view tag, auto& version, std::int32_t newest) {
    codec.tag(tag);
    codec(version);
    codec.require(version >= 1 && version <= newest);
}

void transfer_group(auto& codec, auto& group) {
    codec(group.id, group.sequence_number, group.offset, group.flags, group.original_length);
}

/// An MQMD. It has no pointers, so this is its layout in an application's memory too.
struct MessageDescriptor {
    std::int32_t version = MQMD_VERSION_2;
    message::Descriptor fields;

    friend bool operator==(const MessageDescriptor&, const MessageDescriptor&) = default;

    static void layout(auto& codec, auto& self) {
        transfer_version(codec, "MD  ", self.version, MQMD_VERSION_2);
        auto& fields = self.fields;
        codec(fields.report, fields.type, fields.expiry, fields.feedback, fields.encoding,
              fields.ccsid, fields.format, fields.priority, fields.persistence, fields.message_id,
              fields.correlation_id, fields.backout_count, fields.reply_queue,
              fields.reply_queue_manager);
        auto& identity = fields.identity;
        codec(identity.user, identity.accounting_token, identity.application_data);
        auto& origin = fields.origin;
        codec(origin.application_type, origin.application_name, origin.date, origin.time,
              origin.application_data);
        if (self.version >= MQMD_VERSION_2) {
            transfer_group(codec, fields.group);
        }
    }
};

/// An MQCHARV, with its text.
struct VariableString {
    static constexpr std::size_t longest = 10240;

    std::string text;
    std::int32_t buffer_size = 0;
    std::int32_t ccsid = 1208;

    friend bool operator==(const VariableString&, const VariableString&) = default;
};

/// An MQOD. The texts of its variable strings follow it.
struct ObjectDescriptor {
    std::int32_t version = MQOD_VERSION_1;
    std::int32_t type = MQOT_Q;
    QueueName name;
    QueueManagerName queue_manager;
    QueueName dynamic_name;
    UserName alternate_user;
    // Version 2.
    std::int32_t known_destinations = 0;
    std::int32_t invalid_destinations = 0;
    std::vector<Destination> destinations;
    /// One for each destination, or none.
    std::vector<Response> responses;
    // Version 3.
    QueueName resolved_queue;
    QueueManagerName resolved_queue_manager;
    // Version 4.
    VariableString object_string;
    VariableString selection;
    VariableString resolved_object_string;
    std::int32_t resolved_type = MQOT_NONE;

    friend bool operator==(const ObjectDescriptor&, const ObjectDescriptor&) = default;

    static void layout(auto& codec, auto& self) {
        transfer_version(codec, "OD  ", self.version, MQOD_VERSION_4);
        codec(self.type, self.name, self.queue_manager, self.dynamic_name, self.alternate_user);
        auto places = RecordPlaces::after(size_of(self.version), self.destinations.size(),
                                          sizeof(MQOR), self.responses.size());
        if (self.version >= MQOD_VERSION_2) {
            codec(places.count);
            transfer_destination_counts(codec, self);
            places.transfer_offsets(codec);
        }
        if (self.version >= MQOD_VERSION_3) {
            codec.unused(40);  // A Windows security identifier.
            codec(self.resolved_queue, self.resolved_queue_manager);
        }
        if (self.version >= MQOD_VERSION_4) {
            transfer_strings(codec, self);
        }
        codec.require(places.first_count() == places.count);
        transfer_records(codec, self.destinations, places.count);
        transfer_records(codec, self.responses, places.response_count());
    }

private:
    /// Of the versions that can have records.
    static std::size_t size_of(std::int32_t version);
    static void transfer_strings(Reader& reader, ObjectDescriptor& self);
    static void transfer_strings(Writer& writer, const ObjectDescriptor& self);
};

/// An MQPMO.
struct PutOptions {
    std::int32_t version = MQPMO_VERSION_1;
    std::int32_t options = MQPMO_NONE;
    std::int32_t context = 0;
    std::int32_t known_destinations = 0;
    std::int32_t invalid_destinations = 0;
    QueueName resolved_queue;
    QueueManagerName resolved_queue_manager;
    // Version 2. There are `record_count` records of each kind, or none.
    std::uint32_t record_count = 0;
    message::PutRecords records;
    std::vector<Response> responses;
    // Version 3.
    std::int32_t action = MQACTP_NEW;
    std::int32_t publication_level = 9;

    friend bool operator==(const PutOptions&, const PutOptions&) = default;

    static void layout(auto& codec, auto& self) {
        transfer_version(codec, "PMO ", self.version, MQPMO_VERSION_3);
        codec(self.options);
        codec.customary(-1);  // The timeout, which is reserved.
        codec(self.context);
        transfer_destination_counts(codec, self);
        codec(self.resolved_queue, self.resolved_queue_manager);
        auto places = RecordPlaces::after(
            self.version == MQPMO_VERSION_2 ? 152 : 176, self.records.records.size(),
            put_record_size(self.records.fields), self.responses.size());
        if (self.version >= MQPMO_VERSION_2) {
            codec(self.record_count, self.records.fields);
            places.count = self.record_count;
            places.transfer_offsets(codec);
        }
        if (self.version >= MQPMO_VERSION_3) {
            codec.unused(16);  // Message handles never leave the client.
            codec(self.action, self.publication_level);
        }
        transfer_put_records(codec, self.records, places.first_count());
        transfer_records(codec, self.responses, places.response_count());
    }
};

/// An MQGMO.
struct GetOptions {
    std::int32_t version = MQGMO_VERSION_1;
    std::int32_t options = MQGMO_NONE;
    std::int32_t wait_interval = 0;
    QueueName resolved_queue;
    // Version 2.
    std::int32_t match = MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID;
    char group_status = MQGS_NOT_IN_GROUP;
    char segment_status = MQSS_NOT_A_SEGMENT;
    char segmentation = MQSEG_INHIBITED;
    // Version 3.
    MessageToken token;
    std::int32_t returned_length = MQRL_UNDEFINED;
    // Version 4.
    /// Quoin's use of a reserved field. A get with a message handle sends `any_properties`. A reply
    /// has this many bytes of MQRFH2 for the handle in front of its data, which no length counts.
    std::uint32_t properties_length = 0;

    static constexpr std::uint32_t any_properties = UINT32_MAX;

    friend bool operator==(const GetOptions&, const GetOptions&) = default;

    static void layout(auto& codec, auto& self) {
        transfer_version(codec, "GMO ", self.version, MQGMO_VERSION_4);
        codec(self.options, self.wait_interval);
        codec.unused(8);  // Signals, which only z/OS has.
        codec(self.resolved_queue);
        if (self.version >= MQGMO_VERSION_2) {
            char reserved = ' ';
            codec(self.match, self.group_status, self.segment_status, self.segmentation, reserved);
        }
        if (self.version >= MQGMO_VERSION_3) {
            codec(self.token, self.returned_length);
        }
        if (self.version >= MQGMO_VERSION_4) {
            codec(self.properties_length);
            codec.unused(8);  // A message handle.
        }
    }
};

}  // namespace quoin::wire
