#include "replica/donor.hpp"

#include <fmt/core.h>

namespace quoin::replica {

void Donor::receive(const Peer& peer, const ImageRequest& request) {
    if (participant_.followers() == nullptr || participant_.is_resigning()) {
        refuse(peer, request.attempt, "it no longer leads");
        return;
    }
    const auto gift = gifts_[&peer] = std::make_shared<Gift>(Gift{request.attempt});
    store::ReplicatedLog& log = participant_.log();
    participant_.followers()->feed_of(peer).expect(log.history().last_index());
    log.capture(
        [this, &peer, weak = std::weak_ptr{gift}](std::shared_ptr<const store::Image> image) {
            if (const std::shared_ptr<Gift> wanted = weak.lock()) {
                surroundings_.log.information(
                    fmt::format("Sending replica {} a copy of the store", peer.name));
                surroundings_.send(peer, ImageOffer{wanted->attempt, *image});
                wanted->image = std::move(image);
            }
        });
}

void Donor::receive(const Peer& peer, const PartRequest& request) {
    const auto found = gifts_.find(&peer);
    if (found == gifts_.end() || found->second->attempt != request.attempt) {
        return;
    }
    found->second->idle_ticks = 0;
    const std::shared_ptr<const store::Image> image = found->second->image;
    if (!image || request.number >= part_count(*image)) {
        surroundings_.disown(peer, "it has asked for a part that was not offered");
        return;
    }
    surroundings_.offload(
        found->second,
        [&disk = surroundings_.disk, place = place_of_part(*image, request.number)] {
            return read_part(disk, place);
        },
        [this, &peer, request](const Result<PartContent>& content) {
            content ? send_part(peer, request, *content)
                    : refuse(peer, request.attempt, content.error().message);
        });
}

/// An image keeps the log from being reused, so a replica whose disk hangs cannot have it for ever.
void Donor::tick() {
    constexpr int most_idle_ticks = 120 * ticks_per_timeout;
    for (const Peer& peer : surroundings_.peers) {
        if (const auto found = gifts_.find(&peer);
            found != gifts_.end() && ++found->second->idle_ticks > most_idle_ticks) {
            refuse(peer, found->second->attempt, "it was not fetched in time");
        }
    }
}

void Donor::send_part(const Peer& peer, const PartRequest& request, const PartContent& content) {
    if (content.is_damaged) {
        participant_.on_damage();
        const Followers* const followers = participant_.followers();
        // If no other has a better copy, one damaged message must not cost the group a replica.
        if (followers == nullptr || (surroundings_.state.soundness == Soundness::damaged &&
                                     followers->has_sound_successor())) {
            refuse(peer, request.attempt, "its own store is damaged");
            return;
        }
    }
    surroundings_.send(peer,
                       Part{request.attempt, request.number, content.is_damaged, content.bytes});
    if (request.number + 1 == part_count(*gifts_.at(&peer)->image)) {
        gifts_.erase(&peer);
    }
}

void Donor::refuse(const Peer& peer, std::uint32_t attempt, std::string cause) {
    gifts_.erase(&peer);
    surroundings_.send(peer, ImageRefusal{attempt, std::move(cause)});
}

}  // namespace quoin::replica
