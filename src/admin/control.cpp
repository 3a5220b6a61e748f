#include "admin/control.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "admin/host.hpp"
#include "admin/message_channels.hpp"
#include "channel/roster.hpp"
#include "engine/connection.hpp"
#include "engine/events/events.hpp"

namespace quoin::admin {
namespace {

using objects::Definition;
using objects::Family;
using objects::Kind;
using Action = Control::Action;

std::string_view verb_of(Action action) {
    constexpr std::array verbs{"START", "STOP", "PING", "RESET", "RESOLVE", "PURGE"};
    return verbs.at(static_cast<std::size_t>(action));
}

bool is_about_state(Cause cause) {
    return cause == Cause::listener_running || cause == Cause::listener_stopped ||
           cause == Cause::service_running || cause == Cause::service_stopped ||
           cause == Cause::channel_inactive;
}

Runner& runner_of(Host& host, Family family) {
    return family == Family::listener ? host.listeners() : host.services();
}

Attempt<void> hold_back(Host& host, const Control& control, const Definition& object) {
    const bool is_channel = control.subject.family == Family::channel;
    host.log().information(
        fmt::format("Held back {} {}({}): the queue manager is isolated", verb_of(control.action),
                    is_channel ? "CHANNEL" : objects::keyword_of(object.kind()), object.name()));
    return {};
}

/// That a channel is stopped is stored as its status. Says whether that has changed.
Attempt<bool> set_stopped(engine::QueueManager& queue_manager, const std::string& name,
                          bool is_stopped) {
    if ((queue_manager.stored(Family::channel_status, name) != nullptr) == is_stopped) {
        return false;
    }
    const Outcome<void> stored =
        is_stopped ? queue_manager.define(Definition{Kind::channel_status, name}, {})
                   : queue_manager.remove(Family::channel_status, name, engine::Purge::no);
    if (!stored) {
        return failure(Cause::queue_manager, name, stored.error().explanation);
    }
    return true;
}

Attempt<void> stop_clients(const Context& context, const Control& control) {
    const std::string& name = control.subject.name;
    // To stop some of a channel's instances says nothing about the channel as a whole.
    const bool is_partial = !control.connection_name.empty() || !control.queue_manager_name.empty();
    const Attempt<bool> has_changed =
        is_partial ? false : set_stopped(context.queue_manager, name, !control.leaves_inactive);
    if (!has_changed) {
        return failure_of(has_changed);
    }
    channel::Service* service = context.host->channels();
    // No client belongs to a queue manager.
    const bool has_stopped_any =
        service != nullptr && control.queue_manager_name.empty() &&
        service->roster().stop_channel({.channel = name,
                                        .connection_name = control.connection_name,
                                        .is_forced = control.mode != Control::Mode::quiesce}) > 0;
    if (!*has_changed && !has_stopped_any) {
        return failure(Cause::channel_inactive, name);
    }
    context.queue_manager.events().note_stopped_channel(name);
    return {};
}

Attempt<void> control_clients(const Context& context, const Control& control) {
    const std::string& name = control.subject.name;
    switch (control.action) {
        case Action::start:
            return set_stopped(context.queue_manager, name, false).map([](bool /*has_changed*/) {});
        case Action::stop:
            return stop_clients(context, control);
        default:
            return failure(Cause::wrong_type, name,
                           fmt::format("{} CHANNEL does not apply to a SVRCONN channel.",
                                       verb_of(control.action)));
    }
}

Attempt<void> control_object(const Context& context, const Control& control) {
    const Subject& subject = control.subject;
    const auto object = context.queue_manager.describe(subject.family, subject.name);
    if (!object) {
        return failure(Cause::not_found, subject.name);
    }
    Host& host = *context.host;
    if (object->kind() == Kind::server_connection_channel) {
        return control_clients(context, control);
    }
    if (object->kind() == Kind::service && control.action == Action::start &&
        object->text(MQCA_SERVICE_START_COMMAND).empty()) {
        return failure(Cause::no_start_command, subject.name);
    }
    if (host.is_isolated()) {
        return hold_back(host, control, *object);
    }
    if (subject.family != Family::channel) {
        Runner& runner = runner_of(host, subject.family);
        return control.action == Action::start ? runner.start(*object) : runner.stop(*object);
    }
    if (control.action == Action::stop) {
        return failure(Cause::channel_inactive, subject.name);
    }
    return failure(Cause::unsupported,
                   fmt::format("{} CHANNEL for CHLTYPE({})", verb_of(control.action),
                               objects::keyword_of(object->kind())));
}

bool stop_web_connection(Host& host, std::string_view digits) {
    for (const auto& [user, connection] : host.web_connections()) {
        if (to_hex(connection->id().bytes).ends_with(digits) && connection->status()) {
            connection->stop();
            return true;
        }
    }
    return false;
}

Attempt<void> stop_connection(Host& host, const Subject& subject) {
    constexpr std::size_t unique_digits = 16;
    const std::string digits = subject.identifier.value_or("");
    channel::Service* service = host.channels();
    if (service == nullptr || digits.size() < unique_digits ||
        !(service->roster().stop_connection(digits) || stop_web_connection(host, digits))) {
        return failure(Cause::no_connection, digits);
    }
    return {};
}

Attempt<void> control_command_server(CommandServer& server, Action action) {
    if (action == Action::start) {
        return server.start();
    }
    server.stop();
    return {};
}

std::optional<Definition> channel_for_mover(const Context& context, const Subject& subject) {
    return subject.family == Family::channel && context.host != nullptr
               ? find_message_channel(context.queue_manager, subject.name)
               : std::nullopt;
}

Attempt<void> begin(const Context& context, const Control& control) {
    if (context.host == nullptr) {
        return failure(Cause::queue_manager, {},
                       "Only a running queue manager starts or stops anything.");
    }
    if (control.subject.family == Family::queue_manager) {
        return control_command_server(context.host->command_server(), control.action);
    }
    const Attempt<void> done = control.subject.family == Family::connection
                                   ? stop_connection(*context.host, control.subject)
                                   : control_object(context, control);
    const bool ignores_state = control.ignores_state || context.host->is_isolated();
    if (!done && !(ignores_state && is_about_state(done.error().cause))) {
        return failure_of(done);
    }
    return {};
}

}  // namespace

void carry_out(const Context& context, const Control& control, Callback<Attempt<Shown>> done) {
    auto report = [done = std::move(done)](const Attempt<void>& outcome) mutable {
        done(outcome.map([] { return Shown{}; }));
    };
    if (const std::optional<Definition> channel = channel_for_mover(context, control.subject)) {
        if (context.host->is_isolated()) {
            report(hold_back(*context.host, control, *channel));
        } else {
            control_message_channel(*context.host->message_channels(), control, std::move(report));
        }
        return;
    }
    const Attempt<void> begun = begin(context, control);
    if (begun && control.subject.family == Family::service) {
        context.host->services().when_settled(std::move(report));
    } else {
        report(begun);
    }
}

Attempt<void> check_not_running(const Context& context, const Subject& subject) {
    if (subject.family == Family::channel) {
        return check_channel_inactive(context, subject.name);
    }
    if (context.host == nullptr ||
        (subject.family != Family::listener && subject.family != Family::service)) {
        return {};
    }
    for (const Running& running : runner_of(*context.host, subject.family).running()) {
        if (running.definition.name() == subject.name) {
            return failure(
                Cause::in_use, subject.name,
                fmt::format("It is running. First: STOP {}('{}')",
                            objects::keyword_of(running.definition.kind()), subject.name));
        }
    }
    return {};
}

}  // namespace quoin::admin
