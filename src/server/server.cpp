#include "server/server.hpp"

#include <sys/stat.h>

#include <csignal>
#include <cstring>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "installation/local_socket.hpp"
#include "installation/locations.hpp"
#include "net/signals.hpp"
#include "server/administrator.hpp"
#include "server/io/thread_count.hpp"
#include "server/log.hpp"
#include "server/parts.hpp"
#include "server/web/port.hpp"

namespace quoin::server {
namespace {

/// How long a stop waits for clients to take the answers that they are owed.
constexpr std::chrono::seconds time_to_send{4};

class Server final : private Parts {
public:
    using Parts::Parts;

    /// The channels refer to the administrator, which goes before the parts.
    ~Server() {
        web_.reset();
        sockets.reset();
        message_channels.reset();
        service.reset();
    }

    Result<void> run();

private:
    Result<void> prepare();
    Result<void> keep_passwords();
    void make_channels();
    void open_for_applications();
    Result<void> listen();
    Result<void> open_web_port();

    void on_signal(int number);
    void enter(Phase next);
    void end_when_deserted();
    void end_after_channels();
    void end(Ending ending);
    void close_when_sent(SteadyTime deadline);

    void stop(wire::StopMode mode, std::string_view requester);

    Host& host() { return administrator_.host(); }

    Administrator administrator_{
        *this, [this](wire::StopMode mode, std::string_view requester) { stop(mode, requester); }};
    net::Signals signals_{loop, [this](int number) { on_signal(number); }};
    std::optional<ScriptRunner> scripts_;
    std::size_t descriptor_limit_ = net::raise_descriptor_limit();
    std::size_t web_descriptors_ = launch.web ? WebPort::share_of(descriptor_limit_) : 0;
    std::optional<WebPort> web_;
    Result<Ending> outcome_;
};

std::vector<int> handled_signals() {
    struct sigaction hang_up{};
    sigaction(SIGHUP, nullptr, &hang_up);
    std::vector numbers{
        SIGTERM, SIGINT, stop_for_good_signal, quiesce_signal(false), quiesce_signal(true),
        SIGCHLD};
    // Under nohup a hang-up is ignored, and must stay so.
    if (hang_up.sa_handler != SIG_IGN) {
        numbers.push_back(SIGHUP);
    }
    return numbers;
}

Result<void> Server::run() {
    const std::optional<Ending> previous = claim.lock.recorded();
    if (previous == Ending::unexpectedly) {
        log.warning(
            fmt::format("Queue manager {} ended unexpectedly last time: recovering", name()));
    }
    if (const auto prepared = prepare()) {
        if (launch.is_isolated) {
            queue_manager().isolate();
        }
        make_channels();
        host().listeners().advertise();
        scripts_.emplace(administrator_.context(), loop, log);
        scripts_->run(std::move(launch.scripts), [this] { open_for_applications(); });
        loop.run();
    } else {
        outcome_ = failure_of(prepared);
    }
    throttled_log.end_period();
    if (outcome_) {
        claim.lock.record(*outcome_);
        log.information(fmt::format("Stopped queue manager {}", name()));
        return {};
    }
    if (previous) {
        claim.lock.record(*previous);
    } else if (phase == Phase::ending) {
        claim.lock.record(Ending::immediately);
    }
    if (launch.log == LogDestination::file) {
        log.error(fmt::format("Cannot start {}: {}", name(), outcome_.error().message));
    }
    return failure_of(outcome_);
}

Result<void> Server::prepare() {
    return signals_.start(handled_signals())
        .and_then([&] { return mark_as_running(claim); })
        .and_then([&] { return keep_passwords(); })
        .and_then([&] { return instance.open(claim.folder, launch.name); })
        .map([&] { queue_manager().use_accounts(accounts); });
}

Result<void> Server::keep_passwords() {
    if (launch.passwords.empty()) {
        return {};
    }
    return store_passwords(claim.folder, std::exchange(launch.passwords, {}));
}

void Server::make_channels() {
    service.emplace(queue_manager(), loop, throttled_log, administrator_, &passwords);
    tls.emplace(queue_manager(), loop, claim.folder);
    message_channels.emplace(queue_manager(), loop, throttled_log, dialer, *service);
    // A requester that reached an isolated queue manager would take messages away from it.
    sockets.emplace(loop, throttled_log, *service, descriptor_limit_ - web_descriptors_, &*tls,
                    launch.is_isolated ? nullptr : &*message_channels,
                    launch.io_threads.value_or(0));
}

void Server::open_for_applications() {
    if (phase != Phase::starting) {
        return;
    }
    // What the scripts have set must not wait for a second start to take effect.
    queue_manager().reload_login_rules();
    if (const auto listening = listen().and_then([&] { return open_web_port(); }).and_then([&] {
            return host().start_objects();
        });
        !listening) {
        end(Ending::immediately);
        outcome_ = failure_of(listening);
        return;
    }
    enter(Phase::running);
    queue_manager().events().note_start();
    log.information(fmt::format("Started queue manager {} as process {}, with its data in {}",
                                name(), getpid(), claim.folder.native()));
    launch.ready();
}

Result<void> Server::listen() {
    const auto local = installation::listen_locally(claim.folder);
    if (!local) {
        return net::cannot("listen on", installation::socket_path(claim.folder).native(),
                           local.error().value());
    }
    auto listening = sockets->listen(net::Descriptor{*local}, channel::Peer::Kind::local);
    if (!listening || !claim.tcp_socket) {
        return listening;
    }
    return sockets->listen(std::move(*claim.tcp_socket), channel::Peer::Kind::tcp).map([&] {
        log.information("Listening on " + launch.address->text());
    });
}

Result<void> Server::open_web_port() {
    Parts& parts = *this;
    return launch.web ? web_.emplace(parts, administrator_, web_descriptors_).open()
                      : Result<void>{};
}

void Server::on_signal(int number) {
    if (number == SIGCHLD) {
        host().services().notice_endings();
    } else if (number == quiesce_signal(false)) {
        stop(wire::StopMode::quiesce, "a signal");
    } else if (number == quiesce_signal(true)) {
        stop(wire::StopMode::quiesce_and_reconnect, "a signal");
    } else if (phase != Phase::ending) {
        log.information(fmt::format("Stopping on SIG{}", sigabbrev_np(number)));
        if (number == stop_for_good_signal) {
            service->expect_end(channel::Afterwards::stay_away);
        }
        // A signal is the normal way to stop, unless it cuts short a wait.
        host().is_ending_channels() ? end(Ending::immediately) : end_after_channels();
    }
}

void Server::stop(wire::StopMode mode, std::string_view requester) {
    using enum wire::StopMode;
    const auto afterwards = mode == quiesce_and_reconnect || mode == immediate_and_reconnect
                                ? channel::Afterwards::reconnect
                                : channel::Afterwards::stay_away;
    if (mode == immediate || mode == immediate_and_reconnect) {
        log.information(fmt::format("Stopping at once, as {} asked", requester));
        service->expect_end(afterwards);
        end(Ending::immediately);
    } else if (phase == Phase::running) {
        log.information(fmt::format("Stopping when all applications have disconnected, as {} asked",
                                    requester));
        enter(Phase::quiescing);
        service->expect_end(afterwards);
        service->announce_quiescing();
        host().quiesce_channels();
        queue_manager().quiesce();
        host().stop_services();
        end_when_deserted();
    }
}

void Server::enter(Phase next) {
    if (phase == Phase::running) {
        queue_manager().events().note_stop(next == Phase::quiescing ? MQRQ_Q_MGR_QUIESCING
                                                                    : MQRQ_Q_MGR_STOPPING);
    }
    phase = next;
    claim.lock.enter(next);
}

void Server::end_after_channels() {
    host().when_channels_quiet([this] { end(Ending::normally); });
}

void Server::end_when_deserted() {
    loop.at(loop.steady_time() + std::chrono::milliseconds{10}, [this] {
        service->dismiss_those_at_rest();
        queue_manager().connection_count() > 0 ? end_when_deserted() : end_after_channels();
    });
}

void Server::end(Ending ending) {
    if (phase == Phase::ending) {
        return;
    }
    enter(Phase::ending);
    outcome_ = ending;
    unlink(installation::socket_path(claim.folder).c_str());
    host().quiesce_channels();
    sockets->stop_receiving();
    host().listeners().close_all();
    host().stop_services();
    if (web_) {
        web_->stop_receiving();
    }
    queue_manager().refuse_gets();
    // Calls in progress get their answers first. A get outside a unit of work would otherwise have
    // removed a message that nobody received.
    queue_manager().events().when_put([this] {
        queue_manager().when_durable(
            [this] { close_when_sent(loop.steady_time() + time_to_send); });
    });
}

void Server::close_when_sent(SteadyTime deadline) {
    loop.at(loop.steady_time() + std::chrono::milliseconds{1}, [this, deadline] {
        service->dismiss_all();
        const bool is_owed = sockets->has_backlog() || service->awaits_a_departure() ||
                             (web_ && web_->has_backlog());
        if (is_owed && loop.steady_time() < deadline) {
            close_when_sent(deadline);
            return;
        }
        if (sockets->has_backlog()) {
            log.warning(
                "An application has not read its answer, which is dropped. If that was to a get "
                "outside syncpoint, the message is lost");
        }
        web_.reset();
        sockets.reset();
        queue_manager().keep_for_restart(
            [this] { host().services().when_wound_down([this] { loop.stop(); }); });
    });
}

}  // namespace

Result<void> serve(Launch launch) {
    umask(S_IRWXG | S_IRWXO);
    // A log that is a broken pipe, or a file at its size limit, is then an error like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // If it were ignored, a service would end unnoticed.
    signal(SIGCHLD, SIG_DFL);

    const Result<std::size_t> io_threads = io::thread_count(launch.io_threads);
    if (!io_threads) {
        return failure_of(io_threads);
    }
    launch.io_threads = *io_threads;
    const auto loop = net::EventLoop::create();
    if (!loop) {
        return failure_of(loop);
    }
    auto claim = stake_claim(launch);
    if (!claim) {
        return failure_of(claim);
    }
    if (claim->tcp_socket) {
        launch.address = net::Address::local_end_of(claim->tcp_socket->get());
    }
    const LogStyle style{launch.log_format, std::string{launch.name.view()}};
    const auto log = launch.log == LogDestination::file
                         ? log_to_file(log_path(claim->folder), style)
                         : log_to_descriptor(STDOUT_FILENO, style);
    return Server{std::move(launch), std::move(*claim), **loop, *log}.run();
}

}  // namespace quoin::server
