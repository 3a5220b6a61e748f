// The commands that start and stop things, and those that tend the queue manager as a whole.

#include <utility>

#include "admin/mqsc/phrase.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Family;
using objects::Kind;
using Action = Control::Action;

Action action_of(std::string_view verb) {
    constexpr std::pair<std::string_view, Action> actions[] = {{"STOP", Action::stop},
                                                               {"PING", Action::ping},
                                                               {"RESET", Action::reset},
                                                               {"RESOLVE", Action::resolve},
                                                               {"PURGE", Action::purge}};
    for (const auto& [word, action] : actions) {
        if (word == verb) {
            return action;
        }
    }
    return Action::start;
}

void take_channel_stop(Control& control, Parameters& parameters) {
    const auto mode = parameters.take_choice("MODE", {"QUIESCE", "FORCE", "TERMINATE"});
    if (mode == "FORCE" || mode == "TERMINATE") {
        control.mode = mode == "FORCE" ? Control::Mode::force : Control::Mode::terminate;
    }
    control.connection_name = parameters.take_name("CONNAME").value_or("");
    control.queue_manager_name = parameters.take_name("QMNAME").value_or("");
    const auto status = parameters.take_choice("STATUS", {"STOPPED", "INACTIVE"});
    const bool is_partial = !control.connection_name.empty() || !control.queue_manager_name.empty();
    control.leaves_inactive = status.empty() ? is_partial : status == "INACTIVE";
}

void take_channel_parameters(Control& control, Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    switch (control.action) {
        case Action::ping:
            control.data_length = parameters.take_number("DATALEN", 16, 32'768).value_or(16);
            return;
        case Action::reset:
            control.sequence_number = parameters.take_number("SEQNUM", 1, 999'999'999).value_or(1);
            return;
        case Action::resolve:
            if (parameters.peek("ACTION") == nullptr) {
                parameters.reject(phrase.noun.span, "RESOLVE CHANNEL needs ACTION.");
            }
            control.commits = parameters.take_choice("ACTION", {"COMMIT", "BACKOUT"}) == "COMMIT";
            return;
        case Action::stop:
            take_channel_stop(control, parameters);
            break;
        case Action::purge:
            parameters.take_name("CLIENTID");
            break;
        case Action::start:
            break;
    }
    if (const auto type = parameters.take_choice("CHLTYPE", {"AMQP", "MQTT"}); !type.empty()) {
        control.subject.kind = type == "AMQP" ? Kind::amqp_channel : Kind::mqtt_channel;
    }
}

Subject read_subject(Phrase& phrase) {
    const std::string_view noun = phrase.noun.keyword;
    if (noun == "CMDSERV") {
        phrase.parameters.expect_bare(phrase.noun);
        return {Family::queue_manager};
    }
    if (noun == "CONN") {
        return {
            .family = Family::connection,
            .identifier = phrase.parameters.take_name("EXTCONN").value_or("") + phrase.read_name()};
    }
    if (noun == "LISTENER") {
        const bool is_default = phrase.noun.items.empty() && phrase.verb == "START";
        return {
            Family::listener, Kind::listener,
            is_default ? std::string{objects::template_of(Kind::listener)} : phrase.read_name()};
    }
    return noun == "SERVICE" ? Subject{Family::service, Kind::service, phrase.read_name()}
                             : Subject{Family::channel, std::nullopt, phrase.read_name()};
}

Command read_refresh_security(Phrase& phrase) {
    if (!phrase.noun.items.empty() && phrase.read_name() != "*") {
        phrase.parameters.reject(phrase.noun.items.front().span, "Only * may be given here.");
    }
    using Type = RefreshSecurity::Type;
    const auto type = phrase.parameters.take_choice("TYPE", {"AUTHSERV", "CONNAUTH", "SSL"});
    if (type == "CONNAUTH") {
        return RefreshSecurity{Type::login_rules};
    }
    return RefreshSecurity{type == "SSL" ? Type::tls : Type::authorities};
}

std::string_view take_type(Phrase& phrase, const Words& types) {
    if (phrase.parameters.peek("TYPE") == nullptr) {
        phrase.parameters.give_up_without("TYPE", phrase.noun.span);
    }
    return phrase.parameters.take_choice("TYPE", types);
}

Command read_refresh_queue_manager(Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    if (take_type(phrase, {"CONFIGEV", "PROXYSUB"}) == "PROXYSUB") {
        return Maintain{Maintain::Task::refresh_proxy_subscriptions};
    }
    parameters.take_number("INCLINT", 0, 999'999);
    parameters.take_name("NAME");
    parameters.take_choice(
        "OBJECT",
        {"ALL", "AUTHINFO", "AUTHREC", "CHANNEL", "CHLAUTH", "COMMINFO", "LISTENER", "NAMELIST",
         "PROCESS", "QALIAS", "QLOCAL", "QMGR", "QMODEL", "QREMOTE", "QUEUE", "SERVICE", "TOPIC"});
    return Maintain{Maintain::Task::refresh_configuration_events};
}

Command read_reset_queue_manager(Phrase& phrase) {
    const std::string_view type =
        take_type(phrase, {"STATISTICS", "ADVANCELOG", "ARCHLOG", "REDUCELOG", "PUBSUB"});
    if (type.empty() || type == "STATISTICS") {
        return Maintain{Maintain::Task::reset_statistics};
    }
    return phrase.unsupported(" TYPE(" + std::string{type} + ")");
}

}  // namespace

Command parse_control(Phrase& phrase) {
    Control control{.action = action_of(phrase.verb), .subject = read_subject(phrase)};
    if (control.subject.family == Family::channel) {
        take_channel_parameters(control, phrase);
    }
    if (control.subject.family != Family::connection &&
        (control.action == Action::start || control.action == Action::stop)) {
        control.ignores_state = phrase.parameters.take_choice("IGNSTATE", {"YES", "NO"}) == "YES";
    }
    return control;
}

Command parse_maintenance(Phrase& phrase) {
    const std::string command = phrase.verb + ' ' + phrase.noun.keyword;
    if (command == "REFRESH SECURITY") {
        return read_refresh_security(phrase);
    }
    if (!has({"PING QMGR", "REFRESH QMGR", "RESET QMGR", "START CHINIT"}, command)) {
        return phrase.unsupported();
    }
    phrase.parameters.expect_bare(phrase.noun);
    if (phrase.verb == "START") {
        return Maintain{Maintain::Task::start_channel_initiator,
                        phrase.parameters.take_name("INITQ").value_or("")};
    }
    if (phrase.verb == "PING") {
        return Ping{};
    }
    return phrase.verb == "RESET" ? read_reset_queue_manager(phrase)
                                  : read_refresh_queue_manager(phrase);
}

}  // namespace quoin::admin::mqsc
