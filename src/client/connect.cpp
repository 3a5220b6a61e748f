#include "client/connect.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>

#include "client/dispatcher.hpp"
#include "client/handles.hpp"
#include "client/properties/character_sets.hpp"
#include "installation/local_socket.hpp"
#include "installation/locations.hpp"
#include "wire/calls.hpp"

namespace quoin::client {
namespace {

constexpr MQLONG sharing_options =
    MQCNO_HANDLE_SHARE_NONE | MQCNO_HANDLE_SHARE_BLOCK | MQCNO_HANDLE_SHARE_NO_BLOCK;

constexpr MQLONG reconnect_options =
    MQCNO_RECONNECT | MQCNO_RECONNECT_DISABLED | MQCNO_RECONNECT_Q_MGR;

constexpr MQLONG known_options =
    sharing_options | reconnect_options | MQCNO_FASTPATH_BINDING | MQCNO_SHARED_BINDING |
    MQCNO_ISOLATED_BINDING | MQCNO_LOCAL_BINDING | MQCNO_CLIENT_BINDING |
    MQCNO_ACCOUNTING_MQI_ENABLED | MQCNO_ACCOUNTING_MQI_DISABLED | MQCNO_ACCOUNTING_Q_ENABLED |
    MQCNO_ACCOUNTING_Q_DISABLED | MQCNO_NO_CONV_SHARING | MQCNO_ALL_CONVS_SHARE |
    MQCNO_CD_FOR_OUTPUT_ONLY | MQCNO_USE_CD_SELECTION | MQCNO_GENERATE_CONN_TAG |
    MQCNO_ACTIVITY_TRACE_ENABLED | MQCNO_ACTIVITY_TRACE_DISABLED;

/// A connect that has passed its checks.
struct Request {
    QueueManagerName queue_manager;
    ApplicationName application;
    Sharing sharing = Sharing::none;
};

/// A handle, new or with warning 2002, and its connection's identifier.
struct Connected {
    MQHCONN handle = MQHC_UNUSABLE_HCONN;
    ConnectionId id;
    bool already = false;
};

Outcome<Sharing> sharing_of(MQLONG options) {
    const auto count = [&](MQLONG set) {
        return std::popcount(static_cast<unsigned>(options & set));
    };
    if (count(~known_options) > 0 || count(sharing_options) > 1 || count(reconnect_options) > 1) {
        return refuse(Reason::options_error, "the MQCNO has unknown or contradictory options");
    }
    if (count(MQCNO_HANDLE_SHARE_BLOCK) > 0) {
        return Sharing::block;
    }
    return count(MQCNO_HANDLE_SHARE_NO_BLOCK) > 0 ? Sharing::no_block : Sharing::none;
}

/// The server checks no password yet, so none is sent: it would travel in clear for nothing.
Outcome<void> check_credentials(const Versioned<MQCNO>& options) {
    void* place = options.follow(options.SecurityParmsPtr, options.SecurityParmsOffset);
    if (place == nullptr) {
        return {};
    }
    return Versioned<MQCSP>::read(place).and_then([](const MQCSP& given) -> Outcome<void> {
        if (given.CSPUserIdLength < 0 || given.CSPPasswordLength < 0) {
            return refuse(Reason::csp_error, "a length in the MQCSP is negative");
        }
        return {};
    });
}

ApplicationName application_name(const MQCNO& options) {
    for (const std::string_view name : {text_in(options.ApplName), setting("MQAPPLNAME")}) {
        if (!name.empty()) {
            return ApplicationName{name};
        }
    }
    return ApplicationName{program_invocation_short_name};
}

wire::UserData current_user() {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    getpwuid_r(geteuid(), &entry, texts.data(), texts.size(), &found);
    const std::string name = found != nullptr ? found->pw_name : std::to_string(geteuid());
    return {.short_name = UserName{name}, .long_name = ShortText<64>{name}};
}

wire::InitialData offer_for(const Route& route) {
    namespace capability = wire::capability;
    wire::InitialData offer{
        .capabilities = capability::conversion | capability::splitting | capability::mqi_calls |
                        capability::distribution_lists,
        .ccsid = application_ccsid(),
        .queue_manager = route.queue_manager,
        .process = static_cast<std::uint32_t>(getpid()),
    };
    if (route.client) {
        offer.channel = route.client->name;
        offer.message_limit = route.client->message_limit;
        offer.heartbeat_seconds = route.client->heartbeat_seconds;
    }
    return offer;
}

Outcome<Connected> establish(int descriptor, const Route& route, const Request& request) {
    auto connection = std::make_shared<Connection>(descriptor, route, request.sharing);
    Channel& channel = connection->channel;
    if (const auto started = channel.start(offer_for(route), current_user()); !started) {
        return failure_of(started);
    }
    wire::ConnectCall call{.queue_manager = route.queue_manager,
                           .application = request.application,
                           .extras = wire::ConnectExtras{}};
    Verdict verdict = channel.exchange({wire::SegmentType::connect}, call, call).verdict;
    if (verdict.failed()) {
        channel.close();
        return refuse(verdict.reason, std::move(verdict.explanation));
    }
    channel.socket().set_patience(
        wire::patience_for(std::chrono::seconds{channel.terms().heartbeat_seconds}));
    const ConnectionId id = call.extras.value_or(wire::ConnectExtras{}).connection;
    connection->id = id;
    channel.asynchronous_puts().note_connection(id);
    return Connected{.handle = add_handle(std::move(connection)), .id = id};
}

/// A thread that connects again as it did before gets the handle that it has.
std::optional<Connected> existing_connection(const Route& route, const Request& request) {
    if (request.sharing == Sharing::none) {
        for (const auto& [handle, connection] : own_handles()) {
            if (connection->route == route) {
                return Connected{.handle = handle, .id = connection->id, .already = true};
            }
        }
    }
    return std::nullopt;
}

Outcome<Route> local_route(QueueManagerName name) {
    const auto root = installation::data_root();
    if (!root) {
        return refuse(Reason::q_mgr_not_available, root.error().message);
    }
    if (name.empty()) {
        name = installation::default_queue_manager(*root).value_or(name);
    }
    if (name.empty()) {
        return refuse(Reason::q_mgr_name_error,
                      "no queue manager was named, and " + root->string() + " has no default one");
    }
    if (!is_valid_name(name.view())) {
        return refuse(Reason::q_mgr_name_error,
                      "a queue manager's name has only letters, digits and . / _ %");
    }
    return Route{.queue_manager = name, .folder = installation::folder_of(*root, name)};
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

Outcome<Connected> connect_locally(const Request& request) {
    const Outcome<Route> route = local_route(request.queue_manager);
    if (!route) {
        return failure_of(route);
    }
    if (const auto existing = existing_connection(*route, request)) {
        return *existing;
    }
    const auto descriptor = installation::connect_locally(route->folder);
    if (!descriptor) {
        return unreachable(*route, descriptor.error());
    }
    return establish(*descriptor, *route, request).map_error([](Refusal refusal) {
        // It was starting or stopping.
        if (refusal.reason == Reason::connection_broken) {
            refusal.reason = Reason::q_mgr_not_available;
        }
        return refusal;
    });
}

Outcome<Connected> connect_as_client(const Request& request, const ClientChannel& channel) {
    const Route route{.queue_manager = request.queue_manager, .client = channel};
    if (const auto existing = existing_connection(route, request)) {
        return *existing;
    }
    Refusal refusal{};
    for (const auto& [host, port] : channel.addresses) {
        const Result<int> descriptor = connect_tcp(host, port);
        Outcome<Connected> connected =
            descriptor ? establish(*descriptor, route, request)
                       : refuse(Reason::host_not_available, descriptor.error().message);
        if (connected) {
            return connected;
        }
        refusal.reason = connected.error().reason;
        refusal.explanation += (refusal.explanation.empty() ? "" : "; ") + host + "(" + port +
                               "): " + connected.error().explanation;
    }
    return tl::unexpected{std::move(refusal)};
}

Outcome<Connected> connect_to(const Destination& destination, const Request& request) {
    std::string local_failure;
    if (destination.local) {
        Outcome<Connected> connected = connect_locally(request);
        if (connected || !destination.client) {
            return connected;
        }
        local_failure = "; before that, " + connected.error().explanation;
    }
    return destination.client
        ->and_then(
            [&](const ClientChannel& channel) { return connect_as_client(request, channel); })
        .map_error([&](Refusal refusal) {
            refusal.explanation += local_failure;
            return refusal;
        });
}

Outcome<Connected> connect_with(const MQCHAR* name, const Versioned<MQCNO>& options) {
    if (name == nullptr) {
        return refuse(Reason::q_mgr_name_error, "the queue manager's name is a null pointer");
    }
    const Outcome<Sharing> sharing = sharing_of(options.Options);
    const auto destination =
        sharing.and_then([&](Sharing) { return check_credentials(options); }).and_then([&] {
            return choose_destination(options);
        });
    if (!destination) {
        return failure_of(destination);
    }
    // A name that ends in a NUL may be in less than 48 bytes of memory.
    const QueueManagerName queue_manager{{name, strnlen(name, MQ_Q_MGR_NAME_LENGTH)}};
    return connect_to(*destination, {queue_manager, application_name(options), *sharing});
}

}  // namespace

Verdict connect(const MQCHAR* queue_manager, void* options, MQHCONN* handle) {
    if (handle == nullptr) {
        return refuse(Reason::hconn_error, "the place for the handle is a null pointer");
    }
    *handle = MQHC_UNUSABLE_HCONN;
    auto given = Versioned<MQCNO>::read(options);
    const auto connected =
        given.and_then([&](const auto& copy) { return connect_with(queue_manager, copy); });
    if (!connected) {
        return failure_of(connected);
    }
    *handle = connected->handle;
    if (given->Version >= MQCNO_VERSION_5) {
        std::memcpy(given->ConnectionId, connected->id.bytes.data(), sizeof given->ConnectionId);
        given->write_back();
    }
    Verdict verdict;
    if (connected->already) {
        verdict.completion = MQCC_WARNING;
        verdict.reason = Reason::already_connected;
    }
    return verdict;
}

Verdict disconnect(MQHCONN* handle) {
    if (handle == nullptr) {
        return refuse(Reason::hconn_error, "the handle is a null pointer");
    }
    // It is found first, because once stopped an unshared connection is closed to other threads.
    Outcome<Lease> lease = find_connection(*handle).and_then([&](const auto& connection) {
        Dispatcher::stop_if_running(*handle);
        return Lease::take(*handle, connection);
    });
    if (!lease) {
        return failure_of(lease);
    }
    if (const auto& dispatcher = lease->connection()->dispatcher) {
        // Their last calls can still add to the unit of work.
        dispatcher->registry().deregister_all();
        dispatcher->settle(*lease);
    }
    Reply reply = lease->channel().exchange({wire::SegmentType::disconnect}, wire::Nothing{});
    lease->channel().close();
    lease->retire();
    *handle = MQHC_UNUSABLE_HCONN;
    return std::move(reply.verdict);
}

}  // namespace quoin::client
