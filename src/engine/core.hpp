// The state that all of a queue manager's connections share, and the few changes to it that more
// than one verb makes.
#pragma once

#include <cstddef>
#include <memory>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"
#include "engine/delayed_messages.hpp"
#include "engine/directory.hpp"
#include "engine/expiry.hpp"
#include "engine/identifier_source.hpp"
#include "engine/requests.hpp"
#include "engine/wakeups.hpp"
#include "store/store.hpp"

namespace quoin::engine {

class AuthorityService;
class Branches;
struct Clusters;
class Events;
class Ledger;
struct Topics;
class Vouchers;

struct Core {
    QueueManagerName name;
    store::Store& store;
    Runtime& runtime;
    Diagnostics& diagnostics;
    Directory directory{store, runtime};
    /// Made once the directory has loaded, so that data that is refused is not written to.
    std::optional<IdentifierSource> identifiers;
    Expiry expiry{*this};
    DelayedMessages delayed{*this};
    Wakeups wakeups;
    ArrivalTimes arrivals;
    Totals totals;
    /// Made once the directory has loaded.
    std::unique_ptr<Topics> topics;
    std::unique_ptr<Branches> branches;
    std::shared_ptr<Ledger> ledger;
    std::unique_ptr<AuthorityService> authority;
    std::shared_ptr<Events> events;
    std::shared_ptr<Vouchers> vouchers;
    std::shared_ptr<Clusters> clusters;
    std::size_t connection_count = 0;
    bool is_quiescing = false;
    bool is_stopping = false;
    /// No trigger message is sent, so that no program is started.
    bool is_isolated = false;

    [[nodiscard]] std::int32_t attribute(objects::Selector selector) const {
        return directory.queue_manager().integer(selector);
    }

    /// Refuses a call that asked to fail if quiescing.
    [[nodiscard]] Outcome<void> check_quiescing(bool should_fail) const;

    /// Refuses a definition that would take space on a full disk.
    [[nodiscard]] Outcome<void> check_room_for_object() const;

    void wake_all_gets();

    // After these, the caller runs the wakeups.

    /// Lets gets see a message that already counts in the queue's depth.
    void make_available(const QueueReference& queue, const store::Message& message);

    /// Saves a changed definition, and has waiting gets and triggering take note of it.
    void redefine(objects::Definition definition);

    /// Takes every committed message off a queue, for the caller to commit.
    static store::Transaction purge(Queue& queue);

    void delete_queue(const QueueReference& queue,
                      AuthorityRecords records = AuthorityRecords::remove);
};

}  // namespace quoin::engine
