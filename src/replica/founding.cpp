#include "replica/founding.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "store/replicated_log.hpp"

namespace quoin::replica {

Result<bool> is_founder(const Surroundings& surroundings, Standing standing) {
    const auto differs = [](const Peer& peer) {
        return peer.status && peer.status->standing != Standing::blank;
    };
    const std::vector<Peer>& peers = surroundings.peers;
    if (const auto other = std::ranges::find_if(peers, differs); other != peers.end()) {
        if (standing == Standing::blank) {
            return false;
        }
        return fail(fmt::format(
            "This replica has a queue manager of its own, and replica {} {}. Only one can be the "
            "group's: stop those whose data is not wanted, delete it with dltmqm, and start them "
            "again",
            other->name,
            other->status->standing == Standing::alone ? "has another" : "is in a group"));
    }
    return std::ranges::all_of(peers, [](const Peer& peer) { return peer.status.has_value(); }) &&
           (standing == Standing::alone ||
            surroundings.setup.name == surroundings.setup.names.front());
}

void found_group(Surroundings& surroundings, store::Store& store) {
    const Setup& setup = surroundings.setup;
    store::ReplicatedLog& log = store.replicated_log();
    const State state{.group = setup.randomness,
                      .id = setup.randomness,
                      .term = log.history().terms().back().term};
    surroundings.log.information("Founding the group, with the data of this replica");
    surroundings.is_halted = true;
    log.begin_term(state.term);
    store.commit(setting({.size = static_cast<std::uint8_t>(setup.names.size()),
                          .members = {{state.id, setup.name, true}}}));
    log.close([&surroundings, state] {
        if (surroundings.require(create_state(surroundings.disk, state))) {
            surroundings.end_life();
        }
    });
}

}  // namespace quoin::replica
