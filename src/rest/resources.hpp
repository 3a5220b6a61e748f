// What the routes of site.cpp lead to. Each answers its call, now or later. Engine thread only.
#pragma once

#include "base/callback.hpp"

namespace quoin::rest {

struct Call;

// logins.cpp

/// Finds out who is calling, by a password or a token. `done` runs only if that succeeds.
void authenticate(Call& call, Job done);
void log_in(Call& call);
void show_login(Call& call);
void log_out(Call& call);

// commands.cpp
void run_command(Call& call);

// process.cpp
void show_queue_manager(Call& call);
void show_installation(Call& call);
void probe_started(Call& call);
void probe_ready(Call& call);
void probe_healthy(Call& call);

// metrics.cpp
void show_metrics(Call& call);

// messaging/
void put_message(Call& call);
void publish_message(Call& call);
void get_message(Call& call);
void browse_message(Call& call);
void list_messages(Call& call);

// console/
void lead_to_console(Call& call);
void show_console_file(Call& call);
void list_queues(Call& call);
void list_notices(Call& call);
void page_through_messages(Call& call);
void show_message(Call& call);
void delete_message(Call& call);
void move_message(Call& call);
void retry_message(Call& call);
void connect_exerciser(Call& call);
void exercise_verb(Call& call);

}  // namespace quoin::rest
