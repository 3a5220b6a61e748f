#include "replica/participant.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace quoin::replica {
namespace {

constexpr int heartbeats_per_timeout = 5;
/// How much faster the clock runs when the leader's link has ended, which is mostly its death.
constexpr int haste = 4;

RaftSetup raft_setup_of(const Surroundings& surroundings) {
    const auto timeout = static_cast<std::uint32_t>(surroundings.setup.timeout.count());
    return {.id = surroundings.state.id,
            .seed = static_cast<std::uint32_t>(surroundings.setup.randomness),
            .election_milliseconds = timeout,
            .heartbeat_milliseconds = timeout / heartbeats_per_timeout};
}

std::vector<RaftRun> runs_in(const store::History& history) {
    std::vector<RaftRun> runs;
    const std::span terms = history.terms();
    std::uint64_t done = history.base().index;
    for (std::size_t place = 0; place < terms.size(); ++place) {
        const std::uint64_t last =
            place + 1 < terms.size() ? terms[place + 1].index - 1 : history.last_index();
        runs.push_back({terms[place].term, static_cast<std::uint32_t>(last - done)});
        done = last;
    }
    return runs;
}

}  // namespace

Participant::Participant(Surroundings& surroundings, store::Store& store, Membership membership)
    : surroundings_(surroundings),
      store_(store),
      log_(store.replicated_log()),
      consensus_(raft_setup_of(surroundings)),
      membership_(std::move(membership)),
      written_(log_.written_index()),
      forgotten_(log_.history().base().index),
      kept_after_(forgotten_) {}

void Participant::start() {
    log_.listen(*this);
    State state = surroundings_.state;
    // The library lets a sole voter lead on in the same term. But the others may have been sent
    // entries of that term which a crash has taken from this log.
    if (const Member* const own = membership_.find(state.id);
        own != nullptr && own->is_voter && membership_.voter_count() == 1) {
        ++state.term;
        state.vote = state.id;
    }
    const store::EntryNumber base = log_.history().base();
    decide({.type = raft_event_start,
            .term = state.term,
            .vote = state.vote,
            .index = base.index,
            .index_term = base.term},
           runs_in(log_.history()), &membership_);
}

void Participant::decide(const RaftEvent& event, std::span<const RaftRun> runs,
                         const Membership* membership) {
    if (surroundings_.is_halted) {
        return;
    }
    const Decision decision = consensus_.step(event, runs, membership);
    if (take_in(decision)) {
        send_messages(decision);
        submit();
        note_agreement();
    }
}

bool Participant::take_in(const Decision& decision) {
    State& state = surroundings_.state;
    if (decision.failure != nullptr) {
        return surroundings_.require(
            fail(fmt::format("The consensus library has failed: {}", decision.failure)));
    }
    if (decision.term != state.term || decision.vote != state.vote) {
        state.term = decision.term;
        state.vote = decision.vote;
        if (!surroundings_.save_state()) {
            return false;
        }
    }
    if (decision.leader == state.id) {
        if (!followers_) {
            take_lead();
        }
        return true;
    }
    if (!followers_) {
        return true;
    }
    followers_.reset();
    store_.set_lack_of_room_elsewhere(std::nullopt);
    if (!resignation_) {
        surroundings_.log.warning(
            "This replica no longer leads: a majority has not answered it, or has chosen another");
    }
    if (is_active_ || resignation_) {
        // Its successor may need its vote.
        send_messages(decision);
        surroundings_.end_life();
    }
    return !surroundings_.is_halted;
}

void Participant::send_messages(const Decision& decision) {
    for (const RaftMessage& message : decision.messages) {
        const Peer* const peer = surroundings_.find_member(message.peer);
        if (peer != nullptr && message.type == raft_type_append) {
            followers_->feed_of(*peer).offer(message);
        } else if (peer != nullptr) {
            surroundings_.send(*peer, RaftFrame{message});
        }
    }
}

void Participant::note_agreement() {
    const std::uint64_t agreed = consensus_.standing().commit_index;
    if (surroundings_.is_halted) {
        return;
    }
    log_.agree(agreed);
    if (membership_index_ && *membership_index_ <= agreed) {
        const std::uint64_t index = *std::exchange(membership_index_, std::nullopt);
        decide({.type = raft_event_members_agreed, .index = index}, {}, &membership_);
    }
    activate_if_due();
}

void Participant::on_written() {
    // While it hands over, a leader may write entries that the library has not been given.
    const std::uint64_t index = std::min(log_.written_index(), consensus_.standing().last_index);
    if (index > written_) {
        written_ = index;
        decide({.type = raft_event_written, .index = index});
    }
}

void Participant::on_damage() {
    State& state = surroundings_.state;
    if (state.soundness == Soundness::sound && !surroundings_.is_halted) {
        state.soundness = Soundness::damaged;
        surroundings_.log.error(
            "This replica's store is damaged. It will take a new copy when the others are in sync");
        surroundings_.save_state();
    }
}

void Participant::tick() {
    pass_time();
    if (followers_ && !surroundings_.is_halted) {
        lead();
    }
    keep_what_is_needed();
    if (const Peer* const peer = leader();
        peer != nullptr && std::exchange(announced_leader_, peer->status->id) != peer->status->id) {
        surroundings_.log.information(fmt::format("Following replica {}", peer->name));
    }
}

void Participant::pass_time() {
    if (const Peer* const peer = leader(); peer != nullptr || followers_) {
        hasty_ticks_ = 0;
        if (peer != nullptr && peer->silent_ticks < 0) {
            return;
        }
    }
    hasty_ticks_ = std::max(hasty_ticks_ - 1, 0);
    if (consensus_.pass(surroundings_.tick() * (hasty_ticks_ > 0 ? haste : 1))) {
        decide({.type = raft_event_timeout});
    }
}

void Participant::keep_what_is_needed() {
    if (followers_) {
        kept_after_ = followers_->needed_after();
    } else if (const Peer* const peer = leader(); peer != nullptr && peer->status->is_leader) {
        kept_after_ = peer->status->kept_after;
    }
    log_.keep_after(kept_after_);
    if (const std::uint64_t base = log_.history().base().index; base > forgotten_) {
        forgotten_ = base;
        decide({.type = raft_event_forgotten, .index = base});
    }
}

const Peer* Participant::leader() const {
    return surroundings_.find_member(consensus_.standing().leader);
}

bool Participant::needs_copy() const {
    return !log_.history().has_passed(wanted_from_copy_);
}

void Participant::on_unlinked(const Peer& peer) {
    if (followers_) {
        followers_->feed_of(peer).restart();
    } else if (&peer == leader()) {
        hasty_ticks_ = 2 * ticks_per_timeout;
        announced_leader_ = 0;
    }
}

void Participant::receive(const Peer& peer, const RaftFrame& frame) {
    RaftFrame own = frame;
    RaftMessage& message = own.message;
    message.peer = peer.status->id;
    if (message.type == raft_type_append) {
        receive_append(peer, own);
    } else if (message.type == raft_type_snapshot) {
        // The library never hears of a copy: this replica starts again with it.
        wanted_from_copy_ = {message.index, message.index_term};
    } else {
        if (followers_ && message.type == raft_type_append_result &&
            message.term == surroundings_.state.term) {
            followers_->feed_of(peer).note(message);
        }
        decide({.type = raft_event_receive, .message = message});
    }
}

void Participant::receive_append(const Peer& peer, const RaftFrame& frame) {
    const Result<std::vector<AppendStep>> steps = steps_of(frame, log_.history().base());
    if (!steps) {
        surroundings_.disown(peer, steps.error().message);
        return;
    }
    const std::uint64_t before = log_.history().last_index();
    static_cast<void>(
        std::ranges::all_of(*steps, [this](const AppendStep& step) { return append(step); }));
    if (log_.history().last_index() > before) {
        log_.write_accepted();
    }
}

bool Participant::append(const AppendStep& step) {
    const RaftRun run{step.entries.empty() ? 0 : step.entries.front().entry.number.term,
                      static_cast<std::uint32_t>(step.entries.size())};
    const Decision decision =
        consensus_.step({.type = raft_event_receive, .message = step.message}, {&run, 1},
                        step.membership ? &*step.membership : nullptr);
    if (!take_in(decision)) {
        return false;
    }
    if (const std::uint64_t first = decision.first_new_index; first != 0) {
        if (first <= log_.history().last_index()) {
            withdraw_from(first);
            return false;
        }
        for (const ArrivedEntry& arrived :
             std::span{step.entries}.subspan(first - step.message.index - 1)) {
            if (!surroundings_.require(log_.accept(arrived.entry, arrived.whole))) {
                return false;
            }
        }
        if (step.membership) {
            membership_ = *step.membership;
            membership_index_ = first;
        }
    }
    send_messages(decision);
    note_agreement();
    return !surroundings_.is_halted && step.message.term == decision.term &&
           std::ranges::all_of(decision.messages,
                               [](const RaftMessage& each) { return each.rejected_index == 0; });
}

void Participant::withdraw_from(std::uint64_t index) {
    surroundings_.log.information(
        fmt::format("Withdrawing {} entries of the log that the group never confirmed",
                    log_.history().last_index() + 1 - index));
    surroundings_.is_halted = true;
    log_.withdraw_from(index, [this] { surroundings_.end_life(); });
}

}  // namespace quoin::replica
