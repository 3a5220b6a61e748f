#include "client/conversation.hpp"

#include <unistd.h>

#include "client/configuration/channel_order.hpp"
#include "client/encryption.hpp"
#include "client/properties/character_sets.hpp"
#include "installation/local_socket.hpp"
#include "installation/locations.hpp"
#include "wire/calls.hpp"
#include "wire/compression/agreement.hpp"

namespace quoin::client {
namespace {

constexpr std::chrono::seconds local_patience{30};
/// The top of FAILDLAY's range.
constexpr std::chrono::seconds longest_login_delay{60};

/// One try, on a socket that has just been connected.
struct Attempt {
    const Route& route;
    const Caller& caller;
    /// Null if it is local.
    const ClientChannel* definition = nullptr;
    const Address* address = nullptr;
    const Resumption* resumption = nullptr;

    [[nodiscard]] Reconnect reconnect() const {
        if (resumption != nullptr) {
            return resumption->reconnect;
        }
        return definition != nullptr ? route.reconnection.on_channel(definition->default_reconnect)
                                     : Reconnect::no;
    }
};

std::chrono::seconds patience_of(const Attempt& attempt) {
    return attempt.definition != nullptr ? attempt.definition->connect_timeout : local_patience;
}

wire::InitialData offer_for(const Attempt& attempt) {
    namespace capability = wire::capability;
    wire::InitialData offer{
        .capabilities = capability::conversion | capability::splitting | capability::mqi_calls |
                        capability::distribution_lists,
        .ccsid = application_ccsid(),
        .queue_manager = attempt.route.queue_manager,
        .process = static_cast<std::uint32_t>(getpid()),
    };
    if (attempt.definition != nullptr) {
        offer.channel = attempt.definition->name;
        offer.message_limit = attempt.definition->message_limit;
        offer.heartbeat_seconds = attempt.definition->heartbeat_seconds;
        wire::set_compression(offer, attempt.definition->compression);
    }
    return offer;
}

Outcome<void> offer_credentials(Channel& channel, const Attempt& attempt) {
    if (!attempt.caller.credentials) {
        return {};
    }
    channel.socket().set_patience(patience_of(attempt) + longest_login_delay);
    channel.start_flows();
    channel.add_flow(wire::SegmentType::credentials, *attempt.caller.credentials);
    return channel.send_and_await_acceptance();
}

Outcome<ConnectionId> call_connect(Channel& channel, const Attempt& attempt) {
    wire::ConnectCall call{.queue_manager = attempt.route.queue_manager,
                           .application = attempt.caller.application,
                           .extras = wire::ConnectExtras{}};
    if (const Reconnect reconnect = attempt.reconnect(); reconnect != Reconnect::no) {
        call.options = reconnect == Reconnect::to_any ? MQCNO_RECONNECT : MQCNO_RECONNECT_Q_MGR;
    }
    if (const Resumption* lost = attempt.resumption) {
        const ShortText<48>& found = channel.terms().queue_manager_id;
        if (lost->reconnect == Reconnect::to_same && found != lost->queue_manager_id) {
            channel.close();
            return refuse(Reason::reconnect_qmid_mismatch,
                          "it is queue manager " + std::string{found.view()} + ", and only " +
                              std::string{lost->queue_manager_id.view()} + " will do");
        }
        call.extras->previous = decltype(call.extras->previous)::from(lost->connection.bytes);
    }
    Verdict verdict = channel.exchange({wire::SegmentType::connect}, call, call).verdict;
    if (verdict.failed()) {
        channel.close();
        return refuse(verdict.reason, std::move(verdict.explanation));
    }
    return call.extras.value_or(wire::ConnectExtras{}).connection;
}

Outcome<void> start_any_tls(Channel& channel, const Attempt& attempt) {
    if (attempt.definition == nullptr) {
        return {};
    }
    return Encryption::start(channel.socket(), attempt.definition->tls,
                             {.channel = attempt.definition->name.view(),
                              .host = attempt.address->host,
                              .user = attempt.caller.user.long_name.view()});
}

/// Everything from a connected descriptor, which it takes over, to the answer to MQCONN.
Outcome<Conversation> introduce(Channel& channel, int descriptor, const Attempt& attempt) {
    channel.attach(descriptor);
    channel.socket().set_patience(patience_of(attempt));
    return start_any_tls(channel, attempt)
        .and_then([&] { return channel.start(offer_for(attempt), attempt.caller.user); })
        .and_then([&] {
            const bool may_share = attempt.route.is_local() && !attempt.caller.is_isolated;
            return may_share ? channel.share_memory() : Outcome<void>{};
        })
        .and_then([&] { return offer_credentials(channel, attempt); })
        .and_then([&] { return call_connect(channel, attempt); })
        .map([&](const ConnectionId& id) {
            channel.socket().set_patience(
                wire::patience_for(std::chrono::seconds{channel.terms().heartbeat_seconds}));
            channel.asynchronous_puts().note_connection(id);
            if (!attempt.route.is_local() && attempt.reconnect() == Reconnect::no &&
                wire::has_shortcuts(channel.terms().product)) {
                channel.read_ahead().allow();
            }
            return Conversation{id, attempt.definition, attempt.reconnect()};
        });
}

tl::unexpected<Refusal> unreachable(const Route& route, std::error_code error) {
    const std::string name{route.queue_manager.view()};
    const std::string detail =
        " (" + installation::socket_path(route.folder).string() + ": " + error.message() + ")";
    if (error == std::errc::permission_denied) {
        return refuse(Reason::not_authorized,
                      "this user may not enter the folder of queue manager " + name + detail);
    }
    if (std::error_code ignored; !std::filesystem::exists(route.folder, ignored)) {
        return refuse(Reason::q_mgr_name_error,
                      "there is no queue manager " + name + " in " +
                          route.folder.parent_path().string() +
                          ": check QUOIN_DATA, or create it with `crtmqm " + name + "`");
    }
    if (error == std::errc::no_such_file_or_directory || error == std::errc::connection_refused) {
        return refuse(Reason::q_mgr_not_available, "queue manager " + name + " is not running" +
                                                       detail + ": start it with `strmqm " + name +
                                                       "`");
    }
    return refuse(Reason::resource_problem, "cannot connect to queue manager " + name + detail);
}

Outcome<Conversation> dial_locally(Channel& channel, const Attempt& attempt) {
    const auto descriptor = installation::connect_locally(attempt.route.folder);
    if (!descriptor) {
        return unreachable(attempt.route, descriptor.error());
    }
    return introduce(channel, *descriptor, attempt).map_error([](Refusal refusal) {
        // It was starting or stopping.
        if (refusal.reason == Reason::connection_broken) {
            refusal.reason = Reason::q_mgr_not_available;
        }
        return refusal;
    });
}

Outcome<Conversation> start_locally(Channel& channel, const Route& route, const Caller& caller) {
    Outcome<Conversation> started = dial_locally(channel, {route, caller});
    if (started || caller.is_isolated || started.error().reason != Reason::resource_problem) {
        return started;
    }
    // Shared memory needs one descriptor more, and a sandbox may strip that from the answer.
    channel.socket().close();
    Caller isolated = caller;
    isolated.is_isolated = true;
    return dial_locally(channel, {route, isolated});
}

Outcome<Conversation> start_as_client(Channel& channel, const Attempt& attempt) {
    const Result<int> descriptor = connect_tcp(attempt.address->host, attempt.address->port,
                                               attempt.definition->connect_timeout);
    if (!descriptor) {
        return refuse(Reason::host_not_available, descriptor.error().message);
    }
    return introduce(channel, *descriptor, attempt);
}

/// A password that was refused says more than a standby that is down, and to offer it again could
/// lock the account. To have found another queue manager matters only if nothing else was found.
Reason more_telling(Reason earlier, Reason later) {
    const bool is_aside = later == Reason::reconnect_qmid_mismatch && earlier != Reason::none;
    return earlier == Reason::not_authorized || is_aside ? earlier : later;
}

}  // namespace

bool rules_out_reconnecting(Reason reason) {
    return reason == Reason::not_authorized || reason == Reason::reconnect_qmid_mismatch;
}

Outcome<Conversation> start_conversation(Channel& channel, const Route& route, const Caller& caller,
                                         const Resumption* resumption) {
    if (route.is_local()) {
        return start_locally(channel, route, caller);
    }
    Refusal refusal{};
    for (const ClientChannel* definition : order_of_trying(route.channels)) {
        for (const Address& address : definition->addresses) {
            auto started =
                start_as_client(channel, {route, caller, definition, &address, resumption});
            if (started) {
                return started;
            }
            refusal.reason = more_telling(refusal.reason, started.error().reason);
            refusal.explanation += (refusal.explanation.empty() ? "" : "; ") + address.host + "(" +
                                   address.port + "): " + started.error().explanation;
        }
        note_failure(*definition);
    }
    return tl::unexpected{std::move(refusal)};
}

}  // namespace quoin::client
