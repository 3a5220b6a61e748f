// Stops a step that repeats parts of a message, before a short one has filled the memory.
#pragma once

#include <cstddef>

#include "document/quantities.hpp"
#include "flow/failure.hpp"

namespace quoin::flow {

class Room {
public:
    explicit Room(std::size_t size_limit, std::size_t times = 1)
        : size_limit_(size_limit), times_(times) {}

    void use(std::size_t bytes) {
        used_ += bytes;
        if (used_ > times_ * size_limit_) {
            throw Failure{Failure::Blame::sender,
                          "the step would make more than " +
                              (times_ > 1 ? std::to_string(times_) + " times " : "") +
                              "the flow's size_limit of " + document::size_text(size_limit_)};
        }
    }

private:
    std::size_t size_limit_;
    std::size_t times_;
    std::size_t used_ = 0;
};

}  // namespace quoin::flow
