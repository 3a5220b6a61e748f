// Puts what a job has made, and decides whose fault a refusal is: the message's, which throws
// Failure, or not, which throws Outage.
#pragma once

#include "flow/running/link.hpp"
#include "flow/running/state.hpp"

namespace quoin::flow {

/// Puts that are gathered, to go in one exchange. What is added must outlive it.
class Consignment {
public:
    void add(const Put& put);
    /// The requests of a round, and its state.
    void add(const Pause& pause, const Round& round, State state);

    [[nodiscard]] bool is_empty() const { return parcels_.empty(); }

    // These leave it empty.
    void send(Link& link);
    /// If the connection breaks, it cannot tell whether the commit was made.
    void send_and_commit(Link& link);

private:
    void send_singly(Link& link, std::size_t first);

    std::vector<Parcel> parcels_;
    Put state_address_;
};

void dispatch(Link& link, const Publication& publication);

/// Puts a message to the flow's error queue, with its cause. It throws only Outage.
void dispatch_error(Link& link, const Flow& flow, const Message& message, const Failure& failure);

}  // namespace quoin::flow
