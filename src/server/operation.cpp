#include "server/operation.hpp"

#include <csignal>
#include <cstring>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/report.hpp"
#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "installation/local_socket.hpp"

namespace quoin::server {
namespace {

/// How long a stop waits for clients to take the answers that they are owed.
constexpr std::chrono::seconds time_to_send{4};

}  // namespace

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

/// The channels refer to the administrator, which goes before the parts.
Operation::~Operation() {
    exercises = nullptr;
    web_.reset();
    metrics_port_.reset();
    sockets.reset();
    message_channels.reset();
    service.reset();
}

Result<void> Operation::start_alone() {
    return instance.open(claim.folder, launch.name).map([&] { begin(std::move(launch.scripts)); });
}

Result<void> Operation::start_as_leader(store::Store& store,
                                        std::function<replica::Report()> report) {
    report_on_group = std::move(report);
    claim.lock.enter(phase);
    return instance.start_on(store, launch.name).map([&] { begin(launch.scripts); });
}

void Operation::begin(std::vector<Script> scripts) {
    queue_manager().use_accounts(accounts);
    if (launch.is_isolated) {
        queue_manager().isolate();
    }
    make_channels();
    host().listeners().advertise();
    scripts_.emplace(administrator_.context(), loop, log);
    scripts_->run(std::move(scripts), [this] { open_for_applications(); });
}

void Operation::make_channels() {
    service.emplace(queue_manager(), loop, throttled_log, administrator_, &passwords);
    tls.emplace(queue_manager(), loop, claim.folder);
    message_channels.emplace(queue_manager(), loop, throttled_log, dialer, *service);
    // A requester that reached an isolated queue manager would take messages away from it.
    sockets.emplace(
        loop, throttled_log, *service, descriptor_limit_ - web_descriptors_ - metrics_descriptors_,
        &*tls, launch.is_isolated ? nullptr : &*message_channels, launch.io_threads.value_or(0));
}

void Operation::open_for_applications() {
    if (phase != Phase::starting) {
        return;
    }
    // What the scripts have set must not wait for a second start to take effect.
    queue_manager().reload_login_rules();
    if (const auto listening = listen().and_then([&] { return open_web_ports(); }).and_then([&] {
            return host().start_objects();
        });
        !listening) {
        end(Ending::immediately);
        outcome_ = failure_of(listening);
        return;
    }
    tls->warn_of_unusable_keys(log);
    enter(Phase::running);
    queue_manager().events().note_start();
    log.information(fmt::format("Started queue manager {} as process {}, with its data in {}",
                                name(), getpid(), claim.folder.native()));
    launch.ready();
}

Result<void> Operation::listen() {
    const auto local = installation::listen_locally(claim.folder);
    if (!local) {
        return net::cannot("listen on", installation::socket_path(claim.folder).native(),
                           local.error().value());
    }
    auto listening = sockets->listen(net::Descriptor{*local}, channel::Peer::Kind::local);
    if (!listening || !claim.ports.tcp.valid()) {
        return listening;
    }
    return sockets->listen(std::move(claim.ports.tcp), channel::Peer::Kind::tcp).map([&] {
        log.information("Listening on " + launch.address->text());
    });
}

Result<void> Operation::open_web_ports() {
    site_.emplace(rest::Surroundings{
        queue_manager(), loop, throttled_log, passwords, host(),
        [this](std::string_view command, std::string_view requester,
               const security::Identity& identity, Callback<admin::Report> done) {
            administrator_.report_on(command, requester, identity, std::move(done));
        },
        launch.web && launch.web->is_for_developers, &throttled_log.notices()});
    exercises = &site_->surroundings().exercises;
    return open_web_port().and_then([&] { return open_metrics_port(); });
}

Result<void> Operation::open_metrics_port() {
    if (!launch.metrics_address) {
        return {};
    }
    return metrics_port_
        .emplace(loop, throttled_log, WebLaunch{*launch.metrics_address}, metrics_.emplace(*site_),
                 nullptr, metrics_descriptors_)
        .open({})
        .map([&] {
            log.information("Serving metrics to anyone on " + launch.metrics_address->text());
        });
}

Result<void> Operation::open_web_port() {
    if (!launch.web) {
        return {};
    }
    web_.emplace(loop, throttled_log, *launch.web, *site_, &*tls, web_descriptors_);
    return web_->open(std::move(claim.ports.web)).map([&] {
        if (web_->is_open()) {
            log.information("Serving HTTP on " + launch.web->address.text());
            // Some tests of IBM's container wait for these words.
            log.information("Started web server");
        }
    });
}

void Operation::on_signal(int number) {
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

void Operation::stop(wire::StopMode mode, std::string_view requester) {
    using enum wire::StopMode;
    was_told_to_stop_ = true;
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

void Operation::make_way() {
    if (phase < Phase::ending) {
        service->expect_end(channel::Afterwards::reconnect);
        end_after_channels();
    }
}

void Operation::abandon() {
    if (phase != Phase::ending) {
        stop_receiving();
    }
    web_.reset();
    metrics_port_.reset();
    sockets.reset();
    finish();
}

void Operation::enter(Phase next) {
    if (phase == Phase::running) {
        queue_manager().events().note_stop(next == Phase::quiescing ? MQRQ_Q_MGR_QUIESCING
                                                                    : MQRQ_Q_MGR_STOPPING);
    }
    phase = next;
    claim.lock.enter(next);
}

void Operation::end_after_channels() {
    host().when_channels_quiet([this] { end(Ending::normally); });
}

void Operation::end_when_deserted() {
    loop.at(loop.steady_time() + std::chrono::milliseconds{10}, [this] {
        service->dismiss_those_at_rest();
        queue_manager().connection_count() > 0 ? end_when_deserted() : end_after_channels();
    });
}

void Operation::end(Ending ending) {
    if (phase == Phase::ending) {
        return;
    }
    outcome_ = ending;
    stop_receiving();
    // Calls in progress get their answers first. A get outside a unit of work would otherwise have
    // removed a message that nobody received.
    queue_manager().events().when_put([this] {
        queue_manager().when_durable(
            [this] { close_when_sent(loop.steady_time() + time_to_send); });
    });
}

void Operation::stop_receiving() {
    enter(Phase::ending);
    unlink(installation::socket_path(claim.folder).c_str());
    host().quiesce_channels();
    sockets->stop_receiving();
    host().listeners().close_all();
    host().stop_services();
    if (web_) {
        web_->stop_receiving();
    }
    queue_manager().refuse_gets();
}

void Operation::close_when_sent(SteadyTime deadline) {
    loop.at(loop.steady_time() + std::chrono::milliseconds{1}, [this, deadline] {
        if (!sockets) {
            return;
        }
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
        metrics_port_.reset();
        sockets.reset();
        queue_manager().keep_for_restart([this] { finish(); });
    });
}

void Operation::finish() {
    if (!std::exchange(is_finishing_, true)) {
        host().services().when_wound_down([this] { ended_(outcome_); });
    }
}

}  // namespace quoin::server
