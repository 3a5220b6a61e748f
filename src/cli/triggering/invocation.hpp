// From a trigger message to the command that it asks for. Pure functions, for any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <cmqc.h>

#include "base/result.hpp"

namespace quoin::cli {

/// The attributes of a process that a trigger message repeats.
struct Process {
    MQLONG type = MQAT_UNIX;
    std::string application;
    std::string environment;
    std::string user_data;

    friend bool operator==(const Process&, const Process&) = default;
};

struct Invocation {
    /// For the shell. It is the administrator's text alone, and refers to the argument as "$1".
    std::string script;
    /// The MQTMC2.
    std::string argument;
    bool is_background = false;
};

/// Nothing if this is not a trigger message.
std::optional<MQTM> read_trigger(const MQMD& descriptor, std::string_view body);

Process process_claimed_by(const MQTM& trigger);

/// Fails if APPLICID would make the MQTMC2 anything but an argument.
Result<Invocation> invocation_of(const Process& process, const MQTM& trigger,
                                 std::string_view queue_manager);

}  // namespace quoin::cli
