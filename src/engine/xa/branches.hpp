// The queue manager's branches of global transactions, kept in step with the store. It checks no
// rule of XA: its callers have.
//
// Each step of a prepared branch is one commit in the store. Preparing writes its record and holds
// its messages. The outcome enqueues, removes or releases them, and removes or rewrites the record.
// So a crash finds a branch wholly before or wholly after any step.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/xa.hpp"
#include "engine/connection_state.hpp"

namespace quoin::engine {

/// What is kept of a connection from its first xa_open.
struct XaSession {
    /// The branches, not yet prepared, in which it has taken part.
    std::set<Xid> branches;
    /// The number of the branch on which it works, or last worked.
    std::uint64_t latest = 0;
    /// While a recovery scan is open, the last XID that it gave.
    std::optional<Xid> scan;
};

enum class Association : std::uint8_t { active, suspended, ended };

struct Participant {
    ConnectionState* connection;
    Association association;
};

struct Branch {
    /// Until it is prepared the state is `active`, and the participants say more.
    BranchRecord record;
    /// All its work, except what an active participant has in its own unit.
    UnitOfWork work;
    /// None once it is prepared. A connection is taken out before it goes.
    std::vector<Participant> participants;
    /// If it can only be rolled back, why.
    std::optional<std::string> doom;
    /// Set while it is not prepared and has no participant.
    std::optional<TimerId> orphan_timer;
    /// Whether it has come through a restart, which its trigger messages have not.
    bool was_recovered = false;

    [[nodiscard]] bool has(Association association) const;
    [[nodiscard]] bool is_in_use() const {
        return has(Association::active) || has(Association::suspended);
    }
    /// Null if it has taken no part.
    Participant* participant(const ConnectionState& connection);
};

enum class Decision : bool { roll_back, commit };

class Branches {
public:
    using Table = std::map<Xid, Branch>;

    explicit Branches(Core& core) : core_(core) {}

    /// Takes up the stored branches, and the messages that they hold. The directory has loaded.
    Result<void> load();

    [[nodiscard]] const Table& all() const { return table_; }

    // These give null if there is none.
    Branch* find(const Xid& xid);
    Branch* find(std::uint64_t number);

    Branch& add(const Xid& xid, const Application& application);

    /// The connection has not taken part before.
    void enlist(Branch& branch, ConnectionState& connection);

    /// A full disk must still be drained, by XA too, so it takes a bounded amount of work in doubt.
    [[nodiscard]] bool has_room_to_prepare(const Branch& branch) const;

    // Each of these takes effect at once, and runs `done` when that is durable.

    void prepare(Branch& branch, Job done);

    /// Ends the branch, whether or not it is prepared.
    void finish(Branch& branch, Decision decision, Job done);

    /// Ends a prepared branch's work, and remembers the decision until it is forgotten.
    void decide_heuristically(Branch& branch, Decision decision, Job done);

    void forget(Branch& branch, Job done);

    /// Takes a connection that is going out of its unprepared branches. One that it has ended and
    /// left in good order waits a while for the transaction manager. The others are doomed, and
    /// their work joins the connection's own, for it to back out.
    void abandon(ConnectionState& connection);

private:
    Result<void> load_record(ByteView stored);
    Result<void> load_messages();
    void report_recovered() const;
    UnitOfWork take_work(Branch& branch);
    void end_held(UnitOfWork work, Decision decision, store::Transaction change, Job done);
    void erase(Branch& branch);
    void limit_life(Branch& branch);
    void cancel_limit(Branch& branch);
    void dismiss_participants(Branch& branch);

    Core& core_;
    Table table_;
};

}  // namespace quoin::engine
