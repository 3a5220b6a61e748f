// One message from the command queue, from its bytes to its replies. `carry_out` is for the
// engine's thread only. The rest is pure.
#pragma once

#include <string>
#include <string_view>

#include "admin/execute.hpp"
#include "admin/pcf/replies.hpp"
#include "message/headers.hpp"

namespace quoin::admin::pcf {

/// The longest command that is read, whatever the command queue's MAXMSGL.
inline constexpr std::uint32_t longest_command = 1 << 20;

struct Order {
    /// An MQCMD_ constant.
    std::int32_t number = MQCMD_NONE;
    Request request;
    /// For the log, without secrets. Empty for an inquiry, which is not logged.
    std::string words;
};

struct Answer {
    Replies replies;
    /// For the log: the command, and what became of it. It may be empty, or have several lines.
    std::string account;
};

/// Gives the answer at once if the message is no command. The MQSC of an escape is parsed.
tl::expected<Order, Answer> read_order(const message::Representation& form,
                                       const SharedBytes& data);

/// As `execute`.
void carry_out(const Context& context, const Order& order, Callback<Attempt<Shown>> done);

Answer answer_to(const Order& order, const Attempt<Shown>& report, std::string_view queue_manager);

/// For a message that was not understood, or whose sender was refused.
Answer refusal_of(std::int32_t number, const Fault& fault, std::string_view explanation = {});

struct Encoded {
    message::Representation form;
    SharedBytes data;
};

/// In the CCSID and encoding of `wanted`, unless its texts cannot be written in those.
Encoded encode_reply(const Message& reply, const message::Representation& wanted);

}  // namespace quoin::admin::pcf
