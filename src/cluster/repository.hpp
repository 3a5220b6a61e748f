// One member's repository for one cluster: a state machine that reads and drafts letters.
//
// Each member sends its own records to the full repositories that it trusts, and subscribes there:
// a partial one to the names that it has asked about, and a full one to everything. The newest
// version of a record wins, so the order in which they come does not matter. Nothing waits in
// memory to be sent: a letter is drafted from what has changed since the last, so a crash or a full
// disk only delays it.
//
// The owner commits `take_writes` together with the get or the put of each letter.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "cluster/state.hpp"

namespace quoin::cluster {

/// An owner issues each record again after the first. The log warns of one that is older than the
/// second, and after the third it is dropped.
inline constexpr std::chrono::days renewal_age{27};
inline constexpr std::chrono::days overdue_age{30};
inline constexpr std::chrono::days expiry_age{90};
inline constexpr std::chrono::hours sweep_interval{1};

/// Of the names that one member may ask about, and of those among them that nothing has.
inline constexpr std::size_t most_questions = 100'000;
inline constexpr std::size_t most_idle_questions = 4'096;

/// What the channel that brought a letter has shown of its writer.
struct Postmark {
    QueueManagerName writer;
    /// The subject of its certificate, if it has shown one.
    std::string certificate;
};

struct Draft {
    QueueManagerName reader;
    Letter letter;
    Change told = 0;
    std::uint64_t round = 0;
};

class Repository {
public:
    /// Hears of each record that comes, changes or goes. One that goes is given as withdrawn. It
    /// must not change the repository.
    using Observer = std::function<void(const Record&)>;
    using Clock = std::function<WallTime()>;

    Repository(const ClusterName& cluster, const Member& self, Clock clock,
               Diagnostics& diagnostics, Observer observer);

    Result<void> load(std::string_view key, ByteView value) { return state_.load(key, value); }
    Writes take_writes() { return std::exchange(state_.writes, {}); }

    [[nodiscard]] const State& state() const { return state_; }
    [[nodiscard]] const Table& table() const { return state_.table; }
    [[nodiscard]] const Standing& standing() const { return state_.standing; }
    [[nodiscard]] const Member& self() const { return self_; }

    /// Whether a newer queue manager has joined under its name.
    [[nodiscard]] bool is_superseded(const Member& member) const;
    [[nodiscard]] bool has_upstream() const;
    [[nodiscard]] bool has_heard_from(const QueueManagerName& name) const;
    /// Why a CLUSSDR that has led to this queue manager is of no use, or nothing.
    [[nodiscard]] std::string fault_of(const QueueManagerName& partner) const;

    // declaring.cpp: what this member says of itself.

    void set_role(bool is_member, bool is_full);
    void set_suspended(bool is_suspended, bool is_forced = false);
    /// Issues a new version, if that is a change.
    void declare(Subject subject, std::string_view name, Attributes attributes);
    void withdraw(Subject subject, std::string_view name);
    [[nodiscard]] std::vector<std::string> declared(Subject subject) const;

    // repository.cpp: whom it trusts, and what it asks.

    void introduce(const ChannelName& channel, Introduction introduction);
    void forget_introduction(const ChannelName& channel);

    /// Does nothing in a full repository, or if it has asked before.
    void ask(const Name& name);
    /// Whether all that the cluster has under the name is here, with the ways to it.
    [[nodiscard]] bool is_settled(const Name& name) const;

    // A full repository that knows nothing of a name may only be behind the others. So that answer
    // settles nothing until they have answered too.
    /// When the oldest such wait began, if there is any.
    [[nodiscard]] std::optional<WallTime> awaiting_since() const;
    /// Says whether it has given up on any.
    bool stop_awaiting(WallTime::duration patience,
                       const std::function<bool(const QueueManagerName&)>& can_be_reached);

    // reading.cpp and drafting.cpp: letters.

    void read(const Postmark& postmark, const Letter& letter);

    /// Those for whom there may be a letter.
    [[nodiscard]] std::vector<QueueManagerName> readers_due() const;
    /// It ends with the record that takes it past `length`. Nothing if there is nothing to say.
    std::optional<Draft> draft(const QueueManagerName& name, std::size_t length);
    void note_sent(const Draft& draft);
    /// There is no channel to it, and so what it was last sent may never arrive.
    void note_unreachable(const QueueManagerName& name);
    /// A letter from it has had to be discarded.
    void note_missed(const QueueManagerName& name);
    /// It has lost what it was told.
    void note_forgetful(const QueueManagerName& name);

    // upkeep.cpp.

    /// Renews, expires and tidies. It is due every `sweep_interval`.
    void sweep();
    /// REFRESH CLUSTER.
    void refresh(bool forgets_repositories);
    /// RESET CLUSTER, in a full repository.
    void expel(const Member& member, bool removes_queues);

private:
    /// Whether only this one tells everything again, or the other is asked to as well.
    enum class Ways : bool { one, both };

    struct Awaited {
        WallTime since;
        std::vector<QueueManagerName> repositories;
    };

    // repository.cpp
    [[nodiscard]] MemberId newest_id(const QueueManagerName& name) const;
    [[nodiscard]] const Record* channel_of(const QueueManagerName& name) const;
    [[nodiscard]] bool has_any(const Name& name) const;
    [[nodiscard]] bool is_pointed_at(const QueueManagerName& name) const;
    [[nodiscard]] bool may_be_full(const QueueManagerName& name) const;
    void warn_of_partial(const QueueManagerName& name) const;
    bool trust(const QueueManagerName& name);
    bool extend_trust();
    void review(const QueueManagerName& name, Correspondent& correspondent);
    void review();
    void start_afresh(const QueueManagerName& name, Ways ways);
    void start_afresh_with_all(Ways ways);
    void ask_once(const Name& name);
    void enter(Record record, const QueueManagerName& source);
    void drop(const Key& key);

    // declaring.cpp
    void issue(Record record, Version after = 0);
    void restate_channels();

    // reading.cpp
    [[nodiscard]] bool admits(const Postmark& postmark) const;
    void keep_in_step(const QueueManagerName& name, const Letter& letter);
    void mend(const QueueManagerName& name, Ways ways);
    void note_role(const QueueManagerName& name, const Letter& letter);
    void read_records(const QueueManagerName& name, const Letter& letter, bool is_believed);
    [[nodiscard]] bool is_wanted(const Key& key, bool is_believed) const;
    void accept_provisionally(const Record& channel);
    void accept(const Record& record, const QueueManagerName& source);
    void ask_about(const Record& record);
    void note_member(const Record& channel, bool is_new);
    void correct(const Record& claimed);
    void read_questions(const QueueManagerName& name, const Letter& letter);
    void read_answers(const QueueManagerName& writer, const Letter& letter);

    // drafting.cpp
    [[nodiscard]] bool concerns(const Entry& entry, const QueueManagerName& name,
                                const Correspondent& reader) const;
    bool fill(Draft& draft, const Correspondent& reader, std::size_t length) const;

    // upkeep.cpp
    bool age(const Key& key);
    void drop_idle_questions(std::size_t most, WallTime::duration longest);
    void forget_what_was_learnt(bool forgets_repositories);
    void drop_doubted();

    State state_;
    Member self_;
    Clock clock_;
    Diagnostics& diagnostics_;
    Observer observer_;
    std::map<Name, Awaited> awaited_;
    std::uint64_t last_round_ = 0;
    bool has_doubts_ = false;
    /// How many questions there may be before the idle ones are counted again.
    std::size_t tidy_at_ = most_idle_questions;
};

}  // namespace quoin::cluster
