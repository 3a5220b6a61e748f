// The running queue manager: this process, from taking the folder's lock to releasing it.
#pragma once

#include <csignal>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/callback.hpp"
#include "base/names.hpp"
#include "base/result.hpp"
#include "net/address.hpp"
#include "server/group/launch.hpp"
#include "server/log_format.hpp"
#include "server/passwords.hpp"
#include "server/scripts.hpp"

namespace quoin::server {

/// Stops a server as SIGTERM does, but its clients are asked not to reconnect.
inline constexpr int stop_for_good_signal = SIGUSR1;

/// Makes a server quiesce, for an `endmqm` that could connect only with a password.
inline int quiesce_signal(bool clients_reconnect) {
    return SIGRTMIN + (clients_reconnect ? 1 : 0);
}

enum class LogDestination : bool { standard_output, file };

/// The port for the REST API, metrics and probes.
struct WebLaunch {
    net::Address address;
    /// Otherwise the queue manager starts without it, if it is taken.
    bool is_essential = true;
    /// A self-signed certificate stands in for a key repository, and `admin` is an administrator.
    bool is_for_developers = false;
};

struct Launch {
    std::filesystem::path root;
    QueueManagerName name;
    bool create_if_missing = false;
    /// The server's own TCP port, which needs no listener.
    std::optional<net::Address> address;
    /// Where a listener whose IPADDR is blank listens.
    std::string default_host = "127.0.0.1";
    /// If CONTROL would start this listener and it cannot, the queue manager does not start.
    std::optional<std::string> essential_listener;
    /// Whether CONTROL starts listeners and services, and whether message channels start by
    /// themselves.
    bool obeys_control = true;
    std::vector<Script> scripts;
    std::vector<Password> passwords;
    /// Accepts every definition, but reaches out to nothing and runs no program.
    bool is_isolated = false;
    LogDestination log = LogDestination::standard_output;
    LogFormat log_format = LogFormat::text;
    std::optional<WebLaunch> web;
    /// Where anyone may read the metrics, and do nothing else.
    std::optional<net::Address> metrics_address;
    /// Set for one replica of a group.
    std::optional<group::Launch> group;
    /// For TCP sockets. Unless it is set, the environment or the number of cores decides.
    std::optional<std::size_t> io_threads;
    /// Runs when applications can connect.
    Job ready = [] {};
};

/// Returns after a clean stop, or with the reason why the queue manager could not start. It takes
/// over the process: its signals, its file mode mask and its limit on descriptors.
Result<void> serve(Launch launch);

}  // namespace quoin::server
