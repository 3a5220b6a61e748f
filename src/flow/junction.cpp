#include "flow/junction.hpp"

namespace quoin::flow {

Junction::Junction(const Fields& fields, Builder& builder)
    : reply_queue(read_queue_name(fields.require("replies"))),
      state_queue(read_queue_name(fields.require("state"))),
      timeout(fields.require("timeout").duration()) {
    if (const Yaml* steps = fields.find("on_timeout")) {
        on_timeout = builder.read_steps(*steps, nullptr);
    }
    builder.use_queue({QueueUse::Role::replies, reply_queue}, fields.require("replies"));
    builder.use_queue({QueueUse::Role::state, state_queue}, fields.require("state"));
    builder.flow().junctions.push_back(this);
}

}  // namespace quoin::flow
