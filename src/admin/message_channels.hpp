// What commands do to the channels between queue managers. Engine thread only.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "admin/command.hpp"
#include "admin/context.hpp"
#include "base/callback.hpp"
#include "objects/definition.hpp"

namespace quoin::mover {
class Service;
}

namespace quoin::admin {

bool is_message_channel(objects::Kind kind);

/// Whether it is a sender, a server or a cluster-sender.
bool sends_messages(objects::Kind kind);

/// It need not be stored: a cluster defines most of its senders by itself.
std::optional<objects::Definition> find_message_channel(const engine::QueueManager& queue_manager,
                                                        std::string_view name);

/// The subject is a message channel. `done` runs at once, unless the command is a ping.
void control_message_channel(mover::Service& service, const Control& control,
                             Callback<Attempt<void>> done);

/// START CHINIT. A blank name is that of the usual queue.
Attempt<void> start_initiator(const Context& context, std::string_view queue);

/// Refuses if a message channel of that name is running, or is trying to.
Attempt<void> check_channel_inactive(const Context& context, std::string_view name);

void note_deleted_channel(const Context& context, std::string_view name);

/// Fills in RESETSEQ, which is kept with a channel's saved state.
void show_pending_resets(const Context& context, std::span<objects::Definition> channels);

}  // namespace quoin::admin
