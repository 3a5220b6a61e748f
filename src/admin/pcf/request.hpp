// What a PCF message asks for, as a Command and the shape of its replies. Pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <cmqc.h>
#include <cmqcfc.h>

#include "admin/command.hpp"
#include "message/pcf.hpp"

namespace quoin::admin::pcf {

using message::pcf::Message;
using message::pcf::Parameter;

enum class Shape : std::uint8_t {
    /// A reply for each object that the command shows, or else one that is empty.
    objects,
    /// One reply that lists the names of those objects.
    names,
    /// The command is a display of local queues, whose statistics are then reported and reset.
    statistics,
    /// What runmqsc would print.
    text,
};

struct Request {
    Command command = Ping{};
    Shape shape = Shape::objects;
    /// For Shape::text. The command is only a stand-in until this has been parsed.
    std::string mqsc = {};
};

/// Why a command has failed, as its error reply says it.
struct Fault {
    /// An MQRCCF_ or MQRC_ constant.
    std::int32_t reason = MQRC_NONE;
    /// The parameter that was wrong, if it was one.
    std::optional<objects::Selector> parameter = {};
};

/// The texts of the message are in UTF-8. Parameters may come in any order. A value of the right
/// type but out of range is no fault here: `validate` finds it.
tl::expected<Request, Fault> translate(const Message& message);

/// The MQCMD_ constant of the PCF command that does the same, or else MQCMD_ESCAPE.
std::int32_t number_of(const Command& command);

}  // namespace quoin::admin::pcf
