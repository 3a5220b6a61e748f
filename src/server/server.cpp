#include "server/server.hpp"

#include <sys/stat.h>

#include <csignal>
#include <cstring>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "admin/mqsc.hpp"
#include "admin/tls_commands.hpp"
#include "channel/service.hpp"
#include "engine/queue_manager.hpp"
#include "installation/local_socket.hpp"
#include "installation/locations.hpp"
#include "net/signals.hpp"
#include "server/files.hpp"
#include "server/folder_lock.hpp"
#include "server/instance.hpp"
#include "server/log.hpp"
#include "server/sockets.hpp"
#include "server/throttle.hpp"
#include "server/tls_service.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

/// How long a stop waits for clients to take the answers that they are owed.
constexpr std::chrono::seconds time_to_send{4};

/// What only one server can have at a time.
struct Claim {
    fs::path folder;
    FolderLock lock;
    /// Bound, but not yet listening.
    std::optional<net::Descriptor> tcp_socket;
};

class Server final : private channel::Administration {
public:
    Server(Launch launch, Claim claim, net::EventLoop& loop, Diagnostics& log)
        : launch_(std::move(launch)), claim_(std::move(claim)), loop_(loop), log_(log) {}

    Result<void> run();

private:
    Result<void> prepare();
    Result<void> mark_as_running();
    Result<void> keep_passwords();
    void open_for_applications();
    Result<void> listen();

    void on_signal(int number);
    void enter(Phase phase);
    void end_when_deserted();
    void expect_end(channel::Afterwards afterwards);
    void end(Ending ending);
    void close_when_sent(SteadyTime deadline);

    void run_command(std::string_view command, std::string_view requester,
                     Callback<wire::CommandResponse> done) override;
    void stop(wire::StopMode mode, std::string_view requester) override;
    std::string status() override;
    void refresh_tls(std::string command, Callback<wire::CommandResponse> done);

    engine::QueueManager& queue_manager() { return instance_.queue_manager(); }
    [[nodiscard]] std::string_view name() const { return launch_.name.view(); }

    Launch launch_;
    Claim claim_;
    net::EventLoop& loop_;
    Diagnostics& log_;
    Throttle throttled_log_{loop_, log_};
    net::Signals signals_{loop_, [this](int number) { on_signal(number); }};
    login::Checker passwords_{loop_, password_sources(claim_.folder)};
    Instance instance_{loop_, throttled_log_};
    std::optional<ScriptRunner> scripts_;
    std::optional<channel::Service> service_;
    std::optional<TlsService> tls_;
    std::optional<Sockets> sockets_;

    std::size_t descriptor_limit_ = net::raise_descriptor_limit();
    WallTime started_ = loop_.wall_time();
    Phase phase_ = Phase::starting;
    Result<Ending> outcome_;
};

std::vector<int> stop_signals() {
    struct sigaction hang_up{};
    sigaction(SIGHUP, nullptr, &hang_up);
    std::vector numbers{SIGTERM, SIGINT, stop_for_good_signal, quiesce_signal(false),
                        quiesce_signal(true)};
    // Under nohup a hang-up is ignored, and must stay so.
    if (hang_up.sa_handler != SIG_IGN) {
        numbers.push_back(SIGHUP);
    }
    return numbers;
}

Result<void> Server::run() {
    const std::optional<Ending> previous = claim_.lock.recorded();
    if (previous == Ending::unexpectedly) {
        log_.warning(
            fmt::format("Queue manager {} ended unexpectedly last time: recovering", name()));
    }
    if (const auto prepared = prepare()) {
        if (launch_.is_isolated) {
            queue_manager().isolate();
        }
        scripts_.emplace(queue_manager(), loop_, log_);
        scripts_->run(std::move(launch_.scripts), [this] { open_for_applications(); });
        loop_.run();
    } else {
        outcome_ = failure_of(prepared);
    }
    throttled_log_.end_period();
    if (outcome_) {
        claim_.lock.record(*outcome_);
        log_.information(fmt::format("Stopped queue manager {}", name()));
        return {};
    }
    if (previous) {
        claim_.lock.record(*previous);
    }
    if (launch_.log == LogDestination::file) {
        log_.error(fmt::format("Cannot start {}: {}", name(), outcome_.error().message));
    }
    return failure_of(outcome_);
}

Result<void> Server::prepare() {
    return signals_.start(stop_signals())
        .and_then([&] { return mark_as_running(); })
        .and_then([&] { return keep_passwords(); })
        .and_then([&] { return instance_.open(claim_.folder, launch_.name); });
}

/// A queue manager that has ever run has a store. Starting with an empty one in its place, as when
/// a volume is not mounted, would look to applications like the loss of their messages.
Result<void> Server::mark_as_running() {
    const fs::path store = store_path(claim_.folder);
    if (!claim_.lock.recorded()) {
        if (mkdir(store.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
            return net::cannot("create", store.native());
        }
        sync_path_to(store);
    } else if (!may_exist(store)) {
        return fail(fmt::format(
            "{} is missing, and with it every message and definition. Put it back, or use dltmqm "
            "to begin again with an empty queue manager",
            store.native()));
    }
    claim_.lock.record(Ending::unexpectedly);
    return {};
}

Result<void> Server::keep_passwords() {
    if (launch_.passwords.empty()) {
        return {};
    }
    return store_passwords(claim_.folder, std::exchange(launch_.passwords, {}));
}

void Server::open_for_applications() {
    if (phase_ != Phase::starting) {
        return;
    }
    // What the scripts have set must not wait for a second start to take effect.
    queue_manager().reload_login_rules();
    if (const auto listening = listen(); !listening) {
        end(Ending::immediately);
        outcome_ = failure_of(listening);
        return;
    }
    enter(Phase::running);
    log_.information(fmt::format("Started queue manager {} as process {}, with its data in {}",
                                 name(), getpid(), claim_.folder.native()));
    launch_.ready();
}

Result<void> Server::listen() {
    service_.emplace(queue_manager(), loop_, throttled_log_, static_cast<Administration&>(*this),
                     &passwords_);
    tls_.emplace(queue_manager(), loop_, claim_.folder);
    sockets_.emplace(loop_, throttled_log_, *service_, descriptor_limit_, &*tls_);
    const auto local = installation::listen_locally(claim_.folder);
    if (!local) {
        return net::cannot("listen on", installation::socket_path(claim_.folder).native(),
                           local.error().value());
    }
    auto listening = sockets_->listen(net::Descriptor{*local}, channel::Peer::Kind::local);
    if (!listening || !claim_.tcp_socket) {
        return listening;
    }
    launch_.address = net::Address::local_end_of(claim_.tcp_socket->get());
    return sockets_->listen(std::move(*claim_.tcp_socket), channel::Peer::Kind::tcp).map([&] {
        log_.information("Listening on " + launch_.address->text());
    });
}

void Server::on_signal(int number) {
    if (number == quiesce_signal(false)) {
        stop(wire::StopMode::quiesce, "a signal");
    } else if (number == quiesce_signal(true)) {
        stop(wire::StopMode::quiesce_and_reconnect, "a signal");
    } else if (phase_ != Phase::ending) {
        log_.information(fmt::format("Stopping on SIG{}", sigabbrev_np(number)));
        if (number == stop_for_good_signal) {
            expect_end(channel::Afterwards::stay_away);
        }
        // A signal is the normal way to stop, unless it cuts short a wait for applications.
        end(phase_ == Phase::quiescing ? Ending::immediately : Ending::normally);
    }
}

void Server::stop(wire::StopMode mode, std::string_view requester) {
    using enum wire::StopMode;
    const auto afterwards = mode == quiesce_and_reconnect || mode == immediate_and_reconnect
                                ? channel::Afterwards::reconnect
                                : channel::Afterwards::stay_away;
    if (mode == immediate || mode == immediate_and_reconnect) {
        log_.information(fmt::format("Stopping at once, as {} asked", requester));
        expect_end(afterwards);
        end(Ending::immediately);
    } else if (phase_ == Phase::running) {
        log_.information(fmt::format(
            "Stopping when all applications have disconnected, as {} asked", requester));
        enter(Phase::quiescing);
        expect_end(afterwards);
        service_->announce_quiescing();
        queue_manager().quiesce();
        end_when_deserted();
    }
}

void Server::expect_end(channel::Afterwards afterwards) {
    if (service_) {
        service_->expect_end(afterwards);
    }
}

void Server::enter(Phase phase) {
    phase_ = phase;
    claim_.lock.enter(phase);
}

void Server::end_when_deserted() {
    loop_.at(loop_.steady_time() + std::chrono::milliseconds{10}, [this] {
        service_->dismiss_those_at_rest();
        queue_manager().connection_count() > 0 ? end_when_deserted() : end(Ending::normally);
    });
}

void Server::end(Ending ending) {
    if (phase_ == Phase::ending) {
        return;
    }
    enter(Phase::ending);
    outcome_ = ending;
    unlink(installation::socket_path(claim_.folder).c_str());
    if (sockets_) {
        sockets_->stop_receiving();
    }
    queue_manager().refuse_gets();
    // Calls in progress get their answers first. A get outside a unit of work would otherwise have
    // removed a message that nobody received.
    queue_manager().when_durable([this] { close_when_sent(loop_.steady_time() + time_to_send); });
}

void Server::close_when_sent(SteadyTime deadline) {
    loop_.at(loop_.steady_time() + std::chrono::milliseconds{1}, [this, deadline] {
        if (service_) {
            service_->dismiss_all();
        }
        if (sockets_ && (sockets_->has_backlog() || service_->awaits_a_departure()) &&
            loop_.steady_time() < deadline) {
            close_when_sent(deadline);
            return;
        }
        if (sockets_ && sockets_->has_backlog()) {
            log_.warning(
                "An application has not read its answer, which is dropped. If that was to a get "
                "outside syncpoint, the message is lost");
        }
        sockets_.reset();
        queue_manager().when_durable([this] { loop_.stop(); });
    });
}

void Server::run_command(std::string_view command, std::string_view requester,
                         Callback<wire::CommandResponse> done) {
    const std::string text = admin::without_secrets(command);
    const auto verb = absl::StripLeadingAsciiWhitespace(text);
    if (absl::StartsWithIgnoreCase(verb, "DIS") || absl::StartsWithIgnoreCase(verb, "PING")) {
        admin::run_command({queue_manager()}, command, std::move(done));
        return;
    }
    auto log_and_answer = [this, requester = std::string{requester}, text,
                           done = std::move(done)](wire::CommandResponse response) mutable {
        // Beyond a slip, nobody can tell which text is a secret. The response quotes up to there.
        const bool is_understood = response.outcome != wire::CommandOutcome::syntax_error;
        throttled_log_.information(fmt::format("{} ran {}: {}", requester,
                                               is_understood ? text : "a faulty command",
                                               in_one_line(response.text)));
        done(std::move(response));
    };
    if (admin::refreshes_tls(command)) {
        refresh_tls(std::string{command}, std::move(log_and_answer));
    } else {
        admin::run_command({queue_manager()}, command, std::move(log_and_answer));
    }
}

void Server::refresh_tls(std::string command, Callback<wire::CommandResponse> done) {
    tls_->refresh([this, command = std::move(command),
                   done = std::move(done)](const Outcome<void>& refreshed) mutable {
        if (!refreshed) {
            done(admin::failed_tls_refresh(refreshed.error()));
            return;
        }
        // The answer goes first, because it may itself travel by TLS.
        admin::run_command({queue_manager()}, command,
                           [this, done = std::move(done)](wire::CommandResponse response) mutable {
                               done(std::move(response));
                               if (sockets_) {
                                   sockets_->end_encrypted();
                               }
                           });
    });
}

std::string Server::status() {
    return fmt::format(
        "Queue manager  {}\n"
        "Status         {}\n"
        "Started        {} {} UTC\n"
        "Process        {}\n"
        "Data           {}\n"
        "Listening on   {}\n"
        "Connections    {}\n"
        "Sockets        {} of at most {}\n",
        name(), text_of(phase_), attribute_date(started_), attribute_time(started_), getpid(),
        claim_.folder.native(), launch_.address ? launch_.address->text() : "no TCP port",
        queue_manager().connection_count(), sockets_->count(), sockets_->limit());
}

Result<net::Descriptor> bind_to_loopback(const net::Address& address) {
    if (!address.is_loopback()) {
        return fail(fmt::format(
            "refusing to listen on {}, which is not a loopback address: this release checks no "
            "authority, so anyone who could connect could read and change every "
            "queue. Use 127.0.0.1 or ::1",
            address.host()));
    }
    return net::bind_tcp(address).map_error(
        [](const Error& error) { return Error{error.message + ". Choose another port"}; });
}

/// The order gives the more useful error, and creates nothing for a server that cannot listen.
Result<Claim> stake_claim(const Launch& launch) {
    fs::path folder = installation::folder_of(launch.root, launch.name);
    if (const auto status = status_of(folder); status && status->holder) {
        return in_use(folder, *status->holder);
    }
    std::optional<net::Descriptor> tcp_socket;
    if (launch.address) {
        auto bound = bind_to_loopback(*launch.address);
        if (!bound) {
            return failure_of(bound);
        }
        tcp_socket = std::move(*bound);
    }
    if (launch.create_if_missing) {
        if (const auto created = installation::create_folder(launch.root, launch.name); !created) {
            return failure_of(created);
        }
    }
    return FolderLock::acquire(folder).map([&](FolderLock lock) {
        return Claim{std::move(folder), std::move(lock), std::move(tcp_socket)};
    });
}

}  // namespace

Result<void> serve(Launch launch) {
    umask(S_IRWXG | S_IRWXO);
    // A log that is a broken pipe, or a file at its size limit, is then an error like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    const auto loop = net::EventLoop::create();
    if (!loop) {
        return failure_of(loop);
    }
    auto claim = stake_claim(launch);
    if (!claim) {
        return failure_of(claim);
    }
    const auto log = launch.log == LogDestination::file ? log_to_file(log_path(claim->folder))
                                                        : log_to_descriptor(STDOUT_FILENO);
    return Server{std::move(launch), std::move(*claim), **loop, *log}.run();
}

}  // namespace quoin::server
