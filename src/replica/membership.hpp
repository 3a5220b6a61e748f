// Who belongs to a group. The store keeps it as a definition, so checkpoints and copies carry it.
//
// A name is a place in the group, and an id is one unbroken memory of votes and entries. A replica
// that has lost that memory comes back under a new id, and so has no vote until it has caught up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/result.hpp"
#include "store/entry.hpp"
#include "store/transaction.hpp"

namespace quoin::replica {

using MemberId = std::uint64_t;

struct Member {
    MemberId id = 0;
    std::string name;
    bool is_voter = false;

    static auto fields(auto& self) { return std::tie(self.id, self.name, self.is_voter); }
};

struct Membership {
    /// How many voters the group is meant to have.
    std::uint8_t size = 0;
    /// Whether it has ever had them all. Until then it takes no work.
    bool is_formed = false;
    std::vector<Member> members;

    [[nodiscard]] const Member* find(MemberId id) const;
    [[nodiscard]] std::size_t voter_count() const;

    static auto fields(auto& self) { return std::tie(self.size, self.is_formed, self.members); }
};

inline constexpr std::string_view membership_key = "replica/members";

Result<Membership> decode_membership(ByteView value);

/// It does nothing else, so that its entry can be told from all others.
store::Transaction setting(const Membership& membership);

/// The value that an entry sets, if it is such an entry.
std::optional<ByteView> membership_in(const store::Entry& entry);

/// Who now answers to a name.
struct Presence {
    std::string_view name;
    MemberId id = 0;
    bool is_in_sync = false;
};

struct MembershipChange {
    Membership membership;
    std::string description;
};

/// The next step, of one member, towards a voter for each name. A majority of the voters is always
/// a majority of `size`, once the group is formed.
std::optional<MembershipChange> next_change(Membership membership,
                                            std::span<const Presence> present);

}  // namespace quoin::replica
