// How properties pass from message handles into a put, and from a get into a handle.
#pragma once

#include <optional>

#include "client/channel.hpp"
#include "client/properties/handle_table.hpp"
#include "wire/calls.hpp"

namespace quoin::client {

inline bool has_handles(const MQPMO& options) {
    return options.OriginalMsgHandle != MQHM_NONE || options.NewMsgHandle != MQHM_NONE;
}

/// Some programs mark a handle that they have not made as unusable, and not as none.
inline bool has_handles(const MQGMO& options) {
    return options.MsgHandle != MQHM_NONE && options.MsgHandle != MQHM_UNUSABLE_HMSG;
}

/// Applies a put's handles and Action to `call`. Its descriptor is replaced if there was none or it
/// is for output only. Returns the data to be sent in place of `data`, if that is any different.
Outcome<std::optional<Bytes>> apply_handles(Channel& channel, const MQPMO& options,
                                            bool has_descriptor, wire::PutCall& call,
                                            ByteView data);

/// Gives any NewMsgHandle the identifiers and context with which its message was put. They do not
/// count as set, so the handle's next message has its own.
void note_put(Channel& channel, const MQPMO& options, const wire::MessageDescriptor& answer);

/// The MsgHandle of one get, which is empty and in use from the start of the get to its end.
class PropertyReceiver {
public:
    /// If the options name no handle, it does nothing.
    static Outcome<PropertyReceiver> from(Channel& channel, const MQGMO& options);

    /// As `from`, but the handle keeps what it holds: for a get that comes later.
    static Outcome<PropertyReceiver> without_emptying(Channel& channel, const MQGMO& options);

    /// Tells the queue manager whether there is a handle.
    void prepare(wire::GetOptions& options) const;

    /// `properties` is what came in front of the data: `properties_length` bytes.
    void receive(const wire::MessageDescriptor& descriptor, ByteView properties);

    /// Where to read a reply's data: into the application's buffer, unless properties come first.
    MutableByteView place_for(const wire::GetCall& reply, MutableByteView buffer);

    /// Shares out what has been read there, between the handle and the buffer.
    void finish(const wire::GetCall& reply, MutableByteView buffer);

private:
    HeldHandle handle_;
    Bytes arrival_;
};

}  // namespace quoin::client
