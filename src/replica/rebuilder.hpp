// Decides when this replica needs a copy of the leader's store, and puts one in place of its own.
// The Replica owns it. Engine thread only.
#pragma once

#include <cstdint>
#include <optional>

#include "replica/copying.hpp"
#include "replica/participant.hpp"

namespace quoin::replica {

class Rebuilder {
public:
    /// The participant is null if there is no store to take part with.
    Rebuilder(Surroundings& surroundings, const Participant* participant)
        : surroundings_(surroundings), participant_(participant) {}

    void tick();
    void on_unlinked(const Peer& peer);

    /// Null unless a copy is being fetched.
    [[nodiscard]] Copying* copying() { return copying_ ? &*copying_ : nullptr; }
    [[nodiscard]] const Copying* copying() const { return copying_ ? &*copying_ : nullptr; }

private:
    [[nodiscard]] bool may_be_mended(const Peer& leader) const;
    void adopt(const Copy& copy);
    void give_up(std::string_view cause);

    Surroundings& surroundings_;
    const Participant* participant_;
    std::optional<Copying> copying_;
    std::uint32_t attempts_ = 0;
    int resting_ticks_ = 0;
};

}  // namespace quoin::replica
