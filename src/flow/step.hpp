// The steps of a flow form a graph without loops. Each knows its successor, so a job that has
// waited for replies can go on from any of them.
#pragma once

#include <string>

#include "flow/failure.hpp"
#include "flow/job.hpp"

namespace quoin::flow {

class Step {
public:
    virtual ~Step() = default;

    /// Gives the step to run next, which is usually `next`, or null at the end.
    virtual const Step* run(Job& job) const = 0;

    /// Such as `xslt at line 12`.
    std::string title;
    const Step* next = nullptr;
};

/// Runs a job from `first`, which may be null, until it ends or pauses. A Failure names its step.
void run_steps(const Step* first, Job& job);

/// Does part of a step's work. A Failure that names no step yet then names this one.
auto within(const Step& step, const auto& work) {
    try {
        return work();
    } catch (Failure& failure) {
        if (failure.step.empty()) {
            failure.step = step.title;
        }
        throw;
    }
}

}  // namespace quoin::flow
