// Numbered messages from the queue OUT of one queue manager to the queue IN of another, and the
// promise made for them. It knows nothing of channels.
#pragma once

#include <deque>
#include <stdexcept>
#include <string>

#include "tests/support/network/node.hpp"

namespace quoin::simulation {

struct BrokenPromise : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Traffic {
public:
    Traffic(Node& from, Node& to) : from_(from), to_(to) {}

    /// Says whether there was room for it.
    bool put(std::size_t size, bool is_persistent);

    /// Gets a message, if there is one. Throws unless it is whole, new, and later than all of its
    /// persistence so far, or if it comes instead of a persistent one.
    bool take();

    [[nodiscard]] std::size_t awaited() const { return persistent_.size(); }

    /// Non-persistent messages that have not arrived, or not yet.
    [[nodiscard]] std::size_t fleeting_missing() const { return overtaken_ + fleeting_.size(); }

private:
    Node& from_;
    Node& to_;
    int count_ = 0;
    std::size_t overtaken_ = 0;
    std::deque<std::string> persistent_;
    std::deque<std::string> fleeting_;
};

}  // namespace quoin::simulation
