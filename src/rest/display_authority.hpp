// The authority that DISPLAY asks, for the resources that show things without a command.
// Engine thread only.
#pragma once

#include <string_view>

#include "engine/authority/service.hpp"
#include "engine/queue_manager.hpp"
#include "rest/call.hpp"

namespace quoin::rest {

/// It asks for `+connect` without connecting, and so still answers during a quiesce.
inline Outcome<void> check_may_watch(const Call& call) {
    using enum security::Authority;
    const security::Need need = security::need_of_queue_manager(call.identity, {connect, display});
    return security::authorize(call.surroundings.queue_manager.authority().table(), {&need, 1});
}

inline bool may_display(const Call& call, security::ObjectType type, std::string_view name) {
    return security::is_met(
        call.surroundings.queue_manager.authority().table(),
        {&call.identity, {type, std::string{name}}, {security::Authority::display}});
}

}  // namespace quoin::rest
