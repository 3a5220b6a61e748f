// A step at which a job waits for the replies of back ends, with its state on a queue.
#pragma once

#include <chrono>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "flow/builder.hpp"

namespace quoin::flow {

/// How one leg has ended.
struct Return {
    std::string name;
    bool is_repeated = false;
    /// Unset if none came in time.
    std::optional<Message> reply;
};

class Junction : public Step {
public:
    static constexpr std::size_t most_legs = 1000;

    /// Reads `replies`, `state`, `timeout` and `on_timeout`, and declares them to the flow.
    Junction(const Fields& fields, Builder& builder);

    /// Goes on with a job whose message is its original. Gives the step to run next.
    virtual const Step* resume(Job& job, const std::vector<Return>& returns) const = 0;

    std::string reply_queue;
    std::string state_queue;
    std::chrono::milliseconds timeout;

protected:
    /// Null if the file gives none.
    const Step* on_timeout = nullptr;
};

}  // namespace quoin::flow
