#include "engine/topics/pattern_tree.hpp"

#include <algorithm>

namespace quoin::engine {

PatternTree::Node* PatternTree::child_of(const Node& node, std::string_view level) const {
    if (node.child_count == 0) {
        return nullptr;
    }
    const auto found = nodes_.find(std::pair{&node, level});
    return found == nodes_.end() ? nullptr : found->second.get();
}

PatternTree::Node& PatternTree::node_for(const TopicPattern& pattern) {
    std::vector<std::string_view> levels = levels_of(pattern.text());
    if (pattern.wildcards() == Wildcards::characters) {
        levels.resize(pattern.root_depth());
    }
    Node* node = &root_;
    for (const std::string_view level : levels) {
        Node* child = child_of(*node, level);
        if (child == nullptr) {
            auto made = std::make_unique<Node>(Node{.level = std::string{level}, .parent = node});
            child = made.get();
            nodes_.emplace(std::pair{node, std::string_view{child->level}}, std::move(made));
            ++node->child_count;
        }
        node = child;
    }
    return *node;
}

void PatternTree::insert(const TopicPattern& pattern, Key key) {
    Node& node = node_for(pattern);
    (pattern.wildcards() == Wildcards::levels ? node.ending : node.undecided)[key] = &pattern;
}

void PatternTree::erase(const TopicPattern& pattern, Key key) {
    Node& last = node_for(pattern);
    last.ending.erase(key);
    last.undecided.erase(key);
    for (const Node* node = &last; node != &root_ && node->child_count == 0 &&
                                   node->ending.empty() && node->undecided.empty();) {
        Node* parent = node->parent;
        nodes_.erase(nodes_.find(std::pair<const Node*, std::string_view>{parent, node->level}));
        --parent->child_count;
        node = parent;
    }
}

/// A `#` may match no level, so whatever reaches a node reaches such a child as well.
void PatternTree::reach(Node* node, std::vector<Node*>& reached) const {
    for (; node != nullptr && node->visit != step_; node = child_of(*node, "#")) {
        node->visit = step_;
        reached.push_back(node);
    }
}

std::vector<PatternTree::Key> PatternTree::matching(std::string_view topic) {
    std::vector<Key> keys;
    std::vector<Node*> reached;
    const auto try_undecided = [&] {
        for (const Node* node : reached) {
            for (const auto& [key, pattern] : node->undecided) {
                if (pattern->matches(topic)) {
                    keys.push_back(key);
                }
            }
        }
    };
    ++step_;
    reach(&root_, reached);
    try_undecided();
    for (const std::string_view level : levels_of(topic)) {
        ++step_;
        for (Node* node : std::exchange(reached, {})) {
            reach(node->level == "#" ? node : nullptr, reached);
            reach(child_of(*node, level), reached);
            reach(child_of(*node, "+"), reached);
        }
        try_undecided();
    }
    for (const Node* node : reached) {
        for (const auto& [key, pattern] : node->ending) {
            keys.push_back(key);
        }
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

}  // namespace quoin::engine
