#include "replica/membership.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "replica/fields.hpp"

namespace quoin::replica {
namespace {

constexpr std::uint8_t membership_format = 1;

bool has_distinct_ids(const Membership& membership) {
    return std::ranges::all_of(membership.members, [&](const Member& member) {
        return member.id != 0 && membership.find(member.id) == &member;
    });
}

}  // namespace

const Member* Membership::find(MemberId id) const {
    const auto found = std::ranges::find(members, id, &Member::id);
    return found == members.end() ? nullptr : &*found;
}

std::size_t Membership::voter_count() const {
    return static_cast<std::size_t>(std::ranges::count(members, true, &Member::is_voter));
}

Result<Membership> decode_membership(ByteView value) {
    Decoder decoder{value};
    const auto format = decoder.read<std::uint8_t>();
    Membership membership;
    get_fields(decoder, membership);
    if (format != membership_format || !decoder.ok() || membership.voter_count() == 0 ||
        membership.members.size() > 2U * membership.size || !has_distinct_ids(membership)) {
        return fail("the list of the group's members is malformed");
    }
    return membership;
}

store::Transaction setting(const Membership& membership) {
    Bytes value;
    Encoder encoder{value};
    encoder(membership_format);
    put_fields(encoder, membership);
    store::Transaction transaction;
    transaction.define(membership_key, value);
    return transaction;
}

std::optional<ByteView> membership_in(const store::Entry& entry) {
    using store::CommitPart;
    Decoder decoder{entry.record};
    if (entry.kind != store::EntryKind::commit ||
        decoder.read<std::uint8_t>() != (CommitPart::first | CommitPart::last) ||
        decoder.read<store::Effect>() != store::Effect::define ||
        decoder.read<std::string_view>() != membership_key) {
        return std::nullopt;
    }
    return decoder.read<ByteView>();
}

std::optional<MembershipChange> next_change(Membership membership,
                                            std::span<const Presence> present) {
    std::vector<Member>& members = membership.members;
    const auto changed = [&](const Presence& whose, std::string_view what) {
        return MembershipChange{std::move(membership),
                                fmt::format("Replica {} {}", whose.name, what)};
    };
    const bool is_complete = membership.voter_count() >= membership.size;
    for (const Presence& presence : present) {
        const auto former = std::ranges::find_if(members, [&](const Member& member) {
            return member.name == presence.name && member.id != presence.id &&
                   (is_complete || !member.is_voter);
        });
        if (former != members.end()) {
            members.erase(former);
            return changed(presence, "has been made anew, so its former self leaves the group");
        }
        const auto own = std::ranges::find(members, presence.id, &Member::id);
        if (own == members.end()) {
            members.push_back({presence.id, std::string{presence.name}});
            return changed(presence, "joins the group, and has no vote until it has caught up");
        }
        if (!own->is_voter && presence.is_in_sync && !is_complete) {
            own->is_voter = true;
            membership.is_formed |= membership.voter_count() == membership.size;
            return changed(presence, "has caught up, and has a vote");
        }
    }
    return std::nullopt;
}

}  // namespace quoin::replica
