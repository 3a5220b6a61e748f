#include "kit/delivery.hpp"

#include <algorithm>
#include <array>

#include "base/names.hpp"
#include "message/rfh2.hpp"

namespace quoin::kit {
namespace {

/// A put that is refused for one of these would be refused whatever its message.
constexpr std::array<MQLONG, 5> outage_reasons{MQRC_Q_FULL, MQRC_PUT_INHIBITED, MQRC_Q_DELETED,
                                               MQRC_Q_SPACE_NOT_AVAILABLE, MQRC_OBJECT_CHANGED};

/// For a queue of the configuration's, whose state is no fault of the message.
void put_to_outlet(const auto& put) {
    try {
        put();
    } catch (const Error& error) {
        if (std::ranges::count(outage_reasons, error.reason()) > 0) {
            throw Outage{error.what()};
        }
        throw;
    }
}

/// Nothing if it has none, or if its headers are too broken to tell.
std::optional<Message> without_properties(const Message& original) {
    const MQMD& descriptor = original.descriptor;
    const message::Representation first{message::Format{text_in(descriptor.Format)},
                                        descriptor.CodedCharSetId, descriptor.Encoding};
    const auto separated = message::remove_properties(first, bytes_of(original.body));
    if (!separated || separated->properties.empty()) {
        return std::nullopt;
    }
    const message::Reheaded& rest = separated->message;
    Message bare{std::string{text_of(rest.front)}, descriptor, original.token};
    bare.body.append(original.body, rest.rest_offset);
    pad_into(bare.descriptor.Format, rest.representation.format.view());
    bare.descriptor.CodedCharSetId = rest.representation.ccsid;
    bare.descriptor.Encoding = rest.representation.encoding;
    return bare;
}

}  // namespace

Delivery::Delivery(const Message& original, const Connection& connection, const Outlet& output,
                   const Outlet& replies)
    : original_(original),
      bare_(without_properties(original)),
      connection_(connection),
      output_(output),
      replies_(replies) {}

void Delivery::output(const Message& message) {
    if (!output_) {
        throw Outage{"output_qname is not set"};
    }
    put_to_outlet([&] { output_->put(message, put_options(MQPMO_SYNCPOINT)); });
    may_have_put_ = true;
}

bool Delivery::reply(Message answer) {
    if (original_.descriptor.MsgType == MQMT_REQUEST) {
        connection().reply(original_, std::move(answer));
        return true;
    }
    if (!replies_) {
        return false;
    }
    Message request{{}, original_.descriptor};
    pad_into(request.descriptor.ReplyToQ, replies_->name());
    pad_into(request.descriptor.ReplyToQMgr, "");
    put_to_outlet([&] { connection().reply(request, std::move(answer)); });
    return true;
}

const Connection& Delivery::connection() {
    may_have_put_ = true;
    return connection_;
}

}  // namespace quoin::kit
