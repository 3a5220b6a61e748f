// A tool's connection to a queue manager, made through the MQI as any application's is.
// Only the thread that connected may use it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <cmqc.h>

#include "base/result.hpp"
#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

inline constexpr MQLONG utf8_ccsid = 1208;

struct Login {
    std::string user;
    std::string password;
};

struct Destination {
    /// Empty for the default one.
    std::string queue_manager;
    /// An MQCNO_ binding. With none, the tool is a client if MQSERVER or MQ_CONNECT_TYPE says so.
    std::optional<MQLONG> binding;
    std::optional<Login> login;
    /// Whether a configuration file may turn reconnection on. Most tools must see a loss, since
    /// they browse, or keep a file or a database in step with a queue.
    bool may_reconnect = false;
};

/// Left to itself the library tries a local queue manager first, and a command meant for MQSERVER
/// would change the wrong one.
MQLONG binding_from_environment();

/// `-m NAME`, as every tool spells it.
Option manager_option(Destination& destination);

/// The refusal for an MQI call that has just given this reason code.
tl::unexpected<Refusal> refusal_of(MQLONG reason);

/// Calls a verb, and supplies its last two arguments. A warning counts as success.
template <typename Verb, typename... Arguments>
Outcome<void> call(Verb verb, Arguments... arguments) {
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    verb(arguments..., &completion, &reason);
    return completion == MQCC_FAILED ? refusal_of(reason) : Outcome<void>{};
}

/// For a tool's user: `cannot ACTION: 2085 MQRC_UNKNOWN_OBJECT_NAME: explanation`.
tl::unexpected<Error> cannot(std::string_view action, const Refusal& refusal);

/// A queue, topic or subscription, for as long as its session lasts.
struct OpenObject {
    MQHCONN connection;
    MQHOBJ handle;
    /// For errors.
    std::string name;
    /// The local queue that the name led to, if it did.
    std::string resolved_queue = {};

    /// Sets the descriptor's output fields. A warning counts as success.
    [[nodiscard]] Outcome<void> put(MQMD& descriptor, std::string_view body, MQLONG options) const;

    /// Makes the handle unusable.
    [[nodiscard]] Outcome<void> close(MQLONG options);
};

/// Points into the text, which the MQI only reads. Its character set is UTF-8.
MQCHARV variable_text(const std::string& text);

/// What to open a queue by.
Outcome<MQOD> queue_descriptor(std::string_view name);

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
    [[nodiscard]] Outcome<MQLONG> inquire_number(MQOD object, MQLONG selector) const;
    [[nodiscard]] Outcome<void> commit() const;
    [[nodiscard]] Outcome<void> back_out() const;

private:
    explicit Session(MQHCONN handle) : handle_(handle) {}

    /// Fills in either the number or the text.
    [[nodiscard]] Outcome<void> inquire(MQOD object, MQLONG selector, MQLONG& number,
                                        std::span<char> text) const;

    MQHCONN handle_;
};

/// As Session::connect, with the error in words for a tool's user.
Result<Session> connect(const Destination& destination);

/// Likewise. Gets from the queue find only the messages that the selector is true of.
Result<OpenObject> open_queue(const Session& session, const std::string& name, MQLONG options,
                              const std::optional<std::string>& selector = {});

/// A session that has one queue open.
struct OpenQueue {
    Session session;
    MQHOBJ handle;
    std::string name;
};

Result<OpenQueue> open_queue(const Destination& destination, const std::string& name,
                             MQLONG options);

}  // namespace quoin::cli
