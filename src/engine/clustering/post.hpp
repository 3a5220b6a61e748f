// Carries letters between the repositories and the queues. Each letter is got or put in one commit
// with what it changes in its repository.
#pragma once

#include <utility>
#include <vector>

#include "cluster/repository.hpp"
#include "engine/clustering/console.hpp"
#include "engine/message_index.hpp"
#include "engine/transit/arrival.hpp"

namespace quoin::engine {

struct Core;
class Staging;

/// For a message that a channel has brought for the repository's queue. It is stored behind what
/// the channel knows of its writer, with a voucher that nothing else can give it.
Outcome<void> add_letter(Staging& staging, const Arrival& arrival);

class Post {
public:
    explicit Post(Core& core) : core_(core) {}

    /// There may be letters to read or write.
    void go();

    [[nodiscard]] const ClusterTraffic& traffic() const { return traffic_; }

private:
    void step();
    void go_on();
    bool read_next();
    void read(Rank rank, const Outcome<store::Content>& content);
    Result<void> hand_over(const store::Content& content);
    bool write_next();
    bool write_to_next_listed();
    bool write(const cluster::ClusterName& cluster, const QueueManagerName& reader);
    void note_refusal(const QueueManagerName& reader, const Refusal& refusal);

    Core& core_;
    /// Those whose turn it is to be written to, the last first.
    std::vector<std::pair<cluster::ClusterName, QueueManagerName>> readers_;
    ClusterTraffic traffic_;
    int reads_in_a_row_ = 0;
    /// One letter at a time, since each may have to wait for the disk.
    bool is_busy_ = false;
    bool is_retry_arranged_ = false;
    bool has_warned_ = false;
};

}  // namespace quoin::engine
