// An MQPUT, MQPUT1 or MQGET between the checks of its arguments and the writing back of its answer.
// Each can be made alone, or as a link of a chain.
#pragma once

#include <optional>

#include "client/calls.hpp"
#include "client/properties/transfer.hpp"
#include "client/versioned.hpp"
#include "wire/calls.hpp"

namespace quoin::client {

template <typename Options>
struct CheckedMessage {
    Versioned<MQMD> descriptor;
    Versioned<Options> options;
    MutableByteView buffer;
};

class PreparedPut {
public:
    static Outcome<PreparedPut> for_handle(Channel& channel, MQHOBJ handle,
                                           const MessageArguments& given);
    static Outcome<PreparedPut> for_object(Channel& channel, void* object,
                                           const MessageArguments& given);

    Verdict make(Channel& channel);

    /// A distribution list's answers could fill the socket while the chain is still being sent.
    [[nodiscard]] bool may_be_chained(const Channel& channel) const;
    void add_to_chain(Channel& channel, bool is_last);
    Verdict finish_in_chain(Channel& channel);

private:
    PreparedPut(const CheckedMessage<MQPMO>& message, MQHOBJ handle)
        : message_(message), handle_(handle) {}

    [[nodiscard]] Call call_on(MQHOBJ handle) const;
    Reply send(Channel& channel, MQHOBJ handle);
    Verdict finish(Channel& channel, Reply reply);

    CheckedMessage<MQPMO> message_;
    MQHOBJ handle_;
    /// Only an MQPUT1 has one, and only that sends `fields_.object`.
    std::optional<Versioned<MQOD>> object_;
    wire::PutOneCall fields_;
    /// What is sent in place of the buffer, if the put's handles have properties.
    std::optional<Bytes> with_properties_;
};

class PreparedGet {
public:
    static Outcome<PreparedGet> from(Channel& channel, MQHOBJ handle, const MessageArguments& given,
                                     MQLONG* length);

    Verdict make(Channel& channel);

    void add_to_chain(Channel& channel, bool is_last);
    Verdict finish_in_chain(Channel& channel);

private:
    PreparedGet(const CheckedMessage<MQGMO>& message, MQHOBJ handle, MQLONG* length,
                PropertyReceiver receiver)
        : message_(message), handle_(handle), length_(length), receiver_(std::move(receiver)) {}

    Verdict finish(Reply reply);
    Verdict finish(const ReadAhead::Message& message);

    CheckedMessage<MQGMO> message_;
    MQHOBJ handle_;
    MQLONG* length_;
    PropertyReceiver receiver_;
    wire::GetCall fields_;
};

}  // namespace quoin::client
