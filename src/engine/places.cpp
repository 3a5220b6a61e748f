#include "engine/places.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/handle.hpp"

namespace quoin::engine {

Outcome<void> check_room(const Queue& queue, std::size_t count) {
    const std::int32_t limit = queue.definition.integer(MQIA_MAX_Q_DEPTH);
    if (std::cmp_greater(static_cast<std::size_t>(queue.depth) + count, limit)) {
        return refuse(Reason::q_full, fmt::format("{} holds {} messages, and {} more would pass "
                                                  "MAXDEPTH({}); get some, or raise it with {}",
                                                  queue.name(), queue.depth, count, limit,
                                                  queue.alter_command("MAXDEPTH(n)")));
    }
    return {};
}

tl::unexpected<Refusal> refuse_for_size(const Queue& queue) {
    return refuse(
        Reason::q_space_not_available,
        fmt::format("{} holds {} bytes, and the message would pass MAXFSIZE({}), which is "
                    "in MiB; get some, or raise it with {}",
                    queue.name(), queue.bytes, queue.definition.integer(MQIA_MAX_Q_FILE_SIZE),
                    queue.alter_command("MAXFSIZE(n)")));
}

Outcome<QueueReference> open_delay_queue(Core& core) {
    constexpr std::string_view name = DelayedMessages::queue_name;
    QueueReference queue = core.directory.find_queue(name);
    if (!queue || !queue->is(objects::Kind::local_queue) || is_temporary(queue->definition)) {
        return refuse(Reason::unknown_object_name,
                      fmt::format("a delayed message waits on the local queue {0}, which has been "
                                  "deleted; make it with DEFINE QLOCAL({0}) MAXDEPTH(999999999)",
                                  name));
    }
    const Handle handle{{MQOO_OUTPUT}, queue, queue, false};
    return handle.check_not_inhibited(MQIA_INHIBIT_PUT).map([&] { return queue; });
}

}  // namespace quoin::engine
