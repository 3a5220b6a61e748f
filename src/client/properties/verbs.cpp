// The C symbols of the verbs for message handles, none of which reaches the queue manager.

#include "client/entry.hpp"
#include "client/properties/calls.hpp"

namespace quoin::client {
namespace {

void run_on_table(MQHCONN connection, const Report& report, auto call, const auto&... arguments) {
    if (connection == MQHC_UNASSOCIATED_HCONN) {
        run(report, [&] { return call(MessageHandleTable::unassociated(), arguments...); });
    } else {
        run_on(connection, report,
               [&](Channel& channel) { return call(channel.message_handles(), arguments...); });
    }
}

void run_on_handle(MQHCONN connection, MQHMSG number, const Report& report, auto call,
                   const auto&... arguments) {
    run_on_table(connection, report, [&](MessageHandleTable& table) -> Verdict {
        const Outcome<HeldHandle> held = table.hold(number);
        return held ? call(**held, arguments...) : failure_of(held);
    });
}

}  // namespace
}  // namespace quoin::client

namespace client = quoin::client;
using client::MessageArguments;
using client::PropertyArguments;

QUOIN_EXPORT void MQCRTMH(MQHCONN connection, PMQVOID options, PMQHMSG handle, PMQLONG completion,
                          PMQLONG reason) {
    client::run_on_table(connection, {"MQCRTMH", completion, reason}, client::create_message_handle,
                         options, handle);
}

QUOIN_EXPORT void MQDLTMH(MQHCONN connection, PMQHMSG handle, PMQVOID options, PMQLONG completion,
                          PMQLONG reason) {
    client::run_on_table(connection, {"MQDLTMH", completion, reason}, client::delete_message_handle,
                         handle, options);
}

QUOIN_EXPORT void MQSETMP(MQHCONN connection, MQHMSG handle, PMQVOID options, PMQVOID name,
                          PMQVOID descriptor, MQLONG type, MQLONG length, PMQVOID value,
                          PMQLONG completion, PMQLONG reason) {
    client::run_on_handle(connection, handle, {"MQSETMP", completion, reason}, client::set_property,
                          PropertyArguments{options, name, descriptor},
                          client::GivenValue{type, length, value});
}

QUOIN_EXPORT void MQINQMP(MQHCONN connection, MQHMSG handle, PMQVOID options, PMQVOID name,
                          PMQVOID descriptor, PMQLONG type, MQLONG length, PMQVOID value,
                          PMQLONG data_length, PMQLONG completion, PMQLONG reason) {
    client::run_on_handle(connection, handle, {"MQINQMP", completion, reason},
                          client::inquire_property, PropertyArguments{options, name, descriptor},
                          client::ValuePlace{type, {length, value}, data_length});
}

QUOIN_EXPORT void MQDLTMP(MQHCONN connection, MQHMSG handle, PMQVOID options, PMQVOID name,
                          PMQLONG completion, PMQLONG reason) {
    client::run_on_handle(connection, handle, {"MQDLTMP", completion, reason},
                          client::delete_property, options, name);
}

QUOIN_EXPORT void MQMHBUF(MQHCONN connection, MQHMSG handle, PMQVOID options, PMQVOID name,
                          PMQVOID descriptor, MQLONG length, PMQVOID buffer, PMQLONG data_length,
                          PMQLONG completion, PMQLONG reason) {
    client::run_on_handle(connection, handle, {"MQMHBUF", completion, reason},
                          client::handle_to_buffer, name,
                          MessageArguments{descriptor, options, {length, buffer}}, data_length);
}

QUOIN_EXPORT void MQBUFMH(MQHCONN connection, MQHMSG handle, PMQVOID options, PMQVOID descriptor,
                          MQLONG length, PMQVOID buffer, PMQLONG data_length, PMQLONG completion,
                          PMQLONG reason) {
    client::run_on_handle(connection, handle, {"MQBUFMH", completion, reason},
                          client::buffer_to_handle,
                          MessageArguments{descriptor, options, {length, buffer}}, data_length);
}
