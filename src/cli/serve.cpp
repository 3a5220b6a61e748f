// `quoin serve`: runs a queue manager in the foreground.
#include <algorithm>
#include <span>

#include "admin/mqsc.hpp"
#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "replica/consensus.hpp"
#include "replica/setup.hpp"
#include "server/io/thread_count.hpp"
#include "server/server.hpp"
#include "server/settings.hpp"

namespace quoin::cli {
namespace {

constexpr std::uint16_t usual_port = 1414;
constexpr std::uint16_t usual_http_port = 9443;

server::Script developer_script(const std::filesystem::path& folder,
                                std::span<const server::Password> new_passwords) {
    std::string text{admin::developer_objects()};
    // A file that cannot be read may well have a password for app.
    const Result<login::Users> users = server::read_users(folder);
    if (!users || users->has("app") ||
        std::ranges::count(new_passwords, "app", &server::Password::user) > 0) {
        text +=
            "SET CHLAUTH('DEV.APP.SVRCONN') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) "
            "CHCKCLNT(REQUIRED) ACTION(REPLACE)\n";
    }
    return server::make_script("--dev", text);
}

class Serve final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "serve",
            .summary = "Run a queue manager in the foreground, creating it if it is missing",
            .options{
                {"NAME", &name_, "The queue manager, such as QM1", {}, Presence::required},
                {"--port", Number{&port_, 0, UINT16_MAX},
                 "The TCP port: 1414, unless crtmqm -p set another. 0 picks a free one", "N"},
                {"--listen", &host_, "The address to listen on (127.0.0.1); 0.0.0.0 or :: is all",
                 "ADDRESS"},
                {"--http-port", Number{&http_port_, 0, UINT16_MAX},
                 "The port for the REST API, console and probes: 9443 with --dev. 0 for none", "N"},
                {"--metrics-port", Number{&metrics_port_, 1, UINT16_MAX},
                 "A port on which anyone may read the metrics, with no login", "N"},
                {"--log-format", &log_format_, "text, or json for one object on each line",
                 "FORMAT"},
                {"--io-threads", Number{&io_threads_, 0, server::io::most_threads},
                 "Threads for TCP, TLS and compression: half of the cores from 4, up to 8", "N"},
                {"--dev", &developer_, "Define the objects of IBM's developer container"},
                {"--isolated", &isolated_,
                 "Accept every definition, but start no program, listener or outbound connection"},
                {"--mqsc", &scripts_,
                 "Apply a script, or a folder's *.mqsc, before starting. May be repeated", "FILE"},
                {"--replica", &replica_,
                 "Run as this replica of a group that survives a machine's loss", "NAME"},
                {"--peers", &peers_, "All three or five: a=HOST:PORT,b=HOST:PORT,c=HOST:PORT",
                 "LIST"},
                {"--replica-key", &key_file_, "A file with the secret that the replicas share",
                 "FILE"},
                {"--replica-timeout", Number{&timeout_, 100, 60'000},
                 "How long a leader may be silent before it is replaced (500)", "MILLISECONDS"},
            },
            .details =
                "It logs to standard output, with 'Started queue manager' once it is ready.\n"
                "SIGTERM or Ctrl-C stops it cleanly. Data lives under $QUOIN_DATA, or else\n"
                "$XDG_DATA_HOME/quoin or ~/.local/share/quoin.\n\n"
                "--dev adds DEV.QUEUE.1 to 3, DEV.APP.SVRCONN, DEV.ADMIN.SVRCONN and more, and\n"
                "gives the users app and admin $MQ_APP_PASSWORD and $MQ_ADMIN_PASSWORD.\n"
                "Until app has a password, DEV.APP.SVRCONN is open to all who can reach it.\n\n"
                "Example:\n"
                "  quoin serve QM1 --dev --mqsc queues.mqsc",
        };
    }

    int run() override {
        const auto served = plan().and_then(server::serve);
        if (!served) {
            fmt::print(stderr, "quoin serve: {}\n", served.error().message);
        }
        return served ? 0 : 1;
    }

private:
    /// Reads all that it needs, and changes nothing.
    Result<server::Launch> plan() {
        const auto place = place_of(name_);
        if (!place) {
            return fail(place.error().message);
        }
        const auto settings = server::read_settings(place->folder);
        if (!settings) {
            return failure_of(settings);
        }
        const auto port = port_.value_or(settings->port.value_or(usual_port));
        const auto address = net::Address::parse(host_, static_cast<std::uint16_t>(port));
        if (!address) {
            return failure_of(address);
        }
        std::vector<std::filesystem::path> paths{scripts_.begin(), scripts_.end()};
        if (settings->mqsc) {
            paths.insert(paths.begin(), *settings->mqsc);
        }
        auto scripts = server::load_scripts(paths);
        if (!scripts) {
            return failure_of(scripts);
        }
        server::Launch launch{.root = place->root,
                              .name = place->name,
                              .create_if_missing = true,
                              .address = *address,
                              .default_host = host_,
                              .scripts = std::move(*scripts),
                              .is_isolated = isolated_,
                              .io_threads = settings->io_threads};
        if (metrics_port_) {
            launch.metrics_address = address->with_port(static_cast<std::uint16_t>(*metrics_port_));
        }
        if (io_threads_) {
            launch.io_threads = static_cast<std::size_t>(*io_threads_);
        }
        if (settings->listener && !port_ && !settings->port) {
            launch.address.reset();
            launch.essential_listener = settings->listener;
        }
        if (developer_) {
            launch.passwords = server::take_developer_passwords();
            // First, so that the user's scripts can alter these objects.
            launch.scripts.insert(launch.scripts.begin(),
                                  developer_script(place->folder, launch.passwords));
        }
        if (replica_ || peers_ || key_file_ || timeout_) {
            auto group = plan_group();
            if (!group) {
                return failure_of(group);
            }
            launch.group = std::move(*group);
        }
        const auto format =
            log_format_ ? server::log_format_named(*log_format_) : settings->log_format;
        return format.map([&](server::LogFormat chosen) {
            launch.log_format = chosen;
            launch.web = plan_web(*settings);
            return std::move(launch);
        });
    }

    [[nodiscard]] Result<server::group::Launch> plan_group() const {
        if (!replica_ || !peers_ || !key_file_) {
            return fail("a replica needs all of --replica, --peers and --replica-key");
        }
        if (isolated_) {
            return fail("a replica cannot be --isolated, since it has to reach the others");
        }
        server::group::Launch group{.name = *replica_,
                                    .timeout = std::chrono::milliseconds{
                                        timeout_.value_or(replica::usual_timeout.count())}};
        return replica::check_consensus_library()
            .and_then([&] { return server::group::parse_seats(*peers_, *replica_); })
            .and_then([&](std::vector<server::group::Seat> seats) {
                group.seats = std::move(seats);
                return server::group::read_key(*key_file_);
            })
            .map([&](const tls::SharedKey& key) {
                group.key = key;
                return std::move(group);
            });
    }

    /// Requires that the address of --listen has been checked.
    [[nodiscard]] std::optional<server::WebLaunch> plan_web(
        const server::Settings& settings) const {
        const auto port = static_cast<std::uint16_t>(
            http_port_.value_or(settings.http_port.value_or(developer_ ? usual_http_port : 0)));
        if (port == 0) {
            return std::nullopt;
        }
        return server::WebLaunch{
            .address = net::Address::parse(settings.http_address.value_or(host_), port).value(),
            // People run several developer's queue managers at once.
            .is_essential = http_port_ || settings.http_port,
            .is_for_developers = developer_};
    }

    std::string name_;
    std::optional<std::int64_t> port_;
    std::optional<std::int64_t> http_port_;
    std::optional<std::int64_t> metrics_port_;
    std::optional<std::int64_t> io_threads_;
    std::optional<std::string> log_format_;
    std::string host_ = "127.0.0.1";
    bool developer_ = false;
    bool isolated_ = false;
    std::vector<std::string> scripts_;
    std::optional<std::string> replica_;
    std::optional<std::string> peers_;
    std::optional<std::string> key_file_;
    std::optional<std::int64_t> timeout_;
};

}  // namespace

std::unique_ptr<Subcommand> make_serve() {
    return std::make_unique<Serve>();
}

}  // namespace quoin::cli
