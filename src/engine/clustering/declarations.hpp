// Keeps what the repositories say of this queue manager in step with its definitions. A start does
// the same, so the two need not be stored in one commit.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "cluster/record.hpp"

namespace quoin::engine {

struct Core;

class Declarations {
public:
    explicit Declarations(Core& core) : core_(core) {}

    void load();

    /// Whether any channel has ever been given a cluster.
    [[nodiscard]] bool is_concerned() const { return is_concerned_; }

    /// The definition is about to be saved or removed.
    void note(const objects::Definition& definition);
    void note_topics() { are_topics_due_ = true; }
    void use_address(std::string host, std::int32_t port);

    void bring_up_to_date();
    /// Only the part that no other depends on, which is safe in the middle of a put.
    void declare_changed_queues();

    /// Records where a CLUSSDR that is defined here has led, in each of its clusters.
    void introduce(const ChannelName& channel, const QueueManagerName& partner);

private:
    void take_roles();
    void declare_channels();
    void review_introductions();
    void declare_queue(std::string_view name);
    [[nodiscard]] cluster::Attributes attributes_of_channel(
        const objects::Definition& channel) const;
    [[nodiscard]] std::string address_for(const objects::Definition& channel) const;

    Core& core_;
    std::set<std::string> changed_queues_;
    std::string host_;
    std::int32_t port_ = 0;
    bool is_concerned_ = false;
    bool is_all_due_ = false;
    bool are_topics_due_ = false;
};

}  // namespace quoin::engine
