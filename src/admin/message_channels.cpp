#include "admin/message_channels.hpp"

#include <utility>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/host.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/profile.hpp"
#include "mover/service.hpp"

namespace quoin::admin {
namespace {

using mover::Objection;
using objects::Kind;
using Action = Control::Action;

constexpr std::string_view usual_initiation_queue = "SYSTEM.CHANNEL.INITQ";

Failure failure_from(const Objection& objection, const std::string& name) {
    const mover::Trouble& trouble = objection.trouble;
    switch (objection.cause) {
        case Objection::Cause::inactive:
            return {Cause::channel_inactive, name};
        case Objection::Cause::wrong_type:
            return {Cause::wrong_type, name, trouble.text};
        default:
            return {Cause::message_channel, trouble.text, {}, trouble.number};
    }
}

mover::Obeyed obey(mover::Service& service, const Control& control) {
    const ChannelName channel{control.subject.name};
    switch (control.action) {
        case Action::start:
            return service.start(channel);
        case Action::stop:
            return service.stop(channel, {.is_forced = control.mode != Control::Mode::quiesce,
                                          .leaves_inactive = control.leaves_inactive,
                                          .connection_name = control.connection_name,
                                          .queue_manager = control.queue_manager_name});
        case Action::reset:
            return service.reset(channel, control.sequence_number);
        case Action::resolve:
            return service.resolve(channel, control.commits);
        default:
            return tl::unexpected{
                Objection{Objection::Cause::wrong_type,
                          {.text = "PURGE CHANNEL is for AMQP and MQTT channels."}}};
    }
}

/// IGNSTATE(YES) excuses a channel for being started, or stopped, already.
bool is_excused(const Objection& objection, const Control& control) {
    return control.ignores_state &&
           ((control.action == Action::start && objection.cause == Objection::Cause::in_use) ||
            (control.action == Action::stop && objection.cause == Objection::Cause::inactive));
}

}  // namespace

bool sends_messages(Kind kind) {
    return mover::sends(kind);
}

bool is_message_channel(Kind kind) {
    return mover::sends(kind) || mover::receives(kind);
}

std::optional<objects::Definition> find_message_channel(const engine::QueueManager& queue_manager,
                                                        std::string_view name) {
    const std::optional<ChannelName> channel = ChannelName::if_fits(name);
    auto found = channel ? mover::find_profile(queue_manager, *channel) : std::nullopt;
    return found ? std::optional{std::move(found->definition)} : std::nullopt;
}

void control_message_channel(mover::Service& service, const Control& control,
                             Callback<Attempt<void>> done) {
    auto report = [control, done = std::move(done)](const mover::Obeyed& obeyed) mutable {
        done(obeyed || is_excused(obeyed.error(), control)
                 ? Attempt<void>{}
                 : tl::unexpected{failure_from(obeyed.error(), control.subject.name)});
    };
    if (control.action == Action::ping) {
        service.ping(ChannelName{control.subject.name},
                     static_cast<std::size_t>(control.data_length), std::move(report));
    } else {
        report(obey(service, control));
    }
}

Attempt<void> start_initiator(const Context& context, std::string_view queue) {
    const std::string name{queue.empty() ? usual_initiation_queue : queue};
    if (context.host == nullptr) {
        return failure(Cause::queue_manager, {},
                       "Only a running queue manager starts or stops anything.");
    }
    if (context.host->is_isolated()) {
        context.host->log().information(
            fmt::format("Held back START CHINIT INITQ({}): the queue manager is isolated", name));
        return {};
    }
    const mover::Obeyed started =
        context.host->message_channels()->start_initiator(QueueName{name});
    // Scripts start it out of habit, and IBM MQ accepts that.
    if (started || started.error().cause == Objection::Cause::in_use) {
        return {};
    }
    return tl::unexpected{failure_from(started.error(), name)};
}

Attempt<void> check_channel_inactive(const Context& context, std::string_view name) {
    if (context.host == nullptr ||
        !context.host->message_channels()->is_active(ChannelName{name})) {
        return {};
    }
    return failure(Cause::in_use, std::string{name},
                   fmt::format("It is active. First: STOP CHANNEL('{}')", name));
}

void note_deleted_channel(const Context& context, std::string_view name) {
    if (context.host != nullptr) {
        context.host->message_channels()->forget(ChannelName{name});
    }
}

void show_pending_resets(const Context& context, std::span<objects::Definition> channels) {
    for (objects::Definition& channel : channels) {
        if (!sends_messages(channel.kind())) {
            continue;
        }
        const engine::Ledger& ledger = context.queue_manager.ledger();
        if (const auto reset = ledger.sender(ChannelName{channel.name()}).reset) {
            channel.set(MQIACH_RESET_REQUESTED, *reset);
        }
    }
}

}  // namespace quoin::admin
