// The three ways into a flow's steps, for whoever runs or tries it. Each leaves the job's effects
// to be performed, or throws Failure or Outage.
#pragma once

#include <vector>

#include "flow/flow.hpp"
#include "flow/junction.hpp"

namespace quoin::flow {

void start_job(const Flow& flow, Job& job);

void resume_job(const Flow& flow, const Junction& junction, const std::vector<Return>& returns,
                Job& job);

/// Forgets what the job has done so far, and runs `on_error`.
void run_error_steps(const Flow& flow, const Failure& failure, Job& job);

/// The first failure, with a word about the second.
Failure after_failed_error_steps(const Failure& first, const Failure& second);

/// The first of the job's effects that is of this kind, or null.
template <typename Kind>
const Kind* find_effect(const Job& job) {
    for (const Effect& effect : job.effects) {
        if (const Kind* found = std::get_if<Kind>(&effect)) {
            return found;
        }
    }
    return nullptr;
}

}  // namespace quoin::flow
