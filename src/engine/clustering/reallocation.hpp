// Finds another way for the messages that wait on a cluster's transmission queues and cannot go:
// those whose channel has failed or gone, and those that were put before the repositories had
// answered. A message leaves its place and takes the new one in one unit of work. One in doubt is
// on no queue, and so is never moved.
#pragma once

#include <map>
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

    /// A message has become available, with this channel's name or a blank one.
    void note(const Queue& queue, const ChannelName& channel, Rank rank);

    /// Ways may have opened or closed.
    void reconsider_all() { is_all_due_ = true; }
    /// The repositories may have answered.
    void reconsider_unrouted() { is_unrouted_due_ = true; }

    void go();

private:
    /// The messages on one queue that bear one channel's name.
    using Row = std::pair<QueueName, ChannelName>;

    struct Pass {
        /// The last message that it has looked at.
        Rank place = Rank::before_all;
        /// Something has changed behind that place.
        bool is_to_be_repeated = false;
        /// Names for which a message has had to stay, and so later ones must.
        std::set<cluster::Name> staying;
    };

    /// What is to become of a message.
    enum class Fate : bool { stays, leaves };

    void begin_pass(const Row& row);
    [[nodiscard]] bool is_stuck(const Row& row) const;
    void step();
    void go_on();
    bool look_at_next(const Row& row, Pass& pass);
    void consider(const Row& row, Rank rank, const Outcome<store::Content>& content);
    Fate add_elsewhere(Staging& staging, const Row& row, Tie tie,
                       const message::Transmission& message);
    Fate add_unrouted(Staging& staging, Pass& pass, const message::Transmission& message);
    [[nodiscard]] std::optional<Passage> other_way(const ClusterLane& lane, Tie tie,
                                                   const message::Transmission& message) const;
    void move(const QueueReference& queue, const store::Message& message,
              std::unique_ptr<Staging> staging);
    void retry_later();

    Core& core_;
    std::map<Row, Pass> passes_;
    /// They take turns.
    Row last_row_;
    /// The channels that have gone and have messages, of which the log has told.
    std::set<ChannelName> stranded_;
    bool is_all_due_ = false;
    bool is_unrouted_due_ = false;
    /// One message at a time, since each may have to be read from the disk.
    bool is_busy_ = false;
    bool is_retry_arranged_ = false;
};

}  // namespace quoin::engine
