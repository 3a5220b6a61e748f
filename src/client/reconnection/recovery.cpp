#include "client/reconnection/recovery.hpp"

#include <algorithm>

#include "client/reconnection/reconnector.hpp"

namespace quoin::client::recovery {
namespace {

using wire::SegmentType;
using Clock = Reconnector::Clock;

constexpr MQLONG takes_nothing =
    MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_UNLOCK;
constexpr MQLONG may_join_unit = MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT;

/// A call that is lost again sooner may be what breaks each connection, so its outage goes on.
constexpr std::chrono::seconds time_to_prove_sound{5};

tl::unexpected<Refusal> interrupted() {
    return refuse(
        Reason::call_interrupted,
        "the connection was lost during the call, which may or may not have taken effect");
}

tl::unexpected<Refusal> lost_work() {
    return refuse(Reason::backed_out,
                  "the unit of work was backed out when the connection was lost: after MQBACK or "
                  "MQCMIT, do all of it again");
}

tl::unexpected<Refusal> incompatible(const std::string& option) {
    return refuse(Reason::reconnect_incompatible,
                  option + " needs state that a reconnection would lose: set the group fields " +
                      "yourself, or connect with MQCNO_RECONNECT_DISABLED");
}

bool is_lost(const Reply& reply) {
    return reply.verdict.reason == Reason::connection_broken;
}

Reply exchange_bare(Channel& channel, SegmentType type) {
    return channel.exchange({type}, wire::Nothing{});
}

/// Makes attempts until one is answered. `is_in_doubt` is read after each that is not.
Reply persevere(Reconnector& reconnector, MQHOBJ handle, const bool& is_in_doubt, Attempt attempt) {
    std::optional<Clock::time_point> failing_since;
    for (bool may_have_run = false;;) {
        if (const Outcome<void> connected = reconnector.await_connection(); !connected) {
            return {failure_of(connected)};
        }
        if (may_have_run && is_in_doubt) {
            return {interrupted()};
        }
        const Clock::time_point sent = Clock::now();
        Reply reply = attempt(reconnector.objects().server_handle(handle));
        if (!is_lost(reply)) {
            return reply;
        }
        if (!failing_since || Clock::now() - sent > time_to_prove_sound) {
            failing_since = Clock::now();
        }
        may_have_run = reconnector.note_loss(std::move(reply.verdict.explanation), *failing_since);
    }
}

/// For a call that a loss does as well, so a program that is ending need not wait for its server.
Reply unless_lost(Reconnector& reconnector, MQHOBJ handle, Attempt attempt) {
    if (const Outcome<void> usable = reconnector.check_usable(); !usable) {
        return {failure_of(usable)};
    }
    if (!reconnector.check_connected()) {
        return {};
    }
    Reply reply = attempt(reconnector.objects().server_handle(handle));
    if (!is_lost(reply)) {
        return reply;
    }
    reconnector.note_loss(std::move(reply.verdict.explanation));
    return {};
}

/// Whether the subscription would go with its connection, but leave retained publications behind.
bool leaves_publications(const wire::SubscribeCall& call) {
    constexpr MQLONG harmless =
        MQSO_MANAGED | MQSO_DURABLE | MQSO_NEW_PUBLICATIONS_ONLY | MQSO_PUBLICATIONS_ON_REQUEST;
    return (call.descriptor.options & (MQSO_CREATE | harmless)) == MQSO_CREATE;
}

/// For a call that makes something. If a repeat finds the name `taken`, the first may have made it.
Reply create(Reconnector& reconnector, MQHOBJ handle, Reason taken, bool is_in_doubt,
             Attempt attempt) {
    int attempts = 0;
    Reply reply = persevere(reconnector, handle, is_in_doubt, [&](MQHOBJ server) {
        ++attempts;
        return attempt(server);
    });
    return attempts > 1 && reply.verdict.reason == taken ? Reply{interrupted()} : reply;
}

/// What is left of a wait that began at `start`.
std::int32_t remaining(std::int32_t interval, Clock::time_point start) {
    const auto passed = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - start).count();
    return interval <= 0 ? interval
                         : static_cast<std::int32_t>(std::max<std::int64_t>(interval - passed, 0));
}

Verdict commit_own_unit(Channel& channel, bool is_persistent) {
    Reply reply = exchange_bare(channel, SegmentType::commit);
    if (!is_lost(reply)) {
        return std::move(reply.verdict);
    }
    const bool may_have_run = channel.reconnector()->note_loss(reply.verdict.explanation);
    // The queue manager is restarting, and only a persistent message is sure to come again.
    if (!may_have_run && is_persistent) {
        return std::move(reply.verdict);
    }
    Verdict verdict = refuse(Reason::call_interrupted,
                             "the connection was lost after this message had arrived, so it may "
                             "still be on its queue, and come again");
    verdict.completion = MQCC_WARNING;
    return verdict;
}

}  // namespace

Reply repeatable(Channel& channel, MQHOBJ handle, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    return reconnector != nullptr ? persevere(*reconnector, handle, false, attempt)
                                  : attempt(handle);
}

Reply unrepeatable(Channel& channel, MQHOBJ handle, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    return reconnector != nullptr ? persevere(*reconnector, handle, true, attempt)
                                  : attempt(handle);
}

Reply open(Channel& channel, wire::OpenCall& call, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return attempt(MQHO_NONE);
    }
    const wire::OpenCall request = call;
    Reply reply =
        create(*reconnector, MQHO_NONE, Reason::object_already_exists, false, [&](MQHOBJ none) {
            call = request;
            return attempt(none);
        });
    if (!reply.verdict.failed()) {
        reply.handle = reconnector->objects().note_open(request, call, reply.handle);
    }
    return reply;
}

Reply close(Channel& channel, MQHOBJ handle, MQLONG options, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return attempt(handle);
    }
    OpenObjects& objects = reconnector->objects();
    const bool is_open = objects.is_open(handle);
    const auto unless_gone = [&](MQHOBJ server) {
        objects.note_doubtful_close(handle);
        return is_open && server == MQHO_UNUSABLE_HOBJ ? Reply{} : attempt(server);
    };
    Reply reply = is_open && options == MQCO_NONE
                      ? unless_lost(*reconnector, handle, unless_gone)
                      : persevere(*reconnector, handle, false, unless_gone);
    objects.note_doubtful_close(MQHO_NONE);
    if (!reply.verdict.failed()) {
        objects.note_close(handle, options);
    }
    return reply;
}

Reply subscribe(Channel& channel, wire::SubscribeCall& call, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return attempt(call.handles.destination);
    }
    const wire::SubscribeCall request = call;
    Reply reply = create(*reconnector, request.handles.destination, Reason::sub_already_exists,
                         leaves_publications(request), [&](MQHOBJ destination) {
                             call = request;
                             call.handles.destination = destination;
                             return attempt(destination);
                         });
    if (!reply.verdict.failed()) {
        call.handles = reconnector->objects().note_subscription(request, call);
    }
    return reply;
}

Reply put(Channel& channel, MQHOBJ handle, wire::PutCall& call, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return attempt(handle);
    }
    if ((call.options.options & MQPMO_LOGICAL_ORDER) != 0) {
        return {incompatible("MQPMO_LOGICAL_ORDER")};
    }
    Stakes& stakes = reconnector->stakes();
    const wire::PutCall request = call;
    const bool joins_unit = (request.options.options & MQPMO_SYNCPOINT) != 0;
    Reply reply = persevere(*reconnector, handle, !joins_unit, [&](MQHOBJ server) {
        call = request;
        call.options.context = reconnector->objects().server_handle(request.options.context);
        return joins_unit && stakes.work == Work::lost ? Reply{lost_work()} : attempt(server);
    });
    if (!reply.verdict.failed()) {
        stakes.unreported_puts += (call.options.options & MQPMO_ASYNC_RESPONSE) != 0 ? 1 : 0;
        if (joins_unit) {
            stakes.note_work();
        }
    }
    return reply;
}

Reply get(Channel& channel, MQHOBJ handle, wire::GetCall& call, Attempt attempt) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return attempt(handle);
    }
    const wire::GetCall request = call;
    const MQLONG asked = request.options.options;
    if (const Outcome<void> checked = check_get_options(channel, asked); !checked) {
        return {failure_of(checked)};
    }
    const Clock::time_point start = Clock::now();
    bool is_in_doubt = false;
    return persevere(*reconnector, handle, is_in_doubt, [&](MQHOBJ server) {
        if ((asked & may_join_unit) != 0 && reconnector->stakes().work == Work::lost) {
            return Reply{lost_work()};
        }
        call = request;
        const MQLONG sent = guarded(channel, asked);
        call.options.options = sent;
        call.options.wait_interval = remaining(request.options.wait_interval, start);
        is_in_doubt = may_lose_message(sent);
        Reply reply = attempt(server);
        if (!reply.verdict.failed()) {
            Verdict last =
                conclude_get(channel, asked, sent, reply.verdict.reason, call.descriptor.fields);
            if (last.reason != Reason::none) {
                reply.verdict = std::move(last);
            }
        }
        return reply;
    });
}

Verdict commit(Channel& channel) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return exchange_bare(channel, SegmentType::commit).verdict;
    }
    Work& work = reconnector->stakes().work;
    bool is_in_doubt = false;
    Reply reply = persevere(*reconnector, MQHO_NONE, is_in_doubt, [&](MQHOBJ) {
        is_in_doubt = work == Work::pending;
        if (work != Work::lost) {
            return exchange_bare(channel, SegmentType::commit);
        }
        // Consumers may have been given messages since, which share the fate of the rest.
        const Reply undone = exchange_bare(channel, SegmentType::back_out);
        return undone.verdict.failed() ? undone : Reply{lost_work()};
    });
    const Reason reason = reply.verdict.reason;
    if (!reply.verdict.failed() || reason == Reason::backed_out ||
        reason == Reason::call_interrupted) {
        work = Work::none;
    }
    return std::move(reply.verdict);
}

Verdict back_out(Channel& channel) {
    Reconnector* reconnector = channel.reconnector();
    const auto attempt = [&](MQHOBJ) { return exchange_bare(channel, SegmentType::back_out); };
    if (reconnector == nullptr) {
        return attempt(MQHO_NONE).verdict;
    }
    Reply reply = unless_lost(*reconnector, MQHO_NONE, attempt);
    if (!reply.verdict.failed()) {
        reconnector->stakes().work = Work::none;
    }
    return std::move(reply.verdict);
}

Verdict disconnect(Channel& channel) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr) {
        return exchange_bare(channel, SegmentType::disconnect).verdict;
    }
    if (reconnector->has_failed()) {
        return tl::unexpected{reconnector->failure()};
    }
    const bool is_connected = reconnector->check_connected();
    const Work work = reconnector->stakes().work;
    if (work == Work::lost) {
        // To end without a word backs out whatever has joined it since.
        return lost_work();
    }
    Reply reply = is_connected ? exchange_bare(channel, SegmentType::disconnect) : Reply{};
    if (is_lost(reply)) {
        return work == Work::pending ? interrupted() : Verdict{};
    }
    return std::move(reply.verdict);
}

MQHOBJ server_handle(Channel& channel, MQHOBJ own) {
    Reconnector* reconnector = channel.reconnector();
    return reconnector != nullptr ? reconnector->objects().server_handle(own) : own;
}

MQHOBJ own_handle(Channel& channel, MQHOBJ server) {
    Reconnector* reconnector = channel.reconnector();
    return reconnector != nullptr ? reconnector->objects().own_handle(server) : server;
}

Outcome<void> check_get_options(Channel& channel, MQLONG options) {
    if (channel.reconnector() != nullptr && (options & MQGMO_LOGICAL_ORDER) != 0) {
        return incompatible("MQGMO_LOGICAL_ORDER");
    }
    return {};
}

MQLONG guarded(Channel& channel, MQLONG options) {
    constexpr MQLONG outside_unit = MQGMO_NO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT;
    Reconnector* reconnector = channel.reconnector();
    // Both at once are left for the server to refuse.
    const bool is_guarded = reconnector != nullptr && reconnector->stakes().work == Work::none &&
                            may_lose_message(options) && (options & outside_unit) != outside_unit;
    return is_guarded ? (options & ~outside_unit) | MQGMO_SYNCPOINT : options;
}

bool may_lose_message(MQLONG sent) {
    return (sent & (takes_nothing | MQGMO_SYNCPOINT)) == 0;
}

Verdict conclude_get(Channel& channel, MQLONG asked, MQLONG sent, Reason reason,
                     const message::Descriptor& got) {
    Reconnector* reconnector = channel.reconnector();
    if (reconnector == nullptr || reason == Reason::truncated_msg_failed) {
        return {};
    }
    const bool is_persistent = got.persistence == message::Persistence::persistent;
    if ((asked & (is_persistent ? may_join_unit : MQGMO_SYNCPOINT)) != 0) {
        reconnector->stakes().note_work();
        return {};
    }
    return sent != asked ? commit_own_unit(channel, is_persistent) : Verdict{};
}

}  // namespace quoin::client::recovery
