// The verbs that use a connection. Their arguments are the application's, unchecked, and each
// checks all of its own before it sends anything.
#pragma once

#include <cmqc.h>

#include "client/channel.hpp"

namespace quoin::client {

/// An application's array, as it described it.
template <typename Element>
struct Array {
    MQLONG size;
    Element* start;
};

struct MessageArguments {
    void* descriptor;
    void* options;
    Array<void> buffer;
};

struct AttributeArguments {
    Array<MQLONG> selectors;
    Array<MQLONG> integers;
    Array<MQCHAR> characters;
};

Verdict open(Channel& channel, void* object, MQLONG options, MQHOBJ* handle);
Verdict close(Channel& channel, MQHOBJ* handle, MQLONG options);
Verdict put(Channel& channel, MQHOBJ handle, const MessageArguments& message);
Verdict put_one(Channel& channel, void* object, const MessageArguments& message);
Verdict get(Channel& channel, MQHOBJ handle, const MessageArguments& message, MQLONG* length);
Verdict inquire(Channel& channel, MQHOBJ handle, const AttributeArguments& attributes);
Verdict set(Channel& channel, MQHOBJ handle, const AttributeArguments& attributes);
Verdict commit(Channel& channel);
Verdict back_out(Channel& channel);

}  // namespace quoin::client
