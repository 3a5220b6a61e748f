// uses: flow
// A flow's file, and after a NUL a message for it. A file is either refused with its mistakes, or
// handles any message, by an effect or by failing it. What it would put can be taken apart again.
// The message is also read as a round's state.
#include <cstdint>

#include "base/invariant.hpp"
#include "flow/flow_file.hpp"
#include "flow/running/state.hpp"
#include "flow/trial_report.hpp"

namespace {

using namespace quoin;
using namespace quoin::flow;

void try_message(const Flow& flow, const std::string& data) {
    kit::Message whole{data};
    pad_into(whole.descriptor.Format,
             data.starts_with(MQRFH_STRUC_ID) ? MQFMT_RF_HEADER_2 : MQFMT_STRING);
    pad_into(whole.descriptor.ReplyToQ, "CALLER");
    const Message message = Message::unpack(whole);
    const Trial trial =
        try_flow(flow, message, flow.entrance ? plain_request(*flow.entrance) : http::Request{},
                 {{"BACK", data}, {"http", data}});
    invariant(!in_words(report_on(trial, flow, message)).empty(), "there is an outcome");
    invariant(trial.response.has_value() == flow.entrance.has_value(), "a caller is answered");
    for (const Effect& effect : trial.effects) {
        if (const auto* put = std::get_if<Put>(&effect)) {
            const kit::Message packed = put->message.pack();
            invariant(packed.body.ends_with(put->message.body.bytes()), "the body is put whole");
            std::ignore = Message::unpack(packed);
        }
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input = text_of(std::as_bytes(std::span{data, size}));
    const std::string_view text = input.substr(0, input.find('\0'));
    const std::string message{input.substr(std::min(text.size() + 1, input.size()))};

    constexpr Round round{.leg_count = 1};
    if (const Result<State> state = State::decode({message}, round)) {
        invariant(State::decode(state->encode(round), round).has_value(), "a state is read back");
    }
    const Result<FlowFile> file = FlowFile::parse(text, "/nowhere/flow.yaml");
    if (!file) {
        invariant(file.error().message.starts_with("/nowhere/flow.yaml:"),
                  "a mistake has its place");
        return 0;
    }
    for (const Flow& flow : file->flows()) {
        invariant(file->copy(flow).has_value(), "a flow can be read again");
        try_message(flow, message);
    }
    return 0;
}
