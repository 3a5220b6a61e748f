// Finds another way for the messages that wait on a cluster's transmission queues and cannot go:
// those whose channel has failed or gone, and those that are held back until the repositories
// answer. A message leaves its place and takes the new one in one unit of work. One in doubt is on
// no queue, and so is never moved.
//
// Each message is read once. After that only the few names that they are for are watched, so a deep
// backlog costs nothing until some of it can move.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "cluster/letter.hpp"
#include "engine/clustering/passage.hpp"
#include "message/transmission.hpp"

namespace quoin::engine {

struct Core;
struct ClusterLane;
class Staging;

class Reallocation {
public:
    explicit Reallocation(Core& core) : core_(core) {}

    /// A message has become available. Its lane is null if it is held back.
    void note(const Queue& queue, const ClusterLane* lane, Rank rank);

    /// Its other messages could not be moved ahead of those.
    void note_settled_doubt(const ChannelName& channel);

    /// Ways may have opened or closed.
    void reconsider_all() { is_all_due_ = true; }
    /// The repositories may have answered.
    void reconsider_held() { is_held_due_ = true; }

    /// Whether a message that went now might overtake one that has been held back.
    [[nodiscard]] bool is_holding(const Destination& sought) const;

    void go();

private:
    /// The messages on one queue that bear one channel's name, or a blank one.
    using Row = std::pair<QueueName, ChannelName>;

    /// What a message needs, to be moved.
    struct Wish {
        Tie tie = Tie::member;
        cluster::Name name;
        bool is_manager = false;

        static Wish of(Tie tie, const Destination& sought);
        [[nodiscard]] Destination sought() const;

        friend auto operator<=>(const Wish&, const Wish&) = default;
    };

    struct Backlog {
        /// All up to here have been looked at, but for those that came late.
        Rank place = Rank::before_all;
        std::set<Rank> late;
        /// Of those that have had to stay.
        std::set<Wish> wishes;
    };

    // reallocation.cpp: which messages are looked at, and when.
    static Row held_row();
    [[nodiscard]] bool is_stuck(const Row& row) const;
    void begin_with(const Row& row);
    void reconsider(const Row& row);
    void step();
    void go_on();
    bool look_at_next();
    const store::Message* next_of(const Row& row);
    void consider(const Row& row, Rank rank, const Outcome<store::Content>& content);
    void move(const QueueReference& queue, const store::Message& message,
              std::unique_ptr<Staging> staging);
    void retry_later();

    // rerouting.cpp: where one goes. Those that add say whether it is to leave its place.
    [[nodiscard]] bool may_be_granted(const Row& row, const Wish& wish) const;
    [[nodiscard]] const ClusterLane* other_lane(const ClusterLane& lane, const Wish& wish,
                                                const cluster::ClusterName& cluster) const;
    [[nodiscard]] std::optional<Passage> other_way(const Row& row, const ClusterLane& lane,
                                                   const Wish& wish,
                                                   const message::Transmission& message) const;
    bool add_elsewhere(Staging& staging, const Row& row, Tie tie,
                       const message::Transmission& message);
    bool add_held(Staging& staging, const message::Transmission& message);

    Core& core_;
    std::map<Row, Backlog> backlogs_;
    /// Those with messages to look at. They take turns.
    std::set<Row> due_;
    Row last_row_;
    /// The channels that have gone and have messages, of which the log has told.
    std::set<ChannelName> stranded_;
    bool is_all_due_ = false;
    bool is_held_due_ = false;
    bool is_busy_ = false;
    bool is_stepping_ = false;
    /// One message at a time, since each may have to wait for the disk.
    bool has_message_in_hand_ = false;
    bool is_retry_arranged_ = false;
};

}  // namespace quoin::engine
