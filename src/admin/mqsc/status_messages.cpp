#include "admin/mqsc/status_messages.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Family;
using Action = Control::Action;

std::string_view acceptance_for_channel(Action action) {
    switch (action) {
        case Action::start:
            return "AMQ8018I: Start Quoin channel accepted.";
        case Action::stop:
            return "AMQ8019I: Stop Quoin channel accepted.";
        case Action::ping:
            return "AMQ8020I: Ping Quoin channel complete.";
        case Action::reset:
            return "AMQ8023I: Quoin channel reset.";
        case Action::resolve:
            return "AMQ8025I: Quoin channel resolved.";
        case Action::purge:
            break;
    }
    return "AMQ8019I: Purge Quoin channel accepted.";
}

}  // namespace

std::string_view status_heading(Family family) {
    switch (family) {
        case Family::queue_status:
            return "AMQ8450I: Display queue status details.";
        case Family::channel_status:
            return "AMQ8417I: Display Channel Status details.";
        case Family::connection:
            return "AMQ8276I: Display Connection details.";
        case Family::queue_manager_status:
            return "AMQ8705I: Display Queue Manager Status Details.";
        case Family::listener_status:
            return "AMQ8631I: Display listener status details.";
        case Family::service_status:
            return "AMQ8632I: Display service status details.";
        case Family::application_status:
            return "AMQ8932I: Display application status details.";
        case Family::publishing_status:
            return "AMQ8723I: Display pub/sub status details.";
        default:
            return {};
    }
}

std::string_view acceptance_of(const Control& control) {
    const bool is_start = control.action == Action::start;
    switch (control.subject.family) {
        case Family::listener:
            return is_start ? "AMQ8021I: Request to start Quoin listener accepted."
                            : "AMQ8706I: Request to stop Quoin Listener accepted.";
        case Family::service:
            return is_start ? "AMQ8733I: Request to start Service accepted."
                            : "AMQ8732I: Request to stop Service accepted.";
        case Family::queue_manager:
            return is_start ? "AMQ8026I: Quoin command server started."
                            : "AMQ8028I: Quoin command server ended.";
        case Family::connection:
            return "AMQ8457I: Quoin connection stopped.";
        default:
            return acceptance_for_channel(control.action);
    }
}

std::string_view acceptance_of(const TendCluster& command) {
    switch (command.action) {
        case TendCluster::Action::suspend:
            return "AMQ8557I: SUSPEND QUEUE MANAGER accepted.";
        case TendCluster::Action::resume:
            return "AMQ8556I: RESUME QUEUE MANAGER accepted.";
        case TendCluster::Action::refresh:
            return "AMQ8558I: REFRESH CLUSTER accepted.";
        case TendCluster::Action::expel:
            break;
    }
    return "AMQ8559I: RESET CLUSTER accepted.";
}

}  // namespace quoin::admin::mqsc
