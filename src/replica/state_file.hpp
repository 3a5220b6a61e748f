// What a replica must remember beside its log: who it is, and how it has voted. It is a twin file
// in the store's folder. These calls block, which is rare: only an election writes it.
#pragma once

#include <cstdint>
#include <tuple>

#include "base/result.hpp"
#include "replica/membership.hpp"
#include "store/disk.hpp"

namespace quoin::replica {

enum class Soundness : std::uint8_t {
    sound,
    /// Some of its log cannot be read. It takes a new copy when the group can spare it.
    damaged,
    /// Its copy came with the damage, so another would be no better.
    beyond_mending,
};

/// How far a copy that has arrived whole has got in taking the place of the old files.
enum class Swap : std::uint8_t { none, removing_old, renaming_new };

struct State {
    /// The id of the member that founded it.
    std::uint64_t group = 0;
    MemberId id = 0;
    std::uint64_t term = 0;
    MemberId vote = 0;
    Soundness soundness = Soundness::sound;
    Swap swap = Swap::none;

    static auto fields(auto& self) {
        return std::tie(self.group, self.id, self.term, self.vote, self.soundness, self.swap);
    }
};

Result<State> read_state(store::Disk& disk);

/// Overwrites the file, which needs no free space.
Result<void> write_state(store::Disk& disk, const State& state);

/// Makes the file, or replaces it whole.
Result<void> create_state(store::Disk& disk, const State& state);

}  // namespace quoin::replica
