// Makes the records that the status displays show, each a Definition of one of the status kinds.
// `pattern` is a name, or a generic one. Engine thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "admin/context.hpp"
#include "admin/filter.hpp"
#include "base/time.hpp"
#include "objects/definition.hpp"

namespace quoin::channel {
struct SocketStatus;
}

namespace quoin::admin::status {

using Records = std::vector<objects::Definition>;

struct ConnectionRecords {
    objects::Definition connection;
    Records handles;
};

// queues.cpp
Records queues(const Context& context, std::string_view pattern);

// connections.cpp
/// Only those with one of `open_options`, unless that is 0.
Records queue_handles(const Context& context, std::string_view pattern, std::int32_t open_options);
std::vector<ConnectionRecords> connections(const Context& context, std::string_view pattern);
Records applications(const Context& context, std::string_view pattern, objects::Kind kind);

// channels.cpp
Records current_channels(const Context& context, std::string_view pattern);
Records saved_channels(const Context& context, std::string_view pattern);

// message_channels.cpp has their share of those.
Records current_message_channels(const Context& context, std::string_view pattern);
Records saved_message_channels(const Context& context, std::string_view pattern);

// process.cpp
objects::Definition queue_manager(const Context& context);
Records replicas(const Context& context);
objects::Definition publishing(const Context& context);
Records listeners(const Context& context, std::string_view pattern);
Records services(const Context& context, std::string_view pattern);

// records.cpp has what those share.

std::vector<channel::SocketStatus> sockets(const Context& context);

/// No more than a display can hold.
std::int32_t capped(std::int64_t count);

/// Leaves both blank if there is no such moment.
void set_moment(objects::Definition& record, objects::Selector date, objects::Selector time,
                std::optional<WallTime> moment);

/// Sets MONQ or MONCHL to what is in force for `object`.
void set_monitoring(objects::Definition& record, objects::Selector selector,
                    const objects::Definition& object, const Context& context);

}  // namespace quoin::admin::status
