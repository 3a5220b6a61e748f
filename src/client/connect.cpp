#include "client/connect.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>

#include "client/configuration/client_route.hpp"
#include "client/configuration/text.hpp"
#include "client/credentials.hpp"
#include "client/dispatcher.hpp"
#include "client/handles.hpp"
#include "client/reconnection/reconnector.hpp"
#include "client/reconnection/recovery.hpp"
#include "client/reconnection/watcher.hpp"
#include "installation/locations.hpp"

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
    Caller caller;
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

/// A thread that connects again as it did before gets the handle that it has.
std::optional<Connected> existing_connection(const Route& route, const Request& request) {
    if (request.sharing == Sharing::none) {
        for (const auto& [handle, connection] : own_handles()) {
            const auto& credentials = request.caller.credentials;
            if (connection->route == route &&
                (!credentials || credentials == connection->caller.credentials)) {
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

Outcome<void> prepare_for_loss(const std::shared_ptr<Connection>& connection,
                               const Conversation& conversation) {
    if (conversation.reconnect == Reconnect::no) {
        return {};
    }
    connection->channel.set_reconnector(std::make_shared<Reconnector>(*connection, conversation));
    return start_watching(connection);
}

Outcome<Connected> connect_by(Route route, const Request& request,
                              const Versioned<MQCNO>* client_options = nullptr) {
    if (const auto existing = existing_connection(route, request)) {
        return *existing;
    }
    auto connection =
        std::make_shared<Connection>(std::move(route), request.caller, request.sharing);
    const Outcome<Conversation> conversation =
        start_conversation(connection->channel, connection->route, connection->caller);
    if (!conversation) {
        return failure_of(conversation);
    }
    connection->id = conversation->id;
    if (client_options != nullptr) {
        report_channel(*conversation->definition, *client_options);
    }
    return prepare_for_loss(connection, *conversation).map([&] {
        return Connected{.handle = add_handle(std::move(connection)), .id = conversation->id};
    });
}

Outcome<Connected> connect_to(const Destination& destination, const Request& request) {
    Outcome<Connected> locally =
        refuse(Reason::q_mgr_name_error,
               "a client needs an MQCD, or MQSERVER set to CHANNEL/TCP/host(port), or a channel "
               "definition table in MQCCDTURL");
    if (destination.local) {
        locally = local_route(request.queue_manager).and_then([&](Route route) {
            return connect_by(std::move(route), request);
        });
        if (locally || destination.client == nullptr) {
            return locally;
        }
    }
    Outcome<std::optional<Route>> route = client_route(request.queue_manager, *destination.client);
    if (route && !*route) {
        return locally;
    }
    return route
        .and_then([&](std::optional<Route>& found) {
            return connect_by(std::move(*found), request, destination.client);
        })
        .map_error([&](Refusal refusal) {
            if (destination.local) {
                refusal.explanation += "; before that, " + locally.error().explanation;
            }
            return refusal;
        });
}

Outcome<Connected> connect_with(const MQCHAR* name, const Versioned<MQCNO>& options) {
    if (name == nullptr) {
        return refuse(Reason::q_mgr_name_error, "the queue manager's name is a null pointer");
    }
    const Outcome<Sharing> sharing = sharing_of(options.Options);
    const auto credentials = sharing.and_then([&](Sharing) { return credentials_for(options); });
    const auto destination =
        credentials.and_then([&](const auto&) { return choose_destination(options); });
    if (!destination) {
        return failure_of(destination);
    }
    // A name that ends in a NUL may be in less than 48 bytes of memory.
    const QueueManagerName queue_manager{{name, strnlen(name, MQ_Q_MGR_NAME_LENGTH)}};
    const Caller caller{.application = application_name(options),
                        .user = current_user(),
                        .credentials = *credentials,
                        .is_isolated = (options.Options & MQCNO_ISOLATED_BINDING) != 0 ||
                                       upper_case(setting("MQ_CONNECT_TYPE")) == "ISOLATED"};
    return connect_to(*destination, {queue_manager, caller, *sharing});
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
    Verdict verdict = recovery::disconnect(lease->channel());
    lease->channel().close();
    lease->retire();
    *handle = MQHC_UNUSABLE_HCONN;
    return verdict;
}

}  // namespace quoin::client
