#include "replica/rebuilder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "replica/image_files.hpp"

namespace quoin::replica {

void Rebuilder::tick() {
    resting_ticks_ = std::max(resting_ticks_ - 1, 0);
    const Peer* const leader =
        participant_ != nullptr ? participant_->leader() : surroundings_.claimed_leader();
    if (copying_ || resting_ticks_ > 0 || leader == nullptr ||
        leader->status->store_format > store::format_version ||
        (participant_ != nullptr && !participant_->needs_copy() && !may_be_mended(*leader))) {
        return;
    }
    surroundings_.log.information(
        fmt::format("Fetching a copy of the store from replica {}", leader->name));
    copying_.emplace(surroundings_, *leader, ++attempts_, [this](const Result<Copy>& copy) {
        copy ? adopt(*copy) : give_up(copy.error().message);
    });
}

/// A replica that is made anew has no vote for a moment, so damaged ones take turns.
bool Rebuilder::may_be_mended(const Peer& leader) const {
    const auto goes_first = [&](const Peer& peer) {
        return !peer.status || (peer.status->soundness == Soundness::damaged && &peer != &leader &&
                                peer.name < surroundings_.setup.name);
    };
    return surroundings_.state.soundness == Soundness::damaged && leader.status &&
           &leader == participant_->leader() && leader.status->is_leader &&
           std::ranges::all_of(leader.status->progress, &Progress::is_in_sync) &&
           std::ranges::none_of(surroundings_.peers, goes_first);
}

void Rebuilder::adopt(const Copy& copy) {
    State& state = surroundings_.state;
    // The copy ends in its donor's term, and only the latest leader has all that was confirmed.
    if (participant_ != nullptr && copy.last_entry.term < state.term) {
        give_up("another has been elected since");
        return;
    }
    // A log that has come through the copy's last entry may hold later ones that it has promised to
    // keep. Any other holds nothing that counts and that the copy lacks.
    if (participant_ == nullptr || participant_->log().history().has_passed(copy.last_entry)) {
        if (participant_ != nullptr && !may_be_mended(copying_->donor)) {
            give_up("it is not needed just now");
            return;
        }
        state = {.group = copy.group, .id = surroundings_.setup.randomness};
    }
    if (copy.last_entry.term > state.term) {
        state.term = copy.last_entry.term;
        state.vote = 0;
    }
    if (copy.is_damaged) {
        surroundings_.log.error(
            "The copy of the store is damaged, and no replica has a better one");
    }
    state.soundness = copy.is_damaged ? Soundness::beyond_mending : Soundness::sound;
    state.swap = Swap::removing_old;
    if (surroundings_.require(participant_ == nullptr ? create_state(surroundings_.disk, state)
                                                      : write_state(surroundings_.disk, state))) {
        surroundings_.log.information("The copy of the store has arrived");
        surroundings_.end_life();
    }
}

void Rebuilder::give_up(std::string_view cause) {
    surroundings_.log.warning(fmt::format("Gave up the copy of the store from replica {}: {}",
                                          copying_->donor.name, cause));
    copying_.reset();
    resting_ticks_ = static_cast<int>(std::min(attempts_, 60U)) * ticks_per_timeout;
    // If this fails, the next attempt or the next start does it.
    surroundings_.runtime.offload(
        Lane::housekeeping,
        [&disk = surroundings_.disk] { static_cast<void>(remove_incoming(disk)); }, [] {});
}

void Rebuilder::on_unlinked(const Peer& peer) {
    if (copying_ && &copying_->donor == &peer) {
        give_up("the link has ended");
    }
}

}  // namespace quoin::replica
