#include "replica/followers.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>

namespace quoin::replica {

Followers::Followers(const Surroundings& surroundings, store::ReplicatedLog& log,
                     const Membership& membership)
    : surroundings_(surroundings), log_(log), membership_(membership) {
    for (const Peer& peer : surroundings.peers) {
        feeds_.emplace_back(surroundings, log, peer);
    }
    note_milestone();
}

Feed& Followers::feed_of(const Peer& peer) {
    return *std::ranges::find(feeds_, &peer, [](const Feed& feed) { return &feed.peer; });
}

bool Followers::is_milestone_durable() const {
    return std::min(log_.agreed_index(), log_.written_index()) >= milestone_;
}

bool Followers::is_keeping_up(const Feed& feed) const {
    return feed.is_close_behind() && std::min(feed.held(), log_.agreed_index()) >= milestone_ &&
           feed.peer.silent_ticks < ticks_per_timeout;
}

bool Followers::has_vote(const Peer& peer) const {
    const Member* const member =
        peer.is_member_of(surroundings_.state.group) ? membership_.find(peer.status->id) : nullptr;
    return member != nullptr && member->is_voter;
}

std::vector<Presence> Followers::present() const {
    std::vector<Presence> found;
    for (const Feed& feed : feeds_) {
        if (feed.peer.is_member_of(surroundings_.state.group)) {
            found.push_back({feed.peer.name, feed.peer.status->id, is_keeping_up(feed)});
        }
    }
    return found;
}

std::vector<Progress> Followers::progress() const {
    std::vector<Progress> all{{surroundings_.setup.name, true, true, 0}};
    for (const Feed& feed : feeds_) {
        const Peer& peer = feed.peer;
        const bool needs_copy = feed.held() < log_.history().base().index ||
                                (peer.status && peer.status->standing != Standing::member);
        all.push_back(
            {.name = peer.name,
             .is_linked = peer.status.has_value(),
             .is_in_sync = has_vote(peer) && is_keeping_up(feed),
             .backlog_bytes = log_.bytes_after(feed.held()) +
                              (needs_copy ? log_.catalog().usage().total_live_bytes() : 0)});
    }
    std::ranges::sort(all, {}, &Progress::name);
    return all;
}

std::uint64_t Followers::needed_after() const {
    std::uint64_t needed = log_.history().last_index();
    for (const Feed& feed : feeds_) {
        if (feed.held() >= log_.history().base().index) {
            needed = std::min(needed, feed.held());
        }
    }
    return needed;
}

std::vector<const Feed*> Followers::successors() const {
    std::vector<const Feed*> found;
    for (const Feed& feed : feeds_) {
        if (has_vote(feed.peer) && is_keeping_up(feed)) {
            found.push_back(&feed);
        }
    }
    std::ranges::sort(found, {}, [](const Feed* feed) {
        const Status& status = *feed->peer.status;
        return std::tuple{status.soundness == Soundness::damaged, status.is_full, ~feed->held(),
                          feed->peer.name};
    });
    return found;
}

bool Followers::has_sound_successor() const {
    return std::ranges::any_of(successors(), [](const Feed* feed) {
        return feed->peer.status->soundness == Soundness::sound;
    });
}

std::optional<std::string> Followers::lack_of_room() const {
    std::size_t with_room = 1;
    std::vector<std::string> full;
    for (const Peer& peer : surroundings_.peers) {
        if (has_vote(peer) && peer.status->is_full) {
            full.push_back(peer.name);
        } else if (has_vote(peer)) {
            ++with_room;
        }
    }
    if (full.empty() || with_room > membership_.voter_count() / 2) {
        return std::nullopt;
    }
    return "it is full on replica " + absl::StrJoin(full, " and ");
}

}  // namespace quoin::replica
