#include "engine/queue_manager.hpp"

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "engine/administration.hpp"
#include "engine/authority/checks.hpp"
#include "engine/authority/service.hpp"
#include "engine/channel_rule_store.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/connection_state.hpp"
#include "engine/core.hpp"
#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/events/events.hpp"
#include "engine/keeping.hpp"
#include "engine/topics/commands.hpp"
#include "engine/topics/topics.hpp"
#include "engine/transit/ledger.hpp"
#include "engine/trigger_conditions.hpp"
#include "engine/vouchers.hpp"
#include "engine/xa/branches.hpp"
#include "security/accounts.hpp"

namespace quoin::engine {

Result<std::unique_ptr<QueueManager>> QueueManager::start(const QueueManagerName& name,
                                                          store::Store& store, Runtime& runtime,
                                                          Diagnostics& diagnostics) {
    auto core = std::make_unique<Core>(name, store, runtime, diagnostics);
    if (const Result<void> loaded = core->directory.load(name); !loaded) {
        return failure_of(loaded);
    }
    core->clusters = std::make_shared<Clusters>(*core);
    core->authority = std::make_unique<AuthorityService>(*core);
    if (const Result<void> loaded = core->authority->load(); !loaded) {
        return failure_of(loaded);
    }
    // These two come before the topics, which would tidy away a queue or a record that only work in
    // doubt still needs.
    core->ledger = std::make_shared<Ledger>(*core);
    if (const Result<void> loaded = core->ledger->load(); !loaded) {
        return failure_of(loaded);
    }
    core->branches = std::make_unique<Branches>(*core);
    if (const Result<void> loaded = core->branches->load(); !loaded) {
        return failure_of(loaded);
    }
    core->topics = std::make_unique<Topics>(*core);
    if (const Result<void> loaded = core->topics->load(); !loaded) {
        return failure_of(loaded);
    }
    auto channel_rules = std::make_shared<ChannelRuleStore>(*core);
    if (const Result<void> loaded = channel_rules->load(); !loaded) {
        return failure_of(loaded);
    }
    if (const Result<void> loaded = core->clusters->load(); !loaded) {
        return failure_of(loaded);
    }
    core->identifiers.emplace(name, store, runtime.wall_time());
    core->vouchers = std::make_shared<Vouchers>(*core->identifiers);
    core->events = std::make_shared<Events>(*core);
    core->delayed.recover();

    std::int64_t recovered = 0;
    for (const auto& [queue_name, queue] : core->directory.queues()) {
        recovered += queue->depth;
        if (queue->available.next_to_expire() != nullptr) {
            core->expiry.arrange_sweep();
        }
    }
    if (recovered > 0) {
        diagnostics.information(fmt::format("Recovered {} persistent messages", recovered));
    }
    std::unique_ptr<QueueManager> started{new QueueManager{std::move(core)}};
    started->channel_rules_ = std::move(channel_rules);
    return started;
}

QueueManager::QueueManager(std::unique_ptr<Core> core) : core_(std::move(core)) {
    reload_login_rules();
    authority().users().look_up_with([this](std::string user, Callback<security::Identity> done) {
        return identify(std::move(user), std::move(done));
    });
}

QueueManager::~QueueManager() = default;

const QueueManagerName& QueueManager::name() const {
    return core_->name;
}

const objects::Definition& QueueManager::definition() const {
    return core_->directory.queue_manager();
}

Outcome<void> QueueManager::refresh_login_rules() {
    const std::string_view source = definition().text(MQCA_CONN_AUTH);
    if (security::login_rules_of(source, stored(objects::Family::authentication, source), 0)
            .is_missing) {
        return refuse(
            Reason::unknown_object_name,
            "CONNAUTH names no AUTHINFO object of type IDPWOS or IDPWLDAP, so the rules for "
            "logging in stay as they were.");
    }
    reload_login_rules();
    return {};
}

void QueueManager::reload_login_rules() {
    const std::string_view source = definition().text(MQCA_CONN_AUTH);
    login_rules_ = security::login_rules_of(source, stored(objects::Family::authentication, source),
                                            login_rules_.generation + 1);
}

AuthorityService& QueueManager::authority() const {
    return *core_->authority;
}

Events& QueueManager::events() const {
    return *core_->events;
}

Ledger& QueueManager::ledger() const {
    return *core_->ledger;
}

Vouchers& QueueManager::vouchers() const {
    return *core_->vouchers;
}

ClusterChannels QueueManager::cluster_channels() const {
    return ClusterChannels{*core_};
}

ClusterConsole QueueManager::clusters() const {
    return ClusterConsole{*core_};
}

security::Request QueueManager::identify(std::string user,
                                         Callback<security::Identity> done) const {
    if (accounts_ != nullptr &&
        // A message holds only the start of a long name.
        (user == accounts_->owner() || user == UserName{accounts_->owner()}.view())) {
        done({.user = std::move(user), .is_administrator = true});
        return {};
    }
    return security::identify(accounts_, login_rules_, std::move(user), std::move(done));
}

Outcome<std::unique_ptr<Connection>> QueueManager::connect(const Application& application) {
    return core_->check_quiescing(!application.is_internal)
        .and_then([&] { return authorize_connection(*core_, application); })
        .map([&] {
            return std::unique_ptr<Connection>{
                new Connection{std::make_shared<ConnectionState>(*core_, application)}};
        });
}

std::size_t QueueManager::connection_count() const {
    return core_->connection_count;
}

void QueueManager::give_up_on(const message::Descriptor& descriptor, SharedBytes body,
                              const Destination& intended, Reason reason, Completion<void> done) {
    auto staging = std::make_unique<Staging>(*core_);
    message::Descriptor letter = descriptor;
    if (letter.message_id.is_none()) {
        letter.message_id = core_->identifiers->next_message_id();
    }
    if (letter.origin == message::OriginContext{}) {
        letter.origin = own_origin(*core_, staging->now());
    }
    const Outcome<void> added = add_undeliverable(
        *staging, {intended.name, intended.queue_manager, reason}, letter, std::move(body));
    if (!added) {
        done(added);
        return;
    }
    Staging::stage(std::move(staging),
                   [this, done = std::move(done)](Outcome<UnitOfWork> staged) mutable {
                       if (staged) {
                           staged->commit(*core_, [done = std::move(done)]() mutable { done({}); });
                       } else {
                           done(failure_of(staged));
                       }
                   });
}

void QueueManager::isolate() {
    core_->is_isolated = true;
}

void QueueManager::quiesce() {
    core_->is_quiescing = true;
    core_->wake_all_gets();
    core_->clusters->enquiries.release();
}

void QueueManager::refuse_gets() {
    core_->is_stopping = true;
    core_->wake_all_gets();
}

void QueueManager::keep_for_restart(Job done) {
    engine::keep_for_restart(*core_, std::move(done));
}

std::optional<objects::Definition> QueueManager::describe(objects::Family family,
                                                          std::string_view name) const {
    if (family == objects::Family::subscription_status) {
        return describe_subscription_status(*core_, name);
    }
    const objects::Definition* definition = stored(family, name);
    if (definition == nullptr) {
        return std::nullopt;
    }
    return family == objects::Family::queue ? core_->directory.find_queue(name)->describe()
                                            : *definition;
}

const objects::Definition* QueueManager::stored(objects::Family family,
                                                std::string_view name) const {
    if (is_subscription(family, name)) {
        const SubscriptionReference found = core_->topics->subscriptions.find(name);
        return found ? &found->definition : nullptr;
    }
    return core_->directory.find(family, name);
}

std::vector<objects::Definition> QueueManager::describe_all(objects::Family family,
                                                            std::string_view prefix) const {
    if (family == objects::Family::topic_status) {
        return describe_topics(*core_, prefix);
    }
    if (family == objects::Family::subscription || family == objects::Family::subscription_status) {
        return describe_subscriptions(*core_, family, prefix);
    }
    std::vector<objects::Definition> found;
    for (const std::string_view object : core_->directory.names(family, prefix)) {
        found.push_back(describe(family, object).value());
    }
    return found;
}

std::vector<TriggerFinding> QueueManager::explain_triggering(std::string_view queue) const {
    const QueueReference found = core_->directory.find_queue(queue);
    invariant(found && found->is(objects::Kind::local_queue), "only a local queue triggers");
    return TriggerState{*core_, *found}.explain();
}

Outcome<void> QueueManager::define(objects::Definition definition, DefineOptions options) {
    return define_object(*core_, std::move(definition), options).map([this] {
        core_->wakeups.run();
    });
}

Outcome<void> QueueManager::remove(objects::Family family, std::string_view name, Purge purge,
                                   AuthorityRecords records) {
    return remove_object(*core_, family, name, purge, records);
}

Outcome<void> QueueManager::clear(const QueueName& queue) {
    return clear_queue(*core_, queue.view());
}

Outcome<void> QueueManager::clear_retained(std::string_view pattern) {
    return engine::clear_retained(*core_, pattern);
}

void QueueManager::when_durable(Job job) {
    core_->store.when_durable(std::move(job));
}

void QueueManager::when_current(Job job) {
    core_->store.when_current(std::move(job));
}

}  // namespace quoin::engine
