// The other replicas as their leader sees them, for one term.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "replica/feed.hpp"
#include "replica/membership.hpp"

namespace quoin::replica {

class Followers {
public:
    /// The membership is the participant's own, and changes.
    Followers(const Surroundings& surroundings, store::ReplicatedLog& log,
              const Membership& membership);

    Feed& feed_of(const Peer& peer);

    /// Call it when the members have been set, or the term has begun. Nobody is in sync without
    /// that entry, since a replica that has not heard of its own vote does not use it.
    void note_milestone() { milestone_ = log_.history().last_index(); }
    [[nodiscard]] bool is_milestone_durable() const;

    [[nodiscard]] std::vector<Presence> present() const;
    [[nodiscard]] std::vector<Progress> progress() const;

    /// The first entry that some replica needs, and can still be given, follows this one.
    [[nodiscard]] std::uint64_t needed_after() const;

    /// Those that could lead in this one's place, the best first.
    [[nodiscard]] std::vector<const Feed*> successors() const;
    [[nodiscard]] bool has_sound_successor() const;

    /// Set if full disks leave too few replicas to confirm a put.
    [[nodiscard]] std::optional<std::string> lack_of_room() const;

private:
    [[nodiscard]] bool is_keeping_up(const Feed& feed) const;
    [[nodiscard]] bool has_vote(const Peer& peer) const;

    const Surroundings& surroundings_;
    const store::ReplicatedLog& log_;
    const Membership& membership_;
    std::deque<Feed> feeds_;
    std::uint64_t milestone_ = 0;
};

}  // namespace quoin::replica
