// What a unit of work can do once it is prepared, when the store holds its messages for it.
#pragma once

#include "engine/unit_of_work.hpp"

namespace quoin::engine {

void hold_work(const UnitOfWork& work, store::Holder holder, store::Transaction& transaction);

/// After a restart, makes a held message part of `work`, and counts it on its queue.
void add_recovered(UnitOfWork& work, QueueReference queue, const store::Message& message);

/// Gives recovered work the triggers that its puts would cause now.
void renew_triggers(Core& core, UnitOfWork& work);

/// Lets go of the messages in one commit with `transaction`. Only when that is durable are they
/// given back, since a crash before then would find them held.
void back_out_held(Core& core, UnitOfWork work, store::Transaction transaction, Job done);

}  // namespace quoin::engine
