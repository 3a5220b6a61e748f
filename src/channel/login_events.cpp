#include "channel/login_events.hpp"

#include <cmqcfc.h>

#include "engine/events/events.hpp"
#include "security/screening.hpp"

namespace quoin::channel {
namespace {

engine::Events& events_of(const Outlet& outlet) {
    return outlet.environment().queue_manager.events();
}

engine::Caller caller_at(const Outlet& outlet, const wire::ConnectCall& call,
                         std::string_view user) {
    engine::Caller caller{.user = user,
                          .application = call.application.view(),
                          .application_type = call.application_type};
    if (!outlet.is_local()) {
        const std::string_view address = outlet.peer().address;
        caller.channel = outlet.terms().channel.view();
        caller.address = address.substr(0, address.find('('));
        caller.claimed_user = outlet.claimed_user().view();
    }
    return caller;
}

std::int32_t qualifier_of(security::RuleType type) {
    return type == security::RuleType::blocked_users ? MQRQ_CHANNEL_BLOCKED_USERID
                                                     : MQRQ_CHANNEL_BLOCKED_NOACCESS;
}

}  // namespace

void report_refused_password(const Outlet& outlet, const wire::ConnectCall& call,
                             std::string_view user) {
    events_of(outlet).note_refused_connection(caller_at(outlet, call, user),
                                              MQRQ_CSP_NOT_AUTHORIZED);
}

void report_verdict(const Outlet& outlet, const wire::ConnectCall& call,
                    const security::Verdict& verdict) {
    const engine::Caller caller = caller_at(outlet, call, verdict.user);
    for (const security::RuleType type : verdict.warners) {
        events_of(outlet).note_blocked_channel(caller, qualifier_of(type), true);
    }
    if (verdict.admission) {
        return;
    }
    if (verdict.rule && verdict.rule->blocks()) {
        events_of(outlet).note_blocked_channel(caller, qualifier_of(verdict.rule->type()), false);
    } else {
        report_refused_password(outlet, call, verdict.user);
    }
}

void report_refused_connection(const Outlet& outlet, const wire::ConnectCall& call,
                               std::string_view user) {
    events_of(outlet).note_refused_connection(caller_at(outlet, call, user),
                                              MQRQ_CONN_NOT_AUTHORIZED);
}

}  // namespace quoin::channel
