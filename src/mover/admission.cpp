#include "mover/admission.hpp"

#include <array>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "channel/tls_rules.hpp"
#include "engine/channel_rule_store.hpp"
#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "mover/switchboard.hpp"
#include "mover/terms.hpp"
#include "security/accounts.hpp"

namespace quoin::mover {
namespace {

using wire::StatusCode;

bool is_request(const wire::InitialData& offer) {
    return (offer.capabilities & wire::capability::requests_messages) != 0;
}

/// What a caller needs at this end.
struct Counterpart {
    bool (*is)(objects::Kind kind);
    std::string_view types;
    /// For a channel that is missing.
    std::string advice;
};

Counterpart counterpart_of(const wire::InitialData& offer) {
    using objects::Kind;
    const auto to_make = [&](std::string_view type) {
        return fmt::format("to make it there: DEFINE CHANNEL('{}') CHLTYPE({})",
                           offer.channel.view(), type);
    };
    if (is_request(offer)) {
        return {[](Kind kind) { return sends(kind) && !is_clustered(kind); }, "a SVR or a SDR",
                to_make("SVR) XMITQ(name")};
    }
    if (are_of_cluster(offer)) {
        return {[](Kind kind) { return kind == Kind::cluster_receiver_channel; }, "a CLUSRCVR",
                "a CLUSSDR must have the name of its partner's CLUSRCVR, and the same CONNAME; to "
                "see those there: DISPLAY CHANNEL(*) TYPE(CLUSRCVR) CONNAME"};
    }
    return {[](Kind kind) { return receives(kind) && !is_clustered(kind); }, "a RCVR or a RQSTR",
            to_make("RCVR")};
}

/// Logs what the records have said, and ends the run if they refuse it.
bool heed(Run& run, const security::Verdict& verdict) {
    engine::Events& events = run.surroundings().queue_manager.events();
    const std::string address = host_of(run.peer());
    const engine::Caller caller{.channel = run.settings().channel.view(), .address = address};
    for (const std::string& warning : verdict.warnings) {
        run.warn(warning);
        events.note_blocked_channel(caller, MQRQ_CHANNEL_BLOCKED_NOACCESS, true);
    }
    if (!verdict.admission) {
        events.note_blocked_channel(caller, MQRQ_CHANNEL_BLOCKED_NOACCESS, false);
        const security::Denial& denial = verdict.admission.error();
        // The partner learns nothing of the rules.
        run.end({amq::blocked, "the channel was blocked: " + denial.cause,
                 StatusCode::security_failure},
                denial.refusal.explanation);
    }
    return verdict.admission.has_value();
}

}  // namespace

Checked<objects::Definition> find_called_channel(const Run& run, const wire::InitialData& offer) {
    const engine::QueueManager& queue_manager = run.surroundings().queue_manager;
    const objects::Definition* channel =
        queue_manager.stored(objects::Family::channel, offer.channel.view());
    const Counterpart needed = counterpart_of(offer);
    if (channel == nullptr) {
        return trouble(
            amq::unknown_channel,
            fmt::format("{} asks for channel {}, which {} lacks; {}", offer.queue_manager.view(),
                        offer.channel.view(), queue_manager.name().view(), needed.advice),
            StatusCode::unknown_channel);
    }
    if (!needed.is(channel->kind())) {
        return trouble(
            amq::wrong_type,
            fmt::format("the channel is a {} at {}, and {} needs {}",
                        objects::keyword_of(channel->kind()), queue_manager.name().view(),
                        offer.queue_manager.view(), needed.types),
            StatusCode::wrong_channel_type);
    }
    return *channel;
}

Checked<void> check_call(const Run& run, const objects::Definition& channel,
                         const wire::InitialData& offer) {
    const Switchboard& switchboard = run.switchboard();
    const engine::QueueManager& queue_manager = run.surroundings().queue_manager;
    if (switchboard.is_quiescing()) {
        return trouble(amq::partner_ending, "the queue manager is ending",
                       StatusCode::queue_manager_ending);
    }
    if (switchboard.is_stopped(offer.channel)) {
        return trouble(amq::disabled,
                       fmt::format("the channel is stopped at {}; to start it there: START "
                                   "CHANNEL('{}')",
                                   queue_manager.name().view(), channel.name()));
    }
    return channel::check_tls(run.peer(), channel, queue_manager.definition())
        .map_error([](const channel::Ending& ending) {
            return own_refusal(ending.code, ending.explanation);
        })
        .and_then([&] { return check_usable(channel); });
}

std::shared_ptr<void> admit(Run& run, const QueueManagerName& partner,
                            Callback<security::Identity> done) {
    const channel::Peer& peer = run.peer();
    security::Candidate candidate{
        .partner = security::Partner{.channel = std::string{run.settings().channel.view()},
                                     .address = host_of(peer),
                                     .certificate = peer.tls ? peer.tls->peer : std::nullopt,
                                     .queue_manager = std::string{partner.view()}},
        .user = run.settings().user,
        // A queue manager gives no password, and only the verdict's user is taken from here.
        .password = security::Candidate::Password::assumed,
        .is_owner = true};
    // One for each step, since the second may begin before the first has returned.
    const auto requests = std::make_shared<std::array<std::shared_ptr<void>, 2>>();
    requests->front() =
        engine::screen(run.surroundings().queue_manager, std::move(candidate),
                       [&run, &second = requests->back(),
                        done = std::move(done)](const security::Verdict& verdict) mutable {
                           if (!run.is_finished() && heed(run, verdict)) {
                               second = find_identity(run, verdict.user, std::move(done));
                           }
                       });
    return requests;
}

std::shared_ptr<void> find_identity(const Run& run, const std::string& user,
                                    Callback<security::Identity> done) {
    if (user.empty()) {
        done({.user = std::string{security::administrator_name}, .is_administrator = true});
        return {};
    }
    return run.surroundings().queue_manager.identify(
        user, [&run, done = std::move(done)](security::Identity identity) mutable {
            if (!run.is_finished()) {
                done(std::move(identity));
            }
        });
}

}  // namespace quoin::mover
