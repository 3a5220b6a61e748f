// Patterns filed by their levels, so that finding those that match a topic visits only the branches
// that the topic can follow, however many others there are.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include "engine/topics/pattern.hpp"

namespace quoin::engine {

class PatternTree {
public:
    /// The caller's own number for a pattern.
    using Key = std::uint64_t;

    /// The pattern must stay where it is until it is erased.
    void insert(const TopicPattern& pattern, Key key);
    void erase(const TopicPattern& pattern, Key key);

    /// In rising order.
    [[nodiscard]] std::vector<Key> matching(std::string_view topic);

    [[nodiscard]] bool empty() const {
        return nodes_.empty() && root_.ending.empty() && root_.undecided.empty();
    }

private:
    using Patterns = absl::btree_map<Key, const TopicPattern*>;

    struct Node {
        std::string level;
        Node* parent = nullptr;
        std::size_t child_count = 0;
        /// The last step of a search that reached it.
        std::uint64_t visit = 0;
        /// Patterns of levels that end here.
        Patterns ending;
        /// Patterns of characters whose root ends here. Each must be tried.
        Patterns undecided;
    };

    [[nodiscard]] Node* child_of(const Node& node, std::string_view level) const;
    Node& node_for(const TopicPattern& pattern);
    void reach(Node* node, std::vector<Node*>& reached) const;

    Node root_;
    /// By parent and level. No node owns another, so no depth of tree deepens the stack.
    absl::flat_hash_map<std::pair<const Node*, std::string_view>, std::unique_ptr<Node>> nodes_;
    std::uint64_t step_ = 0;
};

}  // namespace quoin::engine
