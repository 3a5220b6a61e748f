// A tool's connection to a queue manager, made through the MQI as any application's is.
// Only the thread that connected may use it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <cmqc.h>

#include "base/result.hpp"
#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

struct Login {
    std::string user;
    std::string password;
};

struct Destination {
    /// Empty for the default one.
    std::string queue_manager;
    /// An MQCNO_ binding. With none, the tool is a client if MQSERVER is set.
    std::optional<MQLONG> binding;
    std::optional<Login> login;
};

/// `-m NAME`, as every tool spells it.
Option manager_option(Destination& destination);

/// The refusal for an MQI call that has just given this reason code.
tl::unexpected<Refusal> refusal_of(MQLONG reason);

/// For a tool's user: `cannot ACTION: 2085 MQRC_UNKNOWN_OBJECT_NAME: explanation`.
tl::unexpected<Error> cannot(std::string_view action, const Refusal& refusal);

class Session {
public:
    static Outcome<Session> connect(const Destination& destination);

    /// Backs out what was not committed, and disconnects.
    ~Session();

    Session(Session&& other) noexcept
        : handle_(std::exchange(other.handle_, MQHC_UNUSABLE_HCONN)) {}
    Session& operator=(Session&&) = delete;

    [[nodiscard]] MQHCONN handle() const { return handle_; }

    // Unless it is closed, the handle stays open as long as the session.
    [[nodiscard]] Outcome<MQHOBJ> open(MQOD object, MQLONG options) const;
    [[nodiscard]] Outcome<MQHOBJ> open_queue(std::string_view name, MQLONG options) const;

    [[nodiscard]] Outcome<std::string> queue_manager_name() const;
    [[nodiscard]] Outcome<void> commit() const;

private:
    explicit Session(MQHCONN handle) : handle_(handle) {}

    MQHCONN handle_;
};

/// A session that has one queue open.
struct OpenQueue {
    Session session;
    MQHOBJ handle;
    std::string name;
};

Result<OpenQueue> open_queue(const Destination& destination, const std::string& name,
                             MQLONG options);

}  // namespace quoin::cli
