#include "message/descriptor.hpp"

#include "base/codec.hpp"

namespace quoin::message {
namespace {

/// The stored order of the fields, written once for both directions.
void transfer(auto& codec, auto& descriptor) {
    auto& identity = descriptor.identity;
    auto& origin = descriptor.origin;
    auto& group = descriptor.group;
    codec(descriptor.report, descriptor.type, descriptor.expiry, descriptor.feedback,
          descriptor.encoding, descriptor.ccsid, descriptor.format, descriptor.priority,
          descriptor.persistence, descriptor.message_id, descriptor.correlation_id,
          descriptor.backout_count, descriptor.reply_queue, descriptor.reply_queue_manager);
    codec(identity.user, identity.accounting_token, identity.application_data);
    codec(origin.application_type, origin.application_name, origin.date, origin.time,
          origin.application_data);
    codec(group.id, group.sequence_number, group.offset, group.flags, group.original_length);
}

}  // namespace

void encode(const Descriptor& descriptor, Bytes& output) {
    Encoder encoder{output};
    transfer(encoder, descriptor);
}

Result<Descriptor> decode_descriptor(ByteView stored) {
    Descriptor descriptor;
    Decoder decoder{stored};
    transfer(decoder, descriptor);
    if (!decoder.ok() || !decoder.at_end()) {
        return fail("a stored message descriptor is malformed");
    }
    return descriptor;
}

}  // namespace quoin::message
