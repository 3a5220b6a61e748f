// What a get means on a particular socket.
#pragma once

#include "channel/outlet.hpp"
#include "channel/translation.hpp"

namespace quoin::channel {

inline engine::GetRequest request_for(const wire::GetCall& call, const Outlet& outlet) {
    engine::GetRequest request =
        request_for(call, outlet.message_limit((call.options.options & MQGMO_COMPLETE_MSG) != 0));
    if (request.ccsid == MQCCSI_Q_MGR && !outlet.is_local()) {
        request.ccsid = outlet.terms().ccsid;
    }
    return request;
}

}  // namespace quoin::channel
