// A step that gives the message a new body.
#pragma once

#include <functional>
#include <utility>

#include "flow/step.hpp"

namespace quoin::flow {

class Rewriting final : public Step {
public:
    explicit Rewriting(std::function<Body(Job&)> make) : make_(std::move(make)) {}

    const Step* run(Job& job) const override {
        job.message.replace_body(make_(job));
        return next;
    }

private:
    std::function<Body(Job&)> make_;
};

}  // namespace quoin::flow
