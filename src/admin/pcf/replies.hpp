// The replies to a PCF command, in the order and the form that IBM's command server gives. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "admin/execute.hpp"
#include "admin/pcf/request.hpp"

namespace quoin::admin::pcf {

/// There is at least one, and only the last is MQCFC_LAST.
using Replies = std::vector<Message>;

/// `number` is the MQCMD_ constant of the command.
Replies replies_to(std::int32_t number, const Request& request, const Attempt<Shown>& report,
                   std::string_view queue_manager);

/// The fault, and then MQRCCF_COMMAND_FAILED.
Replies replies_to(std::int32_t number, const Fault& fault);

/// For MQSC that could not be parsed.
Replies replies_to_faulty_text(std::string_view response);

/// In reasons.cpp.
Fault fault_of(const Command& command, const Failure& failure);

}  // namespace quoin::admin::pcf
