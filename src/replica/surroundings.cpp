#include "replica/surroundings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace quoin::replica {

const Peer* Surroundings::find_member(MemberId id) const {
    const auto found = std::ranges::find_if(peers, [&](const Peer& peer) {
        return peer.is_member_of(state.group) && peer.status->id == id;
    });
    return found == peers.end() ? nullptr : &*found;
}

const Peer* Surroundings::claimed_leader() const {
    const Peer* found = nullptr;
    for (const Peer& peer : peers) {
        if (peer.status && peer.status->is_leader &&
            (state.group == 0 || peer.is_member_of(state.group)) &&
            (found == nullptr || peer.status->term > found->status->term)) {
            found = &peer;
        }
    }
    return found;
}

void Surroundings::send(const Peer& peer, const Frame& frame) const {
    if (peer.is_linked && !is_halted) {
        const EncodedFrame encoded = encode(frame);
        links.send(peer.name, encoded.head, encoded.body);
    }
}

void Surroundings::disown(const Peer& peer, std::string_view cause) const {
    log.error(fmt::format("Ending the link to replica {}: {}", peer.name, cause));
    links.drop(peer.name);
}

bool Surroundings::require(const Result<void>& result) {
    if (!result) {
        is_halted = true;
        log.fatal(result.error().message);
    }
    return result.has_value();
}

void Surroundings::end_life() {
    is_halted = true;
    runtime.soon([this] { owner.on_ended(); });
}

}  // namespace quoin::replica
