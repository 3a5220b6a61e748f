// One thread's copy of a flow, with its connection, logs and web caller. It brings each unit of
// work to its end: with the job's effects, or with its message on the error queue.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "flow/logging/logbook.hpp"
#include "flow/running/crew.hpp"
#include "flow/running/dispatch.hpp"

namespace quoin::flow {

/// A job, and what else its unit of work holds.
struct Errand {
    Job job;
    /// Bytes that tell it from every other, and are the same whenever it is tried again.
    std::string occasion;
    /// Of a caller who waits at the entrance, or 0.
    Ticket ticket = 0;
    /// They go to the error queue too, if it fails.
    std::vector<Message> replies = {};
};

class Workbench {
public:
    /// Runs the job's steps.
    using Work = absl::FunctionRef<void(Job&)>;

    /// Opens all that the flow names, or throws Outage. The crew outlives it.
    Workbench(Flow flow, Crew& crew);

    [[nodiscard]] const Flow& flow() const { return flow_; }
    [[nodiscard]] Crew& crew() const { return crew_; }

    // These throw Outage, after which `recover` must be called.

    /// Connects again, if need be.
    Link& link();

    /// For an errand that began with the get of a message, which a backout would bring back.
    void handle(Errand& errand, const Sighting& message, Work work);
    /// For one that came in by the entrance.
    void handle(Errand& errand, Work work);

    /// Puts messages that this unit of work has got to the error queue, and commits.
    void set_aside(const std::vector<Message>& messages, const Failure& failure);

    [[nodiscard]] bool has_got_ahead() const { return link_ && link_->has_got_ahead(); }

    /// Gives back whatever is in hand, and disconnects.
    void recover();

private:
    /// False if the unit of work must be backed out. Then `known` has the verdict.
    bool attempt(Errand& errand, Recollection& known, Work work);
    std::optional<Failure> run(Job& job, std::vector<MadeCall>& calls, Work work);
    void succeed(Errand& errand);
    void fail(Errand& errand, Verdict& verdict, std::vector<MadeCall>& calls);
    void gather(const Errand& errand, Consignment& puts);
    void perform(const Errand& errand, std::string_view stage);
    void write_logs(const Errand& errand, std::string_view stage);
    void respond(Ticket ticket, http::Response response);

    Flow flow_;
    Crew& crew_;
    Logbook logbook_;
    std::unique_ptr<WebCaller> caller_;
    std::optional<Link> link_;
};

}  // namespace quoin::flow
