// The channel authentication records, kept in step with the store. It checks no rule: its callers
// have. The queue manager owns it. Engine thread only.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "security/rule_book.hpp"
#include "security/screening.hpp"

namespace quoin::store {
class Transaction;
}

namespace quoin::engine {

struct Core;
class QueueManager;

class ChannelRuleStore {
public:
    explicit ChannelRuleStore(Core& core) : core_(core) {}

    /// A queue manager that has never had the default records gets them.
    Result<void> load();

    [[nodiscard]] const security::RuleBook& book() const { return book_; }

    /// Adds a record or replaces the one with its key, and sets its date and time.
    /// Refusal: `q_space_not_available`.
    Outcome<void> save(const security::ChannelRule& rule);

    /// The keys are those of records that exist. They go together or not at all.
    void erase(std::span<const security::ChannelRule::Key> keys);

private:
    Result<void> load_rule(std::string_view number, ByteView stored);
    void save_in(store::Transaction& transaction, objects::Definition definition);

    Core& core_;
    security::RuleBook book_;
    /// A record is stored under a number, so that how keys are made is free to change.
    std::map<security::ChannelRule::Key, std::uint64_t> numbers_;
    std::uint64_t last_number_ = 0;
};

/// Null with CHLAUTH(DISABLED).
const security::RuleBook* rules_in_force(const QueueManager& queue_manager);

/// Applies the queue manager's present rules: see security::screen.
[[nodiscard]] security::Request screen(const QueueManager& queue_manager,
                                       security::Candidate candidate,
                                       Callback<security::Verdict> done);

}  // namespace quoin::engine
