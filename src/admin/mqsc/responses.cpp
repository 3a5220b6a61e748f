#include "admin/mqsc/responses.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "admin/mqsc/status_messages.hpp"
#include "base/invariant.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Family;
using wire::CommandOutcome;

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

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

std::size_t characters_in(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

/// The command up to the fault, and a line that points at it. Of a long one, only the end is shown.
std::string point_at(Span span, std::string_view command) {
    constexpr std::size_t context = 160;
    const std::string text = without_controls(without_secrets(command), ' ');
    std::size_t begin = span.begin - std::min(span.begin, context);
    std::size_t end = std::min(span.end, span.begin + context);
    while (begin > 0 && !starts_character(text[begin])) {
        --begin;
    }
    while (end < text.size() && !starts_character(text[end])) {
        ++end;
    }
    const std::string before = (begin > 0 ? "..." : "") + text.substr(begin, span.begin - begin);
    return fmt::format("{}{}\n{}^ column {}\n", before, text.substr(span.begin, end - span.begin),
                       std::string(characters_in(before), ' '),
                       characters_in(command.substr(0, span.begin)) + 1);
}

std::string summary_of(const SyntaxError& error) {
    std::vector<std::string> items;
    if (error.place == SyntaxError::Place::command_name) {
        for (const std::string& choice : error.choices) {
            items.push_back(error.command.empty() ? choice : error.command + ' ' + choice);
        }
        return "\nAMQ8426I: Valid MQSC commands are:\n" + two_columns(items);
    }
    if (error.command.empty()) {
        return "\nAMQ8427I: Valid syntax for the MQSC command:\n"
               "  VERB TYPE( name ) KEYWORD( value ) KEYWORD( 'Any text' ) KEYWORD ...\n";
    }
    return fmt::format("\nAMQ8427I: Valid syntax for the MQSC command:\n  {}\n{}", error.command,
                       two_columns(error.choices));
}

}  // namespace

std::string two_columns(std::span<const std::string> items) {
    constexpr std::size_t left_width = 40;
    constexpr std::size_t longest_left = 37;
    constexpr std::size_t longest_right = 36;
    std::string text;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const std::string& left = items[index];
        text += "   " + left;
        if (left.size() <= longest_left && index + 1 < items.size() &&
            items[index + 1].size() <= longest_right) {
            text.append(left_width - left.size(), ' ');
            text += items[++index];
        }
        text += '\n';
    }
    return text;
}

Response respond_to(const Command& command, const Shown& shown) {
    if (shown.channel_user) {
        return {CommandOutcome::succeeded,
                fmt::format("AMQ9783I: Channel will run using MCAUSER('{}').\n",
                            without_controls(*shown.channel_user, '.'))};
    }
    const std::string message =
        shown.are_rules_disabled
            ? "AMQ8898I: Display channel authentication record details - currently disabled.\n"
            : fmt::format("{}\n", std::visit(SuccessMessage{}, command));
    const bool found_nothing = shown.objects.empty() && shown.withheld.empty();
    Response response{shown.withheld.empty() ? CommandOutcome::succeeded : CommandOutcome::failed,
                      found_nothing ? message : std::string{}};
    const auto* display = std::get_if<Display>(&command);
    const bool is_of_connections =
        display != nullptr && display->subject.family == Family::connection;
    for (const ShownObject& object : shown.objects) {
        std::vector<std::string> items(object.size());
        std::ranges::transform(object, items.begin(), as_displayed);
        if (display != nullptr && display->subject.family == Family::subscription) {
            std::swap(items[0], items[1]);  // Here alone the name does not come first: SUBID does.
        }
        // A connection's handles follow it, under its heading.
        const bool is_handle = is_of_connections && object.front().attribute->keyword != "CONN";
        response.text += (is_handle ? "\n" : message) + two_columns(items);
    }
    for (const auto& [condition, holds, advice] : shown.trigger_findings) {
        response.text += holds ? fmt::format("   yes  {}\n", condition)
                               : fmt::format("   NO   {}:\n          {}\n", condition, advice);
    }
    for (const auto& [allows, text] : shown.findings) {
        response.text +=
            fmt::format("   {:<4} {}\n", allows ? "yes" : "NO", without_controls(text, '.'));
    }
    for (const std::string& remark : shown.remarks) {
        response.text += fmt::format("   {}\n", without_controls(remark, '.'));
    }
    for (const Failure& failure : shown.withheld) {
        response.text += respond_to(failure).text;
    }
    return response;
}

Response respond_to(const Failure& failure) {
    std::string text = message_of(failure) + '\n';
    if (!failure.explanation.empty()) {
        text += fmt::format("   {}\n", failure.explanation);
    }
    return {CommandOutcome::failed, std::move(text)};
}

Response respond_to(const SyntaxError& error, std::string_view text) {
    return {CommandOutcome::syntax_error,
            fmt::format("{}\n{}{}\n{}",
                        error.place == SyntaxError::Place::filter
                            ? "AMQ8569E: Error in filter specification."
                            : "AMQ8405I: Syntax error at the end of this part of the command:",
                        error.span.end == 0 ? std::string{} : point_at(error.span, text),
                        error.explanation, summary_of(error))};
}

}  // namespace quoin::admin::mqsc
