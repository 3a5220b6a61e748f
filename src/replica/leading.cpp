// What a participant does only while it leads.

#include <algorithm>

#include <fmt/core.h>

#include "replica/participant.hpp"

namespace quoin::replica {
namespace {

/// Several times what an engine takes to list a store's messages and read its definitions.
std::chrono::milliseconds time_to_start(const store::Catalog& catalog) {
    const std::size_t microseconds =
        (2 * catalog.messages().size()) + (50 * catalog.definitions().size());
    return std::chrono::milliseconds{microseconds / 1000};
}

}  // namespace

void Participant::take_lead() {
    // If the library has made a first entry of the term, this is it.
    log_.begin_term(surroundings_.state.term);
    followers_.emplace(surroundings_, log_, membership_);
    surroundings_.log.information(
        fmt::format("This replica leads the group, in term {}", surroundings_.state.term));
}

void Participant::submit() {
    const std::uint64_t count = log_.history().last_index() - consensus_.standing().last_index;
    if (followers_ && count > 0 && !(resignation_ && resignation_->has_invited)) {
        const RaftRun run{surroundings_.state.term, static_cast<std::uint32_t>(count)};
        decide({.type = raft_event_submit}, {&run, 1});
    }
}

void Participant::lead() {
    if (resignation_) {
        go_on_resigning();
        return;
    }
    store_.set_lack_of_room_elsewhere(followers_->lack_of_room());
    // A change before an entry of this term is agreed could make two majorities that never meet.
    if (followers_->is_milestone_durable() && !membership_index_) {
        change_members();
    }
    if (surroundings_.state.soundness == Soundness::damaged && followers_ &&
        followers_->has_sound_successor() && !std::exchange(has_said_unfit_, true)) {
        is_active_ ? surroundings_.owner.on_unfit() : resign({});
    }
}

void Participant::change_members() {
    std::optional<MembershipChange> change = next_change(membership_, followers_->present());
    if (!change) {
        return;
    }
    submit();
    surroundings_.log.information(change->description);
    membership_ = std::move(change->membership);
    store_.commit(setting(membership_));
    store_.when_durable([] {});
    membership_index_ = log_.history().last_index();
    followers_->note_milestone();
    const RaftRun run{surroundings_.state.term, 1};
    decide({.type = raft_event_submit}, {&run, 1}, &membership_);
}

void Participant::activate_if_due() {
    const auto is_due = [this] {
        return followers_ && !is_active_ && !resignation_ && !surroundings_.is_halted &&
               membership_.is_formed && followers_->is_milestone_durable();
    };
    if (!is_due()) {
        return;
    }
    surroundings_.runtime.soon([this, is_due] {
        if (!is_due()) {
            return;
        }
        is_active_ = true;
        const auto patience = surroundings_.setup.timeout + time_to_start(log_.catalog());
        for (const Peer& peer : surroundings_.peers) {
            surroundings_.send(peer, Patience{static_cast<std::uint32_t>(patience.count())});
        }
        store_.discard_uncommitted();
        surroundings_.owner.on_active(store_);
    });
}

void Participant::resign(std::string successor) {
    if (!followers_) {
        surroundings_.end_life();
    } else if (!resignation_) {
        resignation_ = {std::move(successor)};
        go_on_resigning();
    }
}

/// The library would invite a successor that lacks entries, and that one would decline.
void Participant::go_on_resigning() {
    std::vector<const Feed*> successors = followers_->successors();
    if (--resignation_->ticks_left < 0 || (successors.empty() && !resignation_->has_invited)) {
        surroundings_.log.warning("No other replica has taken over");
        surroundings_.end_life();
        return;
    }
    if (resignation_->has_invited) {
        return;
    }
    const auto named = std::ranges::find(successors, resignation_->successor,
                                         [](const Feed* feed) { return feed->peer.name; });
    const Feed& chosen = **(named == successors.end() ? successors.begin() : named);
    if (chosen.held() == consensus_.standing().last_index) {
        surroundings_.log.information(fmt::format("Handing over to replica {}", chosen.peer.name));
        resignation_->has_invited = true;
        decide({.type = raft_event_hand_over, .vote = chosen.peer.status->id});
    }
}

}  // namespace quoin::replica
