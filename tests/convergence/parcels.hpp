// Numbered persistent messages put to a cluster's queues, and the promise made for them: each
// arrives once, where its binding allows. It knows nothing of routing.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/support/network/traffic.hpp"

namespace quoin::simulation {

class Parcels {
public:
    /// Messages that must all arrive at one member.
    enum class Party : std::size_t {};
    /// Of those that may go to any instance, and be passed on by a member whose own refuses them.
    static constexpr Party no_party{0};

    /// With no member, the first to arrive decides.
    Party new_party(std::string member = {});

    /// The data of the next message.
    [[nodiscard]] std::string next_text() const { return std::to_string(parcels_.size()); }
    void note_put(const Node& sender, const std::string& queue, Party party);
    /// It must not arrive.
    void note_refused();

    /// Lets that member dead-letter the queue's messages for this reason from now on.
    void excuse(const Node& member, const std::string& queue, Reason reason);
    /// It may refuse a message for want of room, and then find room for the dead letter.
    void note_full_disk(const Node& member) { filled_.insert(member.host); }
    /// Its disk is about to be wiped, with any messages that have yet to leave it. Those that it
    /// has received may come again from the members that may have them in doubt.
    void note_wiped(const Node& member, bool has_outgoing, const std::set<std::string>& doubters);

    // These empty a queue. They throw at a message that is unknown, repeated or in the wrong place.

    void collect(Node& member, const std::string& queue);
    void collect_dead_letters(Node& member);

    /// One that has yet to arrive. Empty if there is none.
    [[nodiscard]] std::string find_missing() const;

    std::uint64_t delivered = 0;
    std::uint64_t dead_lettered = 0;

private:
    struct Parcel {
        std::string sender;
        std::string queue;
        Party party = no_party;
        // How many more times it must arrive, and may.
        int owed = 0;
        int allowed = 0;
        std::string found_at = {};
    };

    Parcel& sign_for(const Node& member, const std::string& text);
    bool is_excused(const Parcel& parcel, Reason reason);
    void check_place(const Parcel& parcel, std::string_view queue);
    [[nodiscard]] std::string describe(const Parcel& parcel) const;

    std::vector<Parcel> parcels_;
    std::map<Party, std::string> parties_{{no_party, ""}};
    std::set<std::string> filled_;
    /// By queue, and then by member.
    std::map<std::string, std::map<std::string, std::set<Reason>>> excuses_;
};

}  // namespace quoin::simulation
