#include "server/server.hpp"

#include <sys/stat.h>

#include <csignal>

#include <fmt/core.h>

#include "net/signals.hpp"
#include "server/group/life.hpp"
#include "server/io/thread_count.hpp"
#include "server/log.hpp"
#include "server/operation.hpp"

namespace quoin::server {
namespace {

Result<Ending> run_alone(Launch& launch, Claim& claim, Diagnostics& log) {
    return net::EventLoop::create().and_then([&](const std::unique_ptr<net::EventLoop>& loop) {
        Result<Ending> outcome;
        Operation operation{launch, claim, *loop, log, [&](Result<Ending> ended) {
                                outcome = std::move(ended);
                                loop->stop();
                            }};
        net::Signals signals{*loop, [&](int number) { operation.on_signal(number); }};
        return signals.start(handled_signals())
            .and_then([&] { return operation.start_alone(); })
            .and_then([&] {
                loop->run();
                return outcome;
            });
    });
}

Result<void> keep_passwords(Launch& launch, const Claim& claim) {
    return launch.passwords.empty()
               ? Result<void>{}
               : store_passwords(claim.folder, std::exchange(launch.passwords, {}));
}

Result<void> run_and_record(Launch& launch, Claim& claim, Diagnostics& log) {
    const std::string_view name = launch.name.view();
    const std::optional<Ending> previous = claim.lock.recorded();
    if (previous == Ending::unexpectedly) {
        log.warning(fmt::format("Queue manager {} ended unexpectedly last time: recovering", name));
    }
    net::Signals::hold(handled_signals());
    const Result<Ending> outcome = mark_as_running(claim, launch)
                                       .and_then([&] { return keep_passwords(launch, claim); })
                                       .and_then([&] {
                                           return launch.group
                                                      ? group::run_replica(launch, claim, log)
                                                      : run_alone(launch, claim, log);
                                       });
    if (outcome) {
        claim.lock.record(*outcome);
        log.information(fmt::format("Stopped queue manager {}", name));
        return {};
    }
    if (previous || claim.lock.recorded()) {
        claim.lock.record(previous.value_or(Ending::immediately));
    }
    if (launch.log == LogDestination::file) {
        log.error(fmt::format("Cannot start {}: {}", name, outcome.error().message));
    }
    return failure_of(outcome);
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
    auto claim = stake_claim(launch);
    if (!claim) {
        return failure_of(claim);
    }
    if (claim->ports.tcp.valid()) {
        launch.address = net::Address::local_end_of(claim->ports.tcp.get());
    }
    const LogStyle style{launch.log_format, std::string{launch.name.view()}};
    const auto log = launch.log == LogDestination::file
                         ? log_to_file(log_path(claim->folder), style)
                         : log_to_descriptor(STDOUT_FILENO, style);
    return run_and_record(launch, *claim, *log);
}

}  // namespace quoin::server
