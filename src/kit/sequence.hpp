// Calls that go to the queue manager together, by QuoinChain.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kit/calls.hpp"
#include "quoin/extensions.h"

namespace quoin::kit::detail {

/// The objects and messages that it is given must last until it has run.
class Sequence {
public:
    void put(const Object& queue, const Message& message, const MQPMO& options);
    void put_one(const MQOD& queue, const Message& message, const MQPMO& options);
    void commit();

    /// Throws Error for the first call that fails. Afterwards it is ready for other calls.
    void run(MQHCONN connection);
    /// The same, with Object::get as the last call.
    std::optional<Message> run_and_get(MQHCONN connection, const Object& queue,
                                       const MQGMO& options,
                                       const MQMD& pattern = text_descriptor());

    /// How many calls of the last run succeeded, not counting its get.
    [[nodiscard]] std::size_t done() const { return done_; }

private:
    struct Step {
        MQLONG verb;
        const Object* queue = nullptr;
        const Message* message = nullptr;
        MQOD object = {};
        MQMD descriptor = {};
        MQPMO options = {};
    };

    /// `last` may be null. It is left with its own outcome.
    void make(MQHCONN connection, QUOIN_CALL* last);

    std::vector<Step> steps_;
    std::vector<QUOIN_CALL> calls_;
    std::size_t done_ = 0;
};

}  // namespace quoin::kit::detail
