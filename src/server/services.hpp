// Runs the programs that SERVICE objects name. Engine thread only: they are started on another.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "admin/host.hpp"
#include "base/runtime.hpp"
#include "server/program.hpp"

namespace quoin::server {

class Services final : public admin::Runner {
public:
    struct Place {
        std::string queue_manager;
        std::filesystem::path root;
        std::filesystem::path folder;
    };

    /// The runtime stops before this is destroyed, and the log outlives it.
    Services(Runtime& runtime, Diagnostics& log, Place place)
        : runtime_(runtime), log_(log), place_(std::move(place)) {}

    admin::Attempt<void> start(const objects::Definition& service) override;
    admin::Attempt<void> stop(const objects::Definition& service) override;
    void when_settled(Callback<admin::Attempt<void>> done) override;
    [[nodiscard]] std::vector<admin::Running> running() const override;

    /// Until this, a start is only noted, because the program could not connect yet.
    void open();

    /// Call it on SIGCHLD.
    void notice_endings();

    /// Stops a service because the queue manager is ending, if it has been started.
    void wind_down(const objects::Definition& service);

    /// Runs `done` when those have ended, or have had long enough.
    void when_wound_down(Job done);

private:
    struct Request;
    using RequestReference = std::shared_ptr<Request>;
    using ProgramReference = std::shared_ptr<Program>;

    enum class Role : std::uint8_t { server, command, stop_command };

    /// A service of SERVTYPE(SERVER), of which only one instance may run.
    struct Server {
        objects::Definition definition;
        WallTime started;
        /// Null until it has been started.
        ProgramReference program;
        bool is_stopping = false;
        /// Whether the queue manager's end waits for it.
        bool is_awaited = false;
        std::vector<RequestReference> stops;
    };

    struct Child {
        std::string service;
        Role role;
        ProgramReference program;
        /// The server that a stop command is aimed at, whose id must not pass to another process.
        ProgramReference target;
    };

    RequestReference new_request();
    void run_start_command(const objects::Definition& service, const RequestReference& request);
    void run_stop_command(const objects::Definition& service, const ProgramReference& target,
                          const RequestReference& request);
    void launch(const objects::Definition& service, Child child,
                Callback<const admin::Attempt<ProgramReference>&> done);
    void note_ending(const Child& child, const Program::Ending& ending);
    void check_wound_down(SteadyTime deadline, Job done);

    Runtime& runtime_;
    Diagnostics& log_;
    Place place_;
    bool is_open_ = false;
    std::vector<objects::Definition> postponed_;
    std::map<std::string, Server, std::less<>> servers_;
    /// The services of SERVTYPE(COMMAND) that have been started, and not stopped since.
    std::set<std::string, std::less<>> commands_;
    std::list<Child> children_;
    std::size_t launches_ = 0;
    std::weak_ptr<Request> latest_;
};

}  // namespace quoin::server
