#include "client/asynchronous_puts.hpp"

namespace quoin::client {

void AsynchronousPuts::note_open(std::int32_t handle, const wire::OpenCall& reply) {
    if ((reply.options & MQOO_OUTPUT) != 0 && reply.extras && reply.object.destinations.empty()) {
        outputs_[handle] = reply.extras->defaults;
    }
}

bool AsynchronousPuts::is_eligible(std::optional<std::int32_t> handle,
                                   const wire::PutCall& put) const {
    const auto has = [&](std::int32_t option) { return (put.options.options & option) != 0; };
    const auto found = handle ? outputs_.find(*handle) : outputs_.end();
    if (handle && found == outputs_.end()) {
        return false;
    }
    const wire::QueueDefaults defaults = handle ? found->second : wire::QueueDefaults{};
    const message::Descriptor& descriptor = put.descriptor.fields;
    auto persistence = static_cast<std::int32_t>(descriptor.persistence);
    persistence = persistence == MQPER_PERSISTENCE_AS_Q_DEF ? defaults.persistence : persistence;

    const bool is_asked =
        has(MQPMO_ASYNC_RESPONSE) || defaults.put_response == MQPRT_ASYNC_RESPONSE;
    // Outside syncpoint, only the answer can say that a persistent message is safe.
    const bool may_be_lost = has(MQPMO_SYNCPOINT) || persistence == MQPER_NOT_PERSISTENT;
    const bool needs_group_fields = descriptor.group.flags != 0 || has(MQPMO_LOGICAL_ORDER);
    return is_asked && may_be_lost && !needs_group_fields;
}

bool AsynchronousPuts::prepare(std::optional<std::int32_t> handle, wire::PutCall& put,
                               std::uint32_t message_limit) {
    std::int32_t& options = put.options.options;
    if ((options & MQPMO_SYNC_RESPONSE) != 0) {
        return false;
    }
    if (put.length > message_limit || !is_eligible(handle, put)) {
        options &= ~MQPMO_ASYNC_RESPONSE;
        return false;
    }
    message::Descriptor& descriptor = put.descriptor.fields;
    if ((options & MQPMO_NEW_MSG_ID) != 0 || descriptor.message_id.is_none()) {
        descriptor.message_id = next_identifier();
    }
    if ((options & MQPMO_NEW_CORREL_ID) != 0) {
        descriptor.correlation_id = CorrelationId::from(next_identifier().bytes);
    }
    options = (options & ~(MQPMO_NEW_MSG_ID | MQPMO_NEW_CORREL_ID)) | MQPMO_ASYNC_RESPONSE;
    put.options.known_destinations = 1;
    return true;
}

/// `AMQA`, the start of the queue manager's name, the eight bytes that set the connection apart
/// from all others, and a count. What the count carries beyond 32 bits changes the first two
/// letters.
MessageId AsynchronousPuts::next_identifier() {
    const ByteView id = connection_.bytes;
    wire::Writer writer;
    const std::uint64_t count = ++identifiers_made_;
    constexpr std::uint32_t letters = 0x414D5141;
    writer.big_endian(static_cast<std::uint32_t>(letters + (count >> 32U << 16U)));
    writer.raw(id.subspan(4, 8));
    writer.raw(id.last(8));
    writer.big_endian(static_cast<std::uint32_t>(count));
    return MessageId::from(writer.view());
}

}  // namespace quoin::client
