// What commands need of the running process, beyond its queue manager. Engine thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "admin/command.hpp"
#include "base/callback.hpp"
#include "base/diagnostics.hpp"
#include "base/time.hpp"
#include "objects/definition.hpp"
#include "replica/report.hpp"

namespace quoin::channel {
class Service;
}

namespace quoin::engine {
class Connection;
}

namespace quoin::mover {
class Service;
}

namespace quoin::admin {

/// One object, as it was defined when it was started.
struct Running {
    objects::Definition definition;
    /// An MQSVC_STATUS_ constant.
    std::int32_t status;
    std::optional<std::int32_t> process;
    WallTime started;
};

/// Runs the listeners, or the services.
class Runner {
public:
    virtual ~Runner() = default;

    virtual Attempt<void> start(const objects::Definition& definition) = 0;
    virtual Attempt<void> stop(const objects::Definition& definition) = 0;

    /// `done` hears how the start or stop that was just accepted has turned out, now or later.
    virtual void when_settled(Callback<Attempt<void>> done) = 0;

    /// In order of name.
    [[nodiscard]] virtual std::vector<Running> running() const = 0;
};

/// Serves the command queue. To start or stop it twice does no harm.
class CommandServer {
public:
    virtual ~CommandServer() = default;

    virtual Attempt<void> start() = 0;
    /// A command that it has taken is still run and answered.
    virtual void stop() = 0;
    [[nodiscard]] virtual bool is_running() const = 0;
};

struct FileSystem {
    std::int64_t mebibytes = 0;
    std::int32_t percent_used = 0;
};

struct ProcessFacts {
    std::int32_t process = 0;
    /// An MQQMSTA_ constant.
    std::int32_t status = 0;
    WallTime started;
    std::string host_name;
    std::string installation_path;
    std::string data_path;
    std::string store_path;
    /// As `measure_disks` last found them. The store's is empty if it is the same one.
    std::optional<FileSystem> data_disk;
    std::optional<FileSystem> store_disk;
    std::optional<replica::Report> group;
};

/// A connection that lasts between HTTP requests, and so belongs to no socket.
struct WebConnection {
    std::string user;
    engine::Connection* connection;
};

class Host {
public:
    virtual ~Host() = default;

    /// If so, nothing that a command names may be started.
    [[nodiscard]] virtual bool is_isolated() const = 0;

    virtual Diagnostics& log() = 0;
    virtual Runner& listeners() = 0;
    virtual Runner& services() = 0;
    virtual CommandServer& command_server() = 0;

    /// Null until applications can connect.
    virtual channel::Service* channels() = 0;
    virtual mover::Service* message_channels() = 0;
    virtual std::vector<WebConnection> web_connections() = 0;

    [[nodiscard]] virtual ProcessFacts facts() const = 0;
    virtual void measure_disks(Job done) = 0;
};

}  // namespace quoin::admin
