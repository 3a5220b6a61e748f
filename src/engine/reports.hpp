// The reports that a message may ask for: messages to its ReplyToQ that tell what became of it.
// Each belongs to the unit of work of the event that it tells of, so it is sent once or not at all.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/staging.hpp"

namespace quoin::engine {

enum class Report : std::uint8_t { arrival, delivery, expiry, exception };

bool asks_for(Report report, const message::Descriptor& original);

/// `original.expiry` is what it has left, and `cause` is for an exception. A report that cannot be
/// delivered never fails the event. If the message has an MQXQH, the report is on what is inside.
void add_report(Staging& staging, Report report, const message::Descriptor& original,
                const SharedBytes& body, Reason cause = Reason::none);

/// Adds to `work`, which has taken `messages` off their queue, a report on each, or one on all
/// if they are one message's segments and little data is asked for. Their content may have to be
/// read first, so `done` runs at once or later.
void report_removal(Core& core, Report report, std::vector<const store::Message*> messages,
                    UnitOfWork work, Callback<UnitOfWork&> done);

/// Concludes a get whose `work` has taken `messages`, with any reports of their delivery.
void conclude_get(Call<Delivery> call, UnitOfWork& work,
                  std::span<const store::Message* const> messages, bool is_in_syncpoint,
                  Delivery delivery);

}  // namespace quoin::engine
