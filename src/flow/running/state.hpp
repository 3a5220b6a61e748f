// What a job leaves on the state queue while it waits. docs/storage-format.md has the layout.
#pragma once

#include <vector>

#include "flow/junction.hpp"
#include "flow/running/round.hpp"
#include "flow/web/reception.hpp"

namespace quoin::flow {

struct State {
    Message original;
    Variables variables;
    /// Of a caller who waits at the entrance of the process that began the round, or 0.
    Ticket ticket = 0;
    /// One for each leg, as yet without its reply.
    std::vector<Return> returns;

    [[nodiscard]] kit::Message encode(const Round& round) const;
    static Result<State> decode(const kit::Message& message, const Round& round);
};

}  // namespace quoin::flow
