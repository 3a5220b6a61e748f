#include "server/group/life.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <random>

#include <fmt/core.h>

#include "installation/local_socket.hpp"
#include "net/signals.hpp"
#include "server/group/control.hpp"
#include "server/group/mesh.hpp"
#include "server/group/probes.hpp"
#include "server/operation.hpp"
#include "store/posix_disk.hpp"

namespace quoin::server::group {
namespace {

/// What lasts from one life to the next. Callers wait at the sockets in between.
struct Process {
    server::Launch& launch;
    const Launch& group;
    Claim& claim;
    Diagnostics& log;
    net::Descriptor replica_socket = {};
    net::Descriptor control_socket = {};
};

std::uint64_t draw_randomness() {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>{1, UINT64_MAX}(source);
}

net::Descriptor copy_of(const net::Descriptor& socket) {
    return net::Descriptor{fcntl(socket.get(), F_DUPFD_CLOEXEC, 0)};
}

class Life final : private replica::Owner, private Control::Handler {
public:
    Life(Process& process, net::EventLoop& loop, store::Disk& disk)
        : process_(process), loop_(loop) {
        const Launch& group = process.group;
        replica::Owner& owner = *this;
        replica_.emplace(replica::Setup{.name = group.name,
                                        .names = group.names(),
                                        .timeout = group.timeout,
                                        .randomness = randomness_},
                         disk, loop, throttled_log_, mesh_, owner);
    }

    /// The others need not wait while a large store is freed.
    ~Life() {
        loop_.shut_down();
        mesh_.close();
    }

    Life(const Life&) = delete;
    Life& operator=(const Life&) = delete;

    /// Gives nothing if another life is to follow.
    Result<std::optional<Ending>> live();

private:
    void on_active(store::Store& store) override;
    void on_unfit() override { make_way({}); }
    void on_ended() override;

    [[nodiscard]] replica::Report report() const override;
    Result<void> hand_over(const std::string& successor) override;

    Result<void> open_probes();
    void make_way(std::string successor);
    void on_operation_ended(Result<Ending> outcome);
    void on_signal(int number);

    Process& process_;
    net::EventLoop& loop_;
    Throttle throttled_log_{loop_, process_.log};
    std::uint64_t randomness_ = draw_randomness();
    Mesh mesh_{loop_,
               throttled_log_,
               process_.group,
               {.queue_manager = std::string{process_.launch.name.view()},
                .names = process_.group.names(),
                .name = process_.group.name,
                .life = randomness_}};
    std::optional<replica::Replica> replica_;
    Control control_{loop_, throttled_log_, copy_of(process_.control_socket), *this};
    net::Signals signals_{loop_, [this](int number) { on_signal(number); }};
    Probes probes_{[this] { return report(); }};
    std::optional<WebPort> probe_port_;

    std::optional<Operation> operation_;
    bool is_operating_ = false;
    /// Set once the queue manager is ending for a handover. It is empty if any replica will do.
    std::optional<std::string> successor_;
    bool has_replica_ended_ = false;
    bool was_signalled_ = false;
    Result<Ending> outcome_ = Ending::normally;
};

Result<std::optional<Ending>> Life::live() {
    return signals_.start(handled_signals())
        .and_then([&] { return replica_->start(); })
        .and_then([&] { return mesh_.start(*replica_, copy_of(process_.replica_socket)); })
        .and_then([&] { return control_.start(); })
        .and_then([&] { return open_probes(); })
        .and_then([&] {
            process_.claim.lock.enter(Phase::replica);
            loop_.run();
            return outcome_;
        })
        .map([&](Ending ending) {
            const bool is_last = was_signalled_ || (operation_ && operation_->was_told_to_stop());
            return is_last ? std::optional{ending} : std::nullopt;
        });
}

Result<void> Life::open_probes() {
    const std::optional<WebLaunch>& web = process_.launch.web;
    if (!web || !web->is_essential) {
        return {};
    }
    return probe_port_
        .emplace(loop_, throttled_log_, *web, probes_, nullptr,
                 WebPort::share_of(net::raise_descriptor_limit()))
        .open(std::move(process_.claim.ports.web));
}

void Life::on_active(store::Store& store) {
    probe_port_.reset();
    operation_.emplace(process_.launch, process_.claim, loop_, process_.log,
                       [this](Result<Ending> outcome) { on_operation_ended(std::move(outcome)); });
    const Result<void> started = operation_->start_as_leader(store, [this] { return report(); });
    is_operating_ = started.has_value();
    if (!started) {
        on_operation_ended(failure_of(started));
    }
}

void Life::on_operation_ended(Result<Ending> outcome) {
    is_operating_ = false;
    outcome_ = std::move(outcome);
    has_replica_ended_ ? loop_.stop() : replica_->resign(successor_.value_or(""));
}

void Life::on_ended() {
    has_replica_ended_ = true;
    mesh_.close();
    is_operating_ ? operation_->abandon() : loop_.stop();
}

void Life::on_signal(int number) {
    was_signalled_ = was_signalled_ || number != SIGCHLD;
    if (is_operating_) {
        operation_->on_signal(number);
    } else if (number == SIGCHLD) {
        // These are the services of an earlier life.
        while (waitpid(-1, nullptr, WNOHANG) > 0) {
        }
    } else {
        process_.log.information("Stopping on a signal");
        replica_->resign();
    }
}

replica::Report Life::report() const {
    replica::Report report = replica_->report();
    for (replica::InstanceReport& instance : report.instances) {
        instance.address = process_.group.seat_of(instance.name).address();
    }
    return report;
}

Result<void> Life::hand_over(const std::string& successor) {
    return replica_->check_successor(successor).and_then([&]() -> Result<void> {
        if (successor_) {
            return fail("a handover is under way");
        }
        make_way(successor);
        return {};
    });
}

void Life::make_way(std::string successor) {
    process_.log.information("Ending the queue manager here, so that another replica can run it");
    successor_ = std::move(successor);
    is_operating_ ? operation_->make_way() : replica_->resign(*successor_);
}

/// A replica behind a translated address cannot listen on the one by which the others know it.
Result<net::Descriptor> bind_seat(const server::Launch& launch, const Seat& seat) {
    const bool is_everywhere = launch.default_host == "0.0.0.0" || launch.default_host == "::";
    return net::Address::look_up(is_everywhere ? launch.default_host : seat.host, seat.port)
        .and_then(
            [](const std::vector<net::Address>& found) { return net::bind_tcp(found.front()); })
        .and_then([&](net::Descriptor bound) -> Result<net::Descriptor> {
            if (listen(bound.get(), SOMAXCONN) != 0) {
                return net::cannot("listen on", seat.address());
            }
            return bound;
        })
        .map_error([&](const Error& error) {
            return Error{
                fmt::format("{}. That is where --peers puts replica {}", error.message, seat.name)};
        });
}

Result<std::optional<Ending>> live_once(Process& process) {
    return net::EventLoop::create().and_then([&](const std::unique_ptr<net::EventLoop>& loop) {
        return store::open_posix_disk(store_path(process.claim.folder))
            .and_then([&](const std::unique_ptr<store::Disk>& disk) {
                return Life{process, *loop, *disk}.live();
            });
    });
}

Result<Ending> live_on(Process& process) {
    for (;;) {
        const Result<std::optional<Ending>> lived = live_once(process);
        if (!lived || *lived) {
            return lived.map([](std::optional<Ending> ending) { return *ending; });
        }
        process.claim.lock.enter(Phase::replica);
        process.claim.ports = {};
        Result<Ports> ports = bind_ports(process.launch);
        if (!ports) {
            return failure_of(ports);
        }
        process.claim.ports = std::move(*ports);
    }
}

}  // namespace

Result<Ending> run_replica(server::Launch& launch, Claim& claim, Diagnostics& log) {
    Process process{launch, launch.group.value(), claim, log};
    const Seat& seat = process.group.seat_of(process.group.name);
    // One that was killed while it led has left this.
    unlink(installation::socket_path(claim.folder).c_str());
    Result<Ending> outcome = bind_seat(launch, seat)
                                 .and_then([&](net::Descriptor bound) {
                                     process.replica_socket = std::move(bound);
                                     return open_control_socket(claim.folder);
                                 })
                                 .and_then([&](net::Descriptor listening) {
                                     process.control_socket = std::move(listening);
                                     log.information(fmt::format(
                                         "Started replica {} of {} as process {}, on {}", seat.name,
                                         launch.name.view(), getpid(), seat.address()));
                                     return live_on(process);
                                 });
    remove_control_socket(claim.folder);
    return outcome;
}

}  // namespace quoin::server::group
