// PCF in words, for the log. Pure.
#pragma once

#include <string>

#include "admin/pcf/request.hpp"

namespace quoin::admin::pcf {

/// Such as `MQCMD_CLEAR_Q MQCA_Q_NAME('ORDERS')`, with stars in place of passwords and keys.
std::string in_words(const Message& command);

std::string in_words(const Fault& fault);

std::string command_name(std::int32_t number);

}  // namespace quoin::admin::pcf
