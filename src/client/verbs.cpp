// The C symbols of the MQI's basic verbs.

#include "client/calls.hpp"
#include "client/connect.hpp"
#include "client/dispatcher.hpp"
#include "client/entry.hpp"

namespace quoin::client {
namespace {

Verdict close_and_deregister(MQHCONN connection, MQHOBJ* handle, MQLONG options) {
    const Outcome<Lease> lease = Lease::take(connection);
    if (!lease) {
        return failure_of(lease);
    }
    const MQHOBJ closing = handle != nullptr ? *handle : MQHO_UNUSABLE_HOBJ;
    Verdict verdict = close(lease->channel(), handle, options);
    if (const auto& dispatcher = lease->connection()->dispatcher; dispatcher && !verdict.failed()) {
        dispatcher->registry().note_closed(closing);
        dispatcher->settle(*lease);
    }
    return verdict;
}

}  // namespace
}  // namespace quoin::client

namespace client = quoin::client;
using client::AttributeArguments;
using client::MessageArguments;

QUOIN_EXPORT void MQCONN(PMQCHAR name, PMQHCONN connection, PMQLONG completion, PMQLONG reason) {
    MQCNO options{MQCNO_DEFAULT};
    client::run({"MQCONN", completion, reason},
                [&] { return client::connect(name, &options, connection); });
}

QUOIN_EXPORT void MQCONNX(PMQCHAR name, PMQCNO options, PMQHCONN connection, PMQLONG completion,
                          PMQLONG reason) {
    client::run({"MQCONNX", completion, reason},
                [&] { return client::connect(name, options, connection); });
}

QUOIN_EXPORT void MQDISC(PMQHCONN connection, PMQLONG completion, PMQLONG reason) {
    client::run({"MQDISC", completion, reason}, [&] { return client::disconnect(connection); });
}

QUOIN_EXPORT void MQOPEN(MQHCONN connection, PMQVOID object, MQLONG options, PMQHOBJ handle,
                         PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQOPEN", completion, reason}, client::open, object, options,
                   handle);
}

QUOIN_EXPORT void MQCLOSE(MQHCONN connection, PMQHOBJ handle, MQLONG options, PMQLONG completion,
                          PMQLONG reason) {
    client::run({"MQCLOSE", completion, reason},
                [&] { return client::close_and_deregister(connection, handle, options); });
}

QUOIN_EXPORT void MQPUT(MQHCONN connection, MQHOBJ handle, PMQVOID descriptor, PMQVOID options,
                        MQLONG length, PMQVOID buffer, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQPUT", completion, reason}, client::put, handle,
                   MessageArguments{descriptor, options, {length, buffer}});
}

QUOIN_EXPORT void MQPUT1(MQHCONN connection, PMQVOID object, PMQVOID descriptor, PMQVOID options,
                         MQLONG length, PMQVOID buffer, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQPUT1", completion, reason}, client::put_one, object,
                   MessageArguments{descriptor, options, {length, buffer}});
}

QUOIN_EXPORT void MQGET(MQHCONN connection, MQHOBJ handle, PMQVOID descriptor, PMQVOID options,
                        MQLONG length, PMQVOID buffer, PMQLONG data_length, PMQLONG completion,
                        PMQLONG reason) {
    client::run_on(connection, {"MQGET", completion, reason}, client::get, handle,
                   MessageArguments{descriptor, options, {length, buffer}}, data_length);
}

QUOIN_EXPORT void MQINQ(MQHCONN connection, MQHOBJ handle, MQLONG selector_count, PMQLONG selectors,
                        MQLONG integer_count, PMQLONG integers, MQLONG character_length,
                        PMQCHAR characters, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQINQ", completion, reason}, client::inquire, handle,
                   AttributeArguments{{selector_count, selectors},
                                      {integer_count, integers},
                                      {character_length, characters}});
}

QUOIN_EXPORT void MQSET(MQHCONN connection, MQHOBJ handle, MQLONG selector_count, PMQLONG selectors,
                        MQLONG integer_count, PMQLONG integers, MQLONG character_length,
                        PMQCHAR characters, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQSET", completion, reason}, client::set, handle,
                   AttributeArguments{{selector_count, selectors},
                                      {integer_count, integers},
                                      {character_length, characters}});
}

QUOIN_EXPORT void MQCMIT(MQHCONN connection, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQCMIT", completion, reason}, client::commit);
}

QUOIN_EXPORT void MQBACK(MQHCONN connection, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQBACK", completion, reason}, client::back_out);
}
