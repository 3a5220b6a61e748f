#include "admin/mqsc/object_messages.hpp"

#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "admin/mqsc/status_messages.hpp"
#include "base/invariant.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Family;

struct FamilyMessages {
    std::string_view created;
    std::string_view changed;
    std::string_view deleted;
    std::string_view displayed;
};

FamilyMessages messages_of(const Subject& subject) {
    switch (subject.family) {
        case Family::cluster_member:
            return {.displayed = "AMQ8441I: Display Cluster Queue Manager details."};
        case Family::queue:
        case Family::cluster_queue:
            return {"AMQ8006I: Quoin queue created.", "AMQ8008I: Quoin queue changed.",
                    "AMQ8007I: Quoin queue deleted.", "AMQ8409I: Display Queue details."};
        case Family::channel:
        case Family::client_channel:
            return {"AMQ8014I: Quoin channel created.", "AMQ8016I: Quoin channel changed.",
                    "AMQ8015I: Quoin channel deleted.", "AMQ8414I: Display Channel details."};
        case Family::process:
            return {"AMQ8010I: Quoin process created.", "AMQ8012I: Quoin process changed.",
                    "AMQ8011I: Quoin process deleted.", "AMQ8407I: Display Process details."};
        case Family::namelist:
            return {"AMQ8552I: Quoin namelist created.", "AMQ8551I: Quoin namelist changed.",
                    "AMQ8553I: Quoin namelist deleted.", "AMQ8550I: Display namelist details."};
        case Family::authentication:
            return {"AMQ8563I: Quoin authentication information object created.",
                    "AMQ8567I: Quoin authentication information changed.",
                    "AMQ8564I: Quoin authentication information object deleted.",
                    "AMQ8566I: Display authentication information details."};
        case Family::topic:
        case Family::cluster_topic:
            return {"AMQ8690I: Quoin topic created.", "AMQ8691I: Quoin topic changed.",
                    "AMQ8692I: Quoin topic deleted.", "AMQ8633I: Display topic details."};
        case Family::subscription:
            return {
                "AMQ8094I: Quoin subscription created.", "AMQ8098I: Quoin subscription changed.",
                "AMQ8095I: Quoin subscription deleted.", "AMQ8096I: Quoin subscription inquired."};
        case Family::topic_status:
            return {.displayed = "AMQ8754I: Display topic status details."};
        case Family::subscription_status:
            return {.displayed = "AMQ8099I: Quoin subscription status inquired."};
        case Family::listener:
            return {"AMQ8626I: Quoin listener created.", "AMQ8623I: Quoin listener changed.",
                    "AMQ8628I: Quoin listener object deleted.",
                    "AMQ8630I: Display listener information details."};
        case Family::service:
            return {"AMQ8625I: Quoin service created.", "AMQ8624I: Quoin service changed.",
                    "AMQ8627I: Quoin service object deleted.",
                    "AMQ8629I: Display service information details."};
        case Family::communication:
            return {"AMQ8858I: Quoin comminfo object created.",
                    "AMQ8859I: Quoin comminfo object changed.",
                    "AMQ8860I: Quoin comminfo object deleted.",
                    "AMQ8861I: Display comminfo details."};
        case Family::policy:
            return {"AMQ9084I: Quoin security policy set.", "AMQ9084I: Quoin security policy set.",
                    "AMQ9085I: Quoin security policy deleted.",
                    "AMQ9086I: Display security policy details."};
        default:
            break;
    }
    return {.changed = "AMQ8005I: Quoin queue manager changed.",
            .displayed = "AMQ8408I: Display Queue Manager details."};
}

struct SuccessMessage {
    using Text = std::string_view;

    Text operator()(const Define& command) const { return messages_of(command.subject).created; }
    Text operator()(const Alter& command) const { return messages_of(command.subject).changed; }
    Text operator()(const Delete& command) const { return messages_of(command.subject).deleted; }
    Text operator()(const Display& command) const {
        const Text heading = status_heading(command.subject.family);
        return heading.empty() ? messages_of(command.subject).displayed : heading;
    }
    Text operator()(const ExplainTriggering&) const { return "Conditions for a trigger:"; }
    Text operator()(const ExplainRoute&) const { return "Route of a put:"; }
    Text operator()(const TendCluster& command) const { return acceptance_of(command); }
    Text operator()(const Clear& command) const {
        return command.subject.family == Family::queue ? "AMQ8022I: Quoin queue cleared."
                                                       : "AMQ8739I: Quoin topic string cleared.";
    }
    Text operator()(const Control& command) const { return acceptance_of(command); }
    Text operator()(const Maintain& command) const {
        if (command.task == Maintain::Task::start_channel_initiator) {
            return "AMQ8024I: Quoin channel initiator started.";
        }
        return command.task == Maintain::Task::reset_statistics
                   ? "AMQ8649I: Reset Quoin Queue Manager accepted."
                   : "AMQ8648I: Refresh Quoin Queue Manager accepted.";
    }
    Text operator()(const SetChannelRule&) const {
        return "AMQ8877I: Quoin channel authentication record set.";
    }
    Text operator()(const DisplayChannelRules&) const {
        return "AMQ8878I: Display channel authentication record details.";
    }
    Text operator()(const CheckChannelRules&) const { return (*this)(DisplayChannelRules{}); }
    Text operator()(const Ping&) const {
        return "AMQ8415I: Ping Quoin Queue Manager command complete.";
    }
    Text operator()(const RefreshSecurity&) const {
        return "AMQ8560I: Quoin security cache refreshed.";
    }
    Text operator()(const AuthorityCommand& command) const { return std::visit(*this, command); }
    Text operator()(const SetAuthority&) const { return "AMQ8862I: Quoin authority record set."; }
    Text operator()(const DeleteAuthority&) const {
        return "AMQ8863I: Quoin authority record deleted.";
    }
    Text operator()(const DisplayAuthorityRecords&) const {
        return "AMQ8864I: Display authority record details.";
    }
    Text operator()(const DisplayAuthorityService&) const {
        return "AMQ8865I: Display authority service details.";
    }
    Text operator()(const DisplayEntityAuthority&) const {
        return "AMQ8866I: Display entity authority details.";
    }
    Text operator()(const ExplainAccess&) const { return "Checks of access:"; }
    Text operator()(const Unsupported&) const { invariant_broken("an unsupported command fails"); }
};

}  // namespace

std::string_view message_of(const Command& command) {
    return std::visit(SuccessMessage{}, command);
}

std::string message_of(const Failure& failure) {
    switch (failure.cause) {
        case Cause::not_found:
            return fmt::format("AMQ8147E: Quoin object {} not found.", failure.about);
        case Cause::no_authority_record:
            return "AMQ8459I: Not found.";
        case Cause::not_authorized:
            return "AMQ8135E: Not authorized.";
        case Cause::already_exists:
            return "AMQ8150E: Quoin object already exists.";
        case Cause::wrong_type:
            return "AMQ8151E: Quoin object has different type.";
        case Cause::in_use:
            return "AMQ8148E: Quoin object in use.";
        case Cause::not_empty:
            return "AMQ8143E: Quoin queue not empty.";
        case Cause::bad_name:
            return "AMQ8424E: Error detected in a name.";
        case Cause::text_too_long:
            return "AMQ8413E: String length error.";
        case Cause::bad_value:
        case Cause::cluster_conflict:
        case Cause::repository_conflict:
        case Cause::not_for_sharing:
        case Cause::not_transmission_queue:
            return "AMQ8425E: Attribute value error.";
        case Cause::bad_cipher:
            return "AMQ8242E: SSLCIPH definition wrong.";
        case Cause::listener_running:
            return "AMQ8730W: Listener already active.";
        case Cause::listener_stopped:
            return "AMQ8731W: Listener not active.";
        case Cause::listener_failed:
        case Cause::program_failed:
            return "AMQ8734W: Command failed - Program could not be started.";
        case Cause::service_running:
            return "AMQ8737W: Service already active.";
        case Cause::service_stopped:
            return "AMQ8738W: Service not active.";
        case Cause::no_stop_command:
            return "AMQ8739E: Stop cannot be executed for service with blank STOPCMD.";
        case Cause::no_start_command:
            return "AMQ8740E: Start cannot be executed for service with blank STARTCMD.";
        case Cause::channel_inactive:
            return fmt::format("AMQ9533W: Channel '{}' is not currently active.", failure.about);
        case Cause::message_channel:
            return fmt::format("AMQ{}E: {}", failure.message_number,
                               without_controls(failure.about, '.'));
        case Cause::no_queue_status:
            return "AMQ8565E: Queue Status not found.";
        case Cause::no_channel_status:
            return "AMQ8420I: Channel Status not found.";
        case Cause::no_connection:
            return "AMQ8461I: Connection identifier not found.";
        case Cause::no_connection_name:
            return "AMQ8214E: CONNAME parameter needed with channel type specified.";
        case Cause::no_rule:
            return "AMQ8884E: Channel authentication record not found.";
        case Cause::rule_exists:
            return "AMQ8883E: Channel authentication record already exists.";
        case Cause::bad_profile:
            return "AMQ8891E: Channel authentication profile name is invalid.";
        case Cause::bad_address:
            return "AMQ9778E: IP address is invalid.";
        case Cause::overlapping_range:
            return "AMQ9781E: IP address overlaps with previous definition.";
        case Cause::not_for_rule_type:
            return "AMQ8882E: Parameter not allowed for this type of record.";
        case Cause::not_for_rule_action:
            return "AMQ8885E: Parameter not allowed for this action.";
        case Cause::not_for_user_source:
            return "AMQ8886E: Parameter not allowed for this user source.";
        case Cause::generic_in_check:
            return fmt::format("AMQ9784E: Match runcheck found a generic value in {}.",
                               failure.about);
        case Cause::no_channel:
            return fmt::format("AMQ9519E: Channel '{}' not found.", failure.about);
        case Cause::bad_default_transmission_queue:
            return "AMQ8520E: The queue name supplied is not valid for DEFXMITQ.";
        // IBM has no id for these, so they take the one for errors in general.
        case Cause::unsupported:
            return fmt::format("AMQ8101S: Quoin does not support {} yet.", failure.about);
        case Cause::wrong_repository:
        case Cause::queue_manager:
            break;
    }
    return "AMQ8101S: Quoin could not carry out the command.";
}

}  // namespace quoin::admin::mqsc
