#include "server/services.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <cmqc.h>
#include <fmt/core.h>

#include "installation/machine.hpp"
#include "server/files.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;
using admin::Attempt;
using admin::Cause;
using admin::Variables;
using objects::Definition;

/// STOP SERVICE waits this long for a server to go, so that a script can then delete or start it.
constexpr std::chrono::seconds time_to_stop{2};
constexpr std::chrono::seconds time_to_wind_down{3};

bool is_server(const Definition& service) {
    return service.integer(MQIA_SERVICE_TYPE) == MQSVC_TYPE_SERVER;
}

/// The queue manager's file overrides the installation's. They are read for each program.
Result<Variables> read_environment(const Services::Place& place) {
    Variables variables;
    for (const fs::path& path : {place.folder / "service.env", place.root / "service.env"}) {
        const Result<std::string> text = read_file_if_present(path);
        if (!text) {
            return failure_of(text);
        }
        Result<Variables> parsed = admin::parse_service_environment(*text);
        if (!parsed) {
            return fail(fmt::format("in {}, {}", path.native(), parsed.error().message));
        }
        variables.merge(*parsed);
    }
    variables.emplace("QUOIN_DATA", place.root);
    return variables;
}

/// IBM's paths end in a slash, and definitions count on it.
Variables inserts_for(const Services::Place& place, const Definition& service, pid_t server) {
    return {{"MQ_INSTALL_PATH", installation::prefix() / ""},
            {"MQ_DATA_PATH", place.root / ""},
            {"MQ_Q_MGR_DATA_PATH", place.folder / ""},
            {"MQ_Q_MGR_DATA_NAME", place.folder.filename()},
            {"MQ_SERVICE_NAME", std::string{service.name()}},
            {"MQ_SERVER_PID", std::to_string(server)},
            {"QMNAME", place.queue_manager}};
}

Result<Invocation> invocation_of(const Services::Place& place, const Definition& service,
                                 bool is_stop, pid_t server) {
    Result<Variables> environment = read_environment(place);
    if (!environment) {
        return failure_of(environment);
    }
    Variables inserts = inserts_for(place, service, server);
    inserts.insert(environment->begin(), environment->end());
    const auto expanded = [&](objects::Selector selector) {
        return admin::with_inserts(service.text(selector), inserts);
    };
    return admin::arguments_of(
               service.text(is_stop ? MQCA_SERVICE_STOP_ARGS : MQCA_SERVICE_START_ARGS), inserts)
        .map([&](std::vector<std::string> arguments) {
            return Invocation{.program = expanded(is_stop ? MQCA_SERVICE_STOP_COMMAND
                                                          : MQCA_SERVICE_START_COMMAND),
                              .arguments = std::move(arguments),
                              .environment = std::move(*environment),
                              .folder = place.folder,
                              .output = expanded(MQCA_STDOUT_DESTINATION),
                              .errors = expanded(MQCA_STDERR_DESTINATION)};
        });
}

}  // namespace

/// A START or STOP whose sender may be waiting. Only the first outcome is told.
struct Services::Request {
    Callback<Attempt<void>> done;

    void settle(Attempt<void> outcome) {
        if (done) {
            std::exchange(done, nullptr)(std::move(outcome));
        }
    }
};

Services::RequestReference Services::new_request() {
    auto request = std::make_shared<Request>();
    latest_ = request;
    return request;
}

void Services::when_settled(Callback<Attempt<void>> done) {
    if (const RequestReference request = std::exchange(latest_, {}).lock()) {
        request->done = std::move(done);
    } else {
        done({});
    }
}

Attempt<void> Services::start(const Definition& service) {
    const RequestReference request = new_request();
    const std::string name{service.name()};
    if (servers_.contains(name)) {
        return admin::failure(Cause::service_running, name);
    }
    if (service.text(MQCA_SERVICE_START_COMMAND).empty()) {
        return admin::failure(Cause::no_start_command, name);
    }
    if (is_server(service)) {
        servers_.emplace(name, Server{.definition = service, .started = runtime_.wall_time()});
    } else {
        commands_.insert(name);
    }
    if (is_open_) {
        run_start_command(service, request);
    } else if (service.integer(MQIA_SERVICE_CONTROL) == MQSVC_CONTROL_MANUAL ||
               std::ranges::count(postponed_, service) == 0) {
        // One that starts with the queue manager may have been started by a script as well.
        postponed_.push_back(service);
    }
    return {};
}

void Services::open() {
    is_open_ = true;
    for (const Definition& service : std::exchange(postponed_, {})) {
        run_start_command(service, std::make_shared<Request>());
    }
}

void Services::run_start_command(const Definition& service, const RequestReference& request) {
    const std::string name{service.name()};
    const Role role = is_server(service) ? Role::server : Role::command;
    launch(service, {name, role}, [this, name, role, request](const auto& program) {
        if (role == Role::server && !program) {
            const auto server = servers_.extract(name);
            for (const RequestReference& stop : server.mapped().stops) {
                stop->settle({});
            }
        } else if (role == Role::server) {
            Server& server = servers_.at(name);
            server.program = *program;
            if (server.is_stopping) {
                run_stop_command(server.definition, server.program, std::make_shared<Request>());
            }
        }
        request->settle(program.map([](const ProgramReference&) {}));
    });
}

Attempt<void> Services::stop(const Definition& service) {
    const RequestReference request = new_request();
    const std::string name{service.name()};
    if (std::erase_if(postponed_, [&](const auto& each) { return each.name() == name; }) > 0) {
        servers_.erase(name);
        commands_.erase(name);
        return {};
    }
    const auto found = servers_.find(name);
    // Its STOPCMD would have no process to aim at.
    if (found == servers_.end() && is_server(service)) {
        return admin::failure(Cause::service_stopped, name);
    }
    if (service.text(MQCA_SERVICE_STOP_COMMAND).empty()) {
        return admin::failure(
            Cause::no_stop_command, name,
            fmt::format("For a SERVER, this is usual: ALTER SERVICE('{}') STOPCMD('kill') "
                        "STOPARG('+MQ_SERVER_PID+')",
                        name));
    }
    if (found == servers_.end()) {
        commands_.erase(name);
        run_stop_command(service, nullptr, request);
        return {};
    }
    Server& server = found->second;
    server.is_stopping = true;
    server.stops.push_back(request);
    runtime_.at(runtime_.steady_time() + time_to_stop, [request] { request->settle({}); });
    if (server.program) {
        run_stop_command(service, server.program, request);
    }
    return {};
}

void Services::run_stop_command(const Definition& service, const ProgramReference& target,
                                const RequestReference& request) {
    if (service.text(MQCA_SERVICE_STOP_COMMAND).empty()) {
        if (target) {
            target->terminate();
        }
        return;
    }
    const std::string name{service.name()};
    launch(service, {name, Role::stop_command, nullptr, target},
           [this, name, request, has_target = target != nullptr](const auto& program) {
               if (const auto found = servers_.find(name); !program && found != servers_.end()) {
                   found->second.is_stopping = false;
               }
               if (!program || !has_target) {
                   request->settle(program.map([](const ProgramReference&) {}));
               }
           });
}

void Services::launch(const Definition& service, Child child,
                      Callback<const Attempt<ProgramReference>&> done) {
    const auto started = std::make_shared<Result<ProgramReference>>();
    const bool is_stop = child.role == Role::stop_command;
    const pid_t target = child.target ? child.target->id() : 0;
    ++launches_;
    runtime_.offload(
        Lane::programs,
        [started, place = place_, service, is_stop, target] {
            *started = invocation_of(place, service, is_stop, target).and_then(Program::start);
        },
        [this, started, is_stop, child = std::move(child), done = std::move(done)]() mutable {
            --launches_;
            if (!*started) {
                const std::string cause =
                    fmt::format("Cannot {} service {}: {}", is_stop ? "stop" : "start",
                                child.service, started->error().message);
                log_.warning(cause);
                done(admin::failure(Cause::program_failed, child.service, cause + '.'));
                return;
            }
            child.program = std::move(**started);
            log_.information(fmt::format("{} service {}, as process {}",
                                         is_stop ? "Running the STOPCMD of" : "Started",
                                         child.service, child.program->id()));
            done(children_.emplace_back(std::move(child)).program);
            // It may have ended before we knew of it.
            notice_endings();
        });
}

void Services::notice_endings() {
    for (auto child = children_.begin(); child != children_.end();) {
        const std::optional<Program::Ending> ending = child->program->ending();
        if (ending) {
            note_ending(*child, *ending);
        }
        child = ending ? children_.erase(child) : std::next(child);
    }
}

void Services::note_ending(const Child& child, const Program::Ending& ending) {
    const auto server = child.role == Role::server ? servers_.extract(child.service)
                                                   : decltype(servers_)::node_type{};
    const std::string text =
        fmt::format("{} {}, process {}, has ended with {}",
                    child.role == Role::stop_command ? "The STOPCMD of service" : "Service",
                    child.service, child.program->id(), ending.description);
    if (ending.is_success || (server && server.mapped().is_stopping)) {
        log_.information(text);
    } else {
        log_.warning(text);
    }
    if (server) {
        for (const RequestReference& stop : server.mapped().stops) {
            stop->settle({});
        }
    }
}

std::vector<admin::Running> Services::running() const {
    std::vector<admin::Running> found;
    for (const Server& server : servers_ | std::views::values) {
        admin::Running& running = found.emplace_back(
            admin::Running{server.definition, MQSVC_STATUS_STARTING, std::nullopt, server.started});
        if (server.program) {
            running.status = server.is_stopping ? MQSVC_STATUS_STOPPING : MQSVC_STATUS_RUNNING;
            running.process = server.program->id();
        }
    }
    return found;
}

void Services::wind_down(const Definition& service) {
    if (!is_open_) {
        return;
    }
    if (commands_.erase(std::string{service.name()}) > 0) {
        run_stop_command(service, nullptr, std::make_shared<Request>());
    }
    const auto found = servers_.find(service.name());
    if (found == servers_.end() || std::exchange(found->second.is_awaited, true)) {
        return;
    }
    Server& server = found->second;
    server.is_stopping = true;
    if (server.program) {
        run_stop_command(service, server.program, std::make_shared<Request>());
    }
}

void Services::when_wound_down(Job done) {
    check_wound_down(runtime_.steady_time() + time_to_wind_down, std::move(done));
}

void Services::check_wound_down(SteadyTime deadline, Job done) {
    const bool is_busy = launches_ > 0 ||
                         std::ranges::count(children_, Role::stop_command, &Child::role) > 0 ||
                         std::ranges::any_of(servers_ | std::views::values, &Server::is_awaited);
    if (is_busy && runtime_.steady_time() < deadline) {
        runtime_.at(runtime_.steady_time() + std::chrono::milliseconds{5},
                    [this, deadline, done = std::move(done)]() mutable {
                        check_wound_down(deadline, std::move(done));
                    });
        return;
    }
    for (const auto& [name, server] : servers_) {
        if (server.is_awaited && server.program) {
            log_.warning(fmt::format("Service {} has not ended, so process {} is sent SIGTERM",
                                     name, server.program->id()));
            server.program->terminate();
        }
    }
    done();
}

}  // namespace quoin::server
