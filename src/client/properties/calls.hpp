// The verbs that work on a message handle. Their arguments are the application's, unchecked.
#pragma once

#include "client/calls.hpp"
#include "client/properties/handle_table.hpp"
#include "client/properties/values.hpp"

namespace quoin::client {

struct PropertyArguments {
    void* options;
    void* name;
    /// An MQPD.
    void* descriptor;
};

/// Where MQINQMP puts what it finds.
struct ValuePlace {
    MQLONG* type;
    Array<void> buffer;
    MQLONG* length;
};

Verdict create_message_handle(MessageHandleTable& table, void* options, MQHMSG* number);
Verdict delete_message_handle(MessageHandleTable& table, MQHMSG* number, void* options);

Verdict set_property(MessageHandle& handle, const PropertyArguments& property,
                     const GivenValue& value);
Verdict inquire_property(MessageHandle& handle, const PropertyArguments& property,
                         const ValuePlace& place);
Verdict delete_property(MessageHandle& handle, void* options, void* name);
Verdict handle_to_buffer(MessageHandle& handle, void* name, const MessageArguments& message,
                         MQLONG* length);
Verdict buffer_to_handle(MessageHandle& handle, const MessageArguments& message, MQLONG* length);

}  // namespace quoin::client
