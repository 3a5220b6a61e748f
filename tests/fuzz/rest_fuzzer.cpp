// uses: rest
// A JSON command always spells well-formed MQSC, in which a text is one value whatever it holds.
// Properties that were read from a header are written as one that reads the same. Any message can
// be shown.
#include <cstdint>
#include <string>

#include "admin/mqsc.hpp"
#include "admin/mqsc/tokens.hpp"
#include "base/invariant.hpp"
#include "rest/bodies.hpp"
#include "rest/command_text.hpp"
#include "rest/console/decoding.hpp"
#include "rest/console/verbs.hpp"
#include "rest/messaging/headers.hpp"
#include "rest/messaging/user_properties.hpp"

namespace {

using namespace quoin;

void check_body(const std::string& input) {
    static_cast<void>(rest::read_login(input));
    const auto command = rest::read_command(input);
    if (!command) {
        static_cast<void>(rest::response_of(command.error()));
    } else if (command->is_structured) {
        invariant(admin::mqsc::tokenize(command->text).has_value(), "the text is well formed");
        admin::check_command({.role = admin::Statement::Role::command, .text = command->text});
    }
}

void check_value(const std::string& input) {
    rest::CommandText command;
    if (!input.empty() && command.add_parameter("descr", {&input, 1})) {
        const auto tokens = admin::mqsc::tokenize(command.text());
        invariant(tokens && tokens->size() == 1 && tokens->front().items.size() == 1 &&
                      tokens->front().items.front().text == input,
                  "a text stays the one value that it was");
    }
}

void check_headers(const std::string& input) {
    for (const char* name : {"ibm-mq-md-correlationid", "ibm-mq-md-expiry", "ibm-mq-md-replyto"}) {
        const http::Request request{.query = {{"correlationId", input}},
                                    .headers = {{"content-type", "text/plain"}, {name, input}}};
        static_cast<void>(rest::read_choice(request, 3));
        if (const auto envelope = rest::read_envelope(request, 3)) {
            rest::headers_of(*envelope, 3);
        }
    }
    message::PropertySet first;
    message::PropertySet second;
    if (rest::read_user_properties(input, first)) {
        const std::string header = rest::write_user_properties(first);
        invariant(rest::read_user_properties(header, second) &&
                      rest::write_user_properties(second) == header,
                  "properties survive their header");
    }
}

void check_console(const std::string& input) {
    for (const char* verb : {"MQPUT1", "MQGET", "MQSET", "MQSUB"}) {
        static_cast<void>(rest::read_fields(input).and_then(
            [&](rest::Fields fields) { return rest::prepare_verb(verb, std::move(fields)); }));
    }
    for (const char* format : {MQFMT_DEAD_LETTER_HEADER, MQFMT_XMIT_Q_HEADER, MQFMT_RF_HEADER_2}) {
        const engine::Delivery delivery{
            .descriptor = {.ccsid = 1208, .format = message::Format{format}},
            .data = SharedBytes::copy_of(bytes_of(input)),
            .length = static_cast<std::uint32_t>(input.size())};
        rest::decoded(delivery,
                      {.text_bytes = 20, .hexadecimal_bytes = 20, .has_properties = true});
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string input(data, data + size);
    check_body(input);
    check_value(input);
    check_headers(input);
    check_console(input);
    return 0;
}
