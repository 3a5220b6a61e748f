#include "tests/convergence/parcels.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

namespace quoin::simulation {

Parcels::Party Parcels::new_party(std::string member) {
    const Party party{parties_.size()};
    parties_.emplace(party, std::move(member));
    return party;
}

void Parcels::note_put(const Node& sender, const std::string& queue, Party party) {
    parcels_.push_back({sender.host, queue, party, 1, 1});
}

void Parcels::note_refused() {
    parcels_.emplace_back();
}

void Parcels::excuse(const Node& member, const std::string& queue, Reason reason) {
    excuses_[queue][member.host].insert(reason);
}

void Parcels::note_wiped(const Node& member, bool has_outgoing,
                         const std::set<std::string>& doubters) {
    for (Parcel& parcel : parcels_) {
        const auto& refusers = excuses_[parcel.queue];
        const auto may_have_sent = [&](const std::string& host) {
            return parcel.sender == host || (parcel.party == no_party && refusers.contains(host));
        };
        if (has_outgoing && may_have_sent(member.host)) {
            parcel.owed = 0;
        }
        if ((parcel.found_at == member.host ||
             (parcel.party == no_party && refusers.contains(member.host))) &&
            std::ranges::any_of(doubters, may_have_sent)) {
            ++parcel.allowed;
        }
    }
}

std::string Parcels::describe(const Parcel& parcel) const {
    return fmt::format("message {} from {} for {}", &parcel - parcels_.data(), parcel.sender,
                       parcel.queue);
}

Parcels::Parcel& Parcels::sign_for(const Node& member, const std::string& text) {
    Parcel& parcel = parcels_.at(std::stoul(text));
    if (parcel.sender.empty()) {
        throw BrokenPromise{fmt::format("message {} arrives though its put was refused", text)};
    }
    if (parcel.allowed-- == 0) {
        throw BrokenPromise{fmt::format("{} arrives twice, at {} and at {}", describe(parcel),
                                        parcel.found_at, member.host)};
    }
    parcel.owed = 0;
    parcel.found_at = member.host;
    return parcel;
}

void Parcels::check_place(const Parcel& parcel, std::string_view queue) {
    std::string& member = parties_.at(parcel.party);
    if (member.empty() && parcel.party != no_party) {
        member = parcel.found_at;
    }
    if (queue != parcel.queue || (!member.empty() && member != parcel.found_at)) {
        throw BrokenPromise{fmt::format("{} is bound to {} and arrives on {} at {}",
                                        describe(parcel), member, queue, parcel.found_at)};
    }
}

void Parcels::collect(Node& member, const std::string& queue) {
    for (const std::string& text : member.drain(queue)) {
        check_place(sign_for(member, text), queue);
        ++delivered;
    }
}

bool Parcels::is_excused(const Parcel& parcel, Reason reason) {
    if (reason == Reason::q_space_not_available) {
        return filled_.contains(parcel.found_at);
    }
    const auto& refusers = excuses_[parcel.queue];
    const auto excuses = refusers.find(parcel.found_at);
    // One that it would have passed on may find the others put-disabled or out of reach. Or it may
    // find, when the repositories have answered, that the name has become a local queue's again.
    const bool is_of_passing_on = reason == Reason::cluster_put_inhibited ||
                                  reason == Reason::not_authorized ||
                                  reason == Reason::cluster_resolution_error;
    return excuses != refusers.end() &&
           (excuses->second.contains(reason) || (parcel.party == no_party && is_of_passing_on));
}

void Parcels::collect_dead_letters(Node& member) {
    for (const std::string& letter : member.drain("DEAD")) {
        MQDLH header{};
        std::memcpy(&header, letter.data(), sizeof header);
        const std::string queue{unpadded({header.DestQName, sizeof header.DestQName})};
        const auto reason = static_cast<Reason>(header.Reason);
        const auto unexcused = [&](std::string_view what) {
            return BrokenPromise{fmt::format("{} is dead-lettered at {} with {}", what, member.host,
                                             name_of(reason))};
        };
        if (queue.starts_with("SYSTEM.")) {
            throw unexcused("a message for " + queue);
        }
        const Parcel& parcel = sign_for(member, letter.substr(sizeof header));
        ++dead_lettered;
        if (!is_excused(parcel, reason)) {
            throw unexcused(describe(parcel));
        }
        check_place(parcel, queue);
    }
}

std::string Parcels::find_missing() const {
    const auto missing = std::ranges::find(parcels_, 1, &Parcel::owed);
    return missing == parcels_.end() ? "" : describe(*missing) + " never arrives";
}

}  // namespace quoin::simulation
