#include "engine/transit/envelope.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/handle.hpp"
#include "engine/segmenting.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

constexpr message::Format envelope_format{MQFMT_XMIT_Q_HEADER};

}  // namespace

Bytes enclose(Core& core, const Destination& remote, Descriptor& descriptor, ByteView front,
              WallTime now) {
    const std::int32_t ccsid = core.attribute(MQIA_CODED_CHAR_SET_ID);
    Bytes headers;
    headers.reserve(message::length_of_headers(descriptor) + front.size());
    message::encode_headers({remote.name, remote.queue_manager, descriptor}, headers, ccsid);
    Encoder{headers}.raw(front);

    // COA and COD are among these, and are for the last queue alone.
    descriptor.report &= ~MQRO_ACCEPT_UNSUP_IF_XMIT_MASK;
    message::Representation{envelope_format, ccsid, MQENC_NATIVE}.apply_to(descriptor);
    descriptor.correlation_id = {descriptor.message_id.bytes};
    descriptor.message_id = core.identifiers->next_message_id();
    descriptor.origin = own_origin(core, now);
    descriptor.group = {};
    return headers;
}

std::optional<message::Transmission> enclosed_in(Core& core, const Descriptor& separate,
                                                 const SharedBytes& body) {
    if (separate.format != envelope_format) {
        return std::nullopt;
    }
    Result<message::Transmission> inside = message::read_transmission(body, separate.encoding);
    if (!inside) {
        return std::nullopt;
    }
    // An application may have written the MQXQH, and only the separate descriptor was checked. So
    // that one says who sent the message, and how it and its reports are to be treated.
    Descriptor& own = inside->descriptor;
    own.report = separate.report | (own.report & MQRO_ACCEPT_UNSUP_IF_XMIT_MASK);
    own.expiry = separate.expiry;
    own.priority = separate.priority;
    own.persistence = separate.persistence;
    own.reply_queue = separate.reply_queue;
    own.reply_queue_manager = separate.reply_queue_manager;
    own.identity = separate.identity;
    own.group = place_in_group(own, inside->data.size(), false, {}, *core.identifiers)
                    .value_or(message::GroupPosition{});
    return std::move(*inside);
}

Outcome<void> check_own_envelope(const Handle& handle, const Descriptor& descriptor,
                                 const SharedBytes& body) {
    if (descriptor.format != envelope_format || handle.remote || !handle.target() ||
        handle.target()->definition.integer(MQIA_USAGE) != MQUS_TRANSMISSION) {
        return {};
    }
    if (const auto inside = message::read_transmission(body, descriptor.encoding); !inside) {
        return refuse(Reason::xqh_error,
                      fmt::format("the message for transmission queue {} has Format MQXMIT, but {}",
                                  handle.target()->name(), inside.error().message));
    }
    return {};
}

}  // namespace quoin::engine
