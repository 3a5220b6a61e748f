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

template <typename Element>
Outcome<void> check(const Array<Element>& array, const char* what, Reason bad_size,
                    Reason bad_pointer) {
    if (array.size < 0) {
        return refuse(bad_size, std::string{"the size of "} + what + " is negative");
    }
    if (array.size > 0 && array.start == nullptr) {
        return refuse(bad_pointer, std::string{"the pointer to "} + what + " is null");
    }
    return {};
}

template <typename Element>
std::span<Element> span_of(const Array<Element>& array) {
    return {array.start, static_cast<std::size_t>(array.size)};
}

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
