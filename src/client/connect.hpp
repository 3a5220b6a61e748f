// MQCONN, MQCONNX and MQDISC. The arguments are the application's, unchecked.
#pragma once

#include <cmqc.h>

#include "client/channel.hpp"

namespace quoin::client {

Verdict connect(const MQCHAR* queue_manager, void* options, MQHCONN* handle);
Verdict disconnect(MQHCONN* handle);

}  // namespace quoin::client
