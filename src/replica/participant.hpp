// A replica with an open store, taking part in its group's consensus. It gives the library what
// happens, and carries out what that decides. leading.cpp has what only a leader does.
//
// The Replica owns it. Engine thread only.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "replica/appending.hpp"
#include "replica/consensus.hpp"
#include "replica/followers.hpp"
#include "store/store.hpp"

namespace quoin::replica {

class Participant final : private store::ReplicatedLog::Listener {
public:
    Participant(Surroundings& surroundings, store::Store& store, Membership membership);

    Participant(const Participant&) = delete;
    Participant& operator=(const Participant&) = delete;

    void start();
    void tick();

    /// The peer is a member of this group.
    void receive(const Peer& peer, const RaftFrame& frame);
    void on_unlinked(const Peer& peer);

    /// Hands the lead to the replica of that name, or else to the best, and ends this life.
    void resign(std::string successor);

    /// Null unless this one leads.
    [[nodiscard]] Followers* followers() { return followers_ ? &*followers_ : nullptr; }
    [[nodiscard]] const Followers* followers() const { return followers_ ? &*followers_ : nullptr; }
    [[nodiscard]] bool is_active() const { return is_active_; }
    [[nodiscard]] bool is_resigning() const { return resignation_.has_value(); }

    /// Null unless another leads, and is linked.
    [[nodiscard]] const Peer* leader() const;

    /// Whether the leader no longer has the entries that this one lacks.
    [[nodiscard]] bool needs_copy() const;

    [[nodiscard]] store::ReplicatedLog& log() const { return log_; }
    [[nodiscard]] std::uint64_t kept_after() const { return kept_after_; }

    void on_damage() override;

private:
    struct Resignation {
        std::string successor;
        int ticks_left = 4 * ticks_per_timeout;
        bool has_invited = false;
    };

    void on_write_begun() override { submit(); }
    void on_written() override;

    /// Has the library take a step, and does all that follows from it.
    void decide(const RaftEvent& event, std::span<const RaftRun> runs = {},
                const Membership* membership = nullptr);
    /// Notes the vote and the role. Says whether this life goes on.
    bool take_in(const Decision& decision);
    void send_messages(const Decision& decision);
    void note_agreement();

    void pass_time();
    void keep_what_is_needed();

    void receive_append(const Peer& peer, const RaftFrame& frame);
    /// Says whether the logs match so far.
    bool append(const AppendStep& step);
    void withdraw_from(std::uint64_t index);

    // leading.cpp
    void take_lead();
    void submit();
    void lead();
    void change_members();
    void activate_if_due();
    void go_on_resigning();

    Surroundings& surroundings_;
    store::Store& store_;
    store::ReplicatedLog& log_;
    Consensus consensus_;

    /// The last that the log has, and the index of its entry until the group has agreed on that.
    Membership membership_;
    std::optional<std::uint64_t> membership_index_;

    // What the library has been told.
    std::uint64_t written_;
    std::uint64_t forgotten_;

    std::uint64_t kept_after_;
    /// An entry that the leader says that this one must get from a copy.
    store::EntryNumber wanted_from_copy_;
    MemberId announced_leader_ = 0;
    int hasty_ticks_ = 0;

    std::optional<Followers> followers_;
    bool is_active_ = false;
    bool has_said_unfit_ = false;
    std::optional<Resignation> resignation_;
};

}  // namespace quoin::replica
