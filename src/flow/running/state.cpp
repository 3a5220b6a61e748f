#include "flow/running/state.hpp"

#include <algorithm>

#include "base/codec.hpp"

namespace quoin::flow {
namespace {

constexpr std::uint8_t state_version = 1;
constexpr std::string_view state_format = "QUOINFLW";

}  // namespace

kit::Message State::encode(const Round& round) const {
    const kit::Message whole = original.pack();
    Bytes head;
    Encoder output{head};
    output(state_version, ticket);
    for (const Return& leg : returns) {
        output(std::string_view{leg.name}, static_cast<std::uint8_t>(leg.is_repeated));
    }
    output.put(static_cast<std::uint32_t>(variables.size()));
    for (const auto& [name, value] : variables) {
        output(std::string_view{name}, std::string_view{value});
    }
    output.raw(std::as_bytes(std::span{&whole.descriptor, 1}));

    kit::Message message{std::string{text_of(head)} + whole.body};
    pad_into(message.descriptor.Format, state_format);
    message.descriptor.Persistence = whole.descriptor.Persistence;
    // It is a little longer than a message that may only just have fitted its own queue.
    message.descriptor.MsgFlags = MQMF_SEGMENTATION_ALLOWED;
    std::ranges::copy(round.identifier(), message.descriptor.MsgId);
    return message;
}

Result<State> State::decode(const kit::Message& message, const Round& round) {
    Decoder input{bytes_of(message.body)};
    if (input.read<std::uint8_t>() != state_version) {
        input.reject();
    }
    State state{.ticket = input.read<Ticket>()};
    for (std::size_t leg = 0; leg < round.leg_count && input.ok(); ++leg) {
        state.returns.push_back(
            {std::string{input.read<std::string_view>()}, input.read<std::uint8_t>() != 0});
    }
    for (auto left = input.read<std::uint32_t>(); left > 0 && input.ok(); --left) {
        const auto name = input.read<std::string_view>();
        state.variables.emplace(name, input.read<std::string_view>());
    }
    const ByteView descriptor = input.raw(sizeof(MQMD));
    kit::Message whole{std::string{text_of(input.rest())}};
    copy_bytes(descriptor, std::as_writable_bytes(std::span{&whole.descriptor, 1}));
    const bool is_descriptor = text_of(descriptor).starts_with(MQMD_STRUC_ID) &&
                               whole.descriptor.Version == MQMD_VERSION_2;
    if (!is_descriptor) {
        return fail("the state cannot be read: it is damaged, or comes from a newer release");
    }
    state.original = Message::unpack(std::move(whole));
    return state;
}

}  // namespace quoin::flow
