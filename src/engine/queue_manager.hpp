// A queue manager's state and the MQI's rules. It makes no system call: time and blocking work go
// through the Runtime, and files through the Store.
//
// The server owns it. Only the engine's thread may call it. The runtime, diagnostics and store
// outlive it, and it outlives its connections.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"
#include "engine/connection.hpp"
#include "engine/trigger_finding.hpp"
#include "objects/definition.hpp"
#include "security/identity.hpp"
#include "security/login_rules.hpp"

namespace quoin::security {
class Accounts;
}

namespace quoin::store {
class Store;
}

namespace quoin::engine {

class ChannelRuleStore;
struct Core;
// This is in engine/authority/service.hpp.
class AuthorityService;
// These are in engine/clustering/channels.hpp and console.hpp.
class ClusterChannels;
class ClusterConsole;
// This is in engine/status.hpp.
class Monitor;
// This is in engine/events/events.hpp.
class Events;
// This is in engine/transit/ledger.hpp.
class Ledger;
// This is in engine/vouchers.hpp.
class Vouchers;

/// What to do if the name is taken, or is not.
enum class DefineMode : std::uint8_t { create, replace, alter };

struct DefineOptions {
    DefineMode mode = DefineMode::create;
    /// Allows a change that pulls the ground from under open handles, which then get 2041.
    bool force = false;
};

enum class Purge : bool { no, yes };

class QueueManager {
public:
    /// Takes up the definitions and messages that the store recovered. An empty store gets the
    /// default objects. Let nobody connect until `when_durable` has run.
    static Result<std::unique_ptr<QueueManager>> start(const QueueManagerName& name,
                                                       store::Store& store, Runtime& runtime,
                                                       Diagnostics& diagnostics);
    ~QueueManager();

    QueueManager(const QueueManager&) = delete;
    QueueManager& operator=(const QueueManager&) = delete;

    [[nodiscard]] const QueueManagerName& name() const;

    /// The queue manager's own attributes. Valid until they next change.
    [[nodiscard]] const objects::Definition& definition() const;

    /// What CONNAUTH asked at the start, or at the last refresh.
    [[nodiscard]] const security::LoginRules& login_rules() const { return login_rules_; }

    /// Refusal: `unknown_object_name` if CONNAUTH names nothing. The rules then stay as they are.
    Outcome<void> refresh_login_rules();

    /// Takes up CONNAUTH as a start does, even if it names nothing.
    void reload_login_rules();

    /// The channel authentication records.
    [[nodiscard]] ChannelRuleStore& channel_rules() const { return *channel_rules_; }

    /// Where groups and host names are looked up. Null until the server gives one.
    [[nodiscard]] security::Accounts* accounts() const { return accounts_; }
    void use_accounts(security::Accounts& accounts) { accounts_ = &accounts; }

    /// Finds a user's groups, and whether it is an administrator, as the queue manager's own
    /// account is. This is not for the user of a client: see `screen`. `done` may run at once.
    [[nodiscard]] security::Request identify(std::string user,
                                             Callback<security::Identity> done) const;

    [[nodiscard]] AuthorityService& authority() const;
    [[nodiscard]] Events& events() const;
    [[nodiscard]] Ledger& ledger() const;
    [[nodiscard]] Vouchers& vouchers() const;
    [[nodiscard]] ClusterChannels cluster_channels() const;
    [[nodiscard]] ClusterConsole clusters() const;

    /// The caller has checked that this is the queue manager that the application asked for.
    Outcome<std::unique_ptr<Connection>> connect(const Application& application);

    /// Applications' connections that have been neither disconnected nor destroyed.
    [[nodiscard]] std::size_t connection_count() const;

    /// Does with a message that could not reach `intended` what its report options ask.
    void give_up_on(const message::Descriptor& descriptor, SharedBytes body,
                    const Destination& intended, Reason reason, Completion<void> done);

    /// From now on a trigger is logged, and not sent.
    void isolate();

    /// Refuses new connections, and calls and waiting gets that asked to fail if quiescing.
    void quiesce();

    /// Begins a stop: every get, whether it is new, waiting or reading the disk, is refused with
    /// 2162. Otherwise one could remove a message just as its connection is destroyed.
    void refuse_gets();

    /// Ends a stop, once the connections are destroyed: writes the non-persistent messages of each
    /// queue with NPMCLASS(HIGH) to the log. `done` runs when all is durable.
    void keep_for_restart(Job done);

    // Administration. A change takes effect at once; confirm it, and show what these return, only
    // from `when_durable`.

    /// A definition, with live attributes such as CURDEPTH filled in.
    [[nodiscard]] std::optional<objects::Definition> describe(objects::Family family,
                                                              std::string_view name) const;

    /// A definition as it is stored, which is what a change or a copy starts from. Null if there
    /// is none, and valid until anything changes.
    [[nodiscard]] const objects::Definition* stored(objects::Family family,
                                                    std::string_view name) const;

    /// As `describe`, for every name that starts with `prefix`, in order of name. For the
    /// status of topics, `prefix` is a topic string, which may have `+` and `#` in it.
    [[nodiscard]] std::vector<objects::Definition> describe_all(objects::Family family,
                                                                std::string_view prefix) const;

    /// What its queues are doing.
    [[nodiscard]] Monitor monitor() const;

    /// Each condition for triggering, and whether it holds. The name must be a local queue's.
    [[nodiscard]] std::vector<TriggerFinding> explain_triggering(std::string_view queue) const;

    /// Stores a whole definition whose values the caller has checked. The engine sets its dates and
    /// times, and keeps the definition type of an existing local queue.
    ///
    /// Refusals: `object_already_exists`; `unknown_object_name`; `object_type_error` if the name
    /// belongs to another kind; `object_in_use` if it needs force; `q_space_not_available`.
    Outcome<void> define(objects::Definition definition, DefineOptions options);

    /// Refusals: `unknown_object_name`; `object_in_use`, for open handles or uncommitted messages;
    /// `q_not_empty`.
    Outcome<void> remove(objects::Family family, std::string_view name, Purge purge,
                         AuthorityRecords records = AuthorityRecords::remove);

    /// Refusals: `unknown_object_name`; `object_type_error`; `object_in_use`.
    Outcome<void> clear(const QueueName& queue);

    /// Discards the retained publications of the topics that match. Refusal: `no_retained_msg`.
    Outcome<void> clear_retained(std::string_view pattern);

    /// Runs `job` when every change so far is durable, which may be at once. For a clean stop,
    /// destroy the connections, wait for this, and then stop the runtime.
    void when_durable(Job job);

    /// The same, and only if no other replica has taken over. It is for what a partner will act on.
    void when_current(Job job);

private:
    explicit QueueManager(std::unique_ptr<Core> core);

    std::unique_ptr<Core> core_;
    security::LoginRules login_rules_;
    std::shared_ptr<ChannelRuleStore> channel_rules_;
    security::Accounts* accounts_ = nullptr;
};

}  // namespace quoin::engine
