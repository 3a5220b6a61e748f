// One thread of a running flow. There is a kind for each place where a unit of work can begin.
#pragma once

#include <memory>

#include "flow/running/watch.hpp"
#include "flow/running/workbench.hpp"

namespace quoin::flow {

class Instance {
public:
    /// Throws Outage if it cannot open what the flow names.
    Instance(Flow flow, Crew& crew) : bench_(std::move(flow), crew) {}
    virtual ~Instance() = default;

    /// Serves until the process is to stop. It waits out any outage.
    void run();

protected:
    /// Waits a short while for something to do, and does it. Throws Outage.
    virtual void serve_one() = 0;

    /// Says whether the log was told.
    bool report(const Outage& outage);

    Workbench bench_;
};

/// Takes messages from the flow's input queue, or requests from its entrance.
std::unique_ptr<Instance> make_receiver(Flow flow, Crew& crew);

/// Ends the rounds of the flow's junction that has this index. The watch outlives it.
std::unique_ptr<Instance> make_collector(Flow flow, Crew& crew, std::size_t junction, Watch& watch);

}  // namespace quoin::flow
