// Between the structures that travel and the engine's requests and answers.
#pragma once

#include "engine/requests.hpp"
#include "wire/calls.hpp"

namespace quoin::channel {

engine::ObjectReference reference_to(const wire::ObjectDescriptor& object);
engine::GetRequest request_for(const wire::GetCall& call, std::uint32_t transfer_limit);
wire::QueueDefaults defaults_of(const engine::Opened& opened);

/// A variable string is returned only if the client has a buffer for it.
inline void fill_if_wanted(wire::VariableString& string, const std::string& text) {
    if (string.buffer_size > 0) {
        string.text = text;
    }
}

void fill(wire::ObjectDescriptor& object, const engine::ResolvedName& resolved);
void fill(wire::ObjectDescriptor& object, const engine::Opened& opened);
void fill(wire::PutCall& call, const engine::Accepted& accepted);

/// The reply to a get, up to its body.
struct GetReply {
    wire::GetCall& call;
    /// Any properties for a message handle, and then as much of an MQMDE as the buffer holds, if
    /// the message needs one.
    Bytes extension;

    static void layout(wire::Writer& writer, const GetReply& self) {
        writer(self.call);
        writer.raw(self.extension);
    }
};

/// Fills in the reply, and returns the part of the body that follows it.
ByteView fill(GetReply& reply, const engine::Delivery& delivery);

}  // namespace quoin::channel
