// The proxy subscriptions that this queue manager makes: one record for each pattern that its
// subscriptions have, in the clusters where that can match.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <absl/container/btree_map.h>

#include "engine/topics/pattern.hpp"

namespace quoin::engine {

struct Core;
struct Subscription;

class Interests {
public:
    explicit Interests(Core& core) : core_(core) {}

    /// It has been made, changed or removed.
    void review(Subscription& subscription);

    /// The shared topics have been reviewed.
    void review_all();

    /// Has the other members sent each record again.
    void reissue();

private:
    void force(const std::string& topic);
    [[nodiscard]] bool is_covered(const TopicPattern& pattern) const;
    bool add(const TopicPattern& pattern);
    void remove(const TopicPattern& pattern);
    void withdraw(const std::string& name);

    Core& core_;
    /// How many need each record, by its name.
    absl::btree_map<std::string, std::size_t> counts_;
    /// What PROXYSUB(FORCE) has asked for.
    std::vector<TopicPattern> forced_;
};

}  // namespace quoin::engine
