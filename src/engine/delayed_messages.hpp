// Messages that must not arrive before a time. They wait on a queue of their own, each behind a
// header that names its target, so they are stored, committed and recovered like any others. When
// its time comes, a message leaves that queue and joins its target in one unit of work.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include <absl/container/btree_set.h>

#include "base/runtime.hpp"
#include "engine/queue.hpp"

namespace quoin::engine {

struct Core;

class DelayedMessages {
public:
    static constexpr std::string_view queue_name = "SYSTEM.DDELAY.LOCAL.QUEUE";

    explicit DelayedMessages(Core& core) : core_(core) {}

    /// Takes up what a start has found on the queue.
    void recover();

    /// A message has become available on the queue.
    void note(const Queue& queue, const store::Message& message);

private:
    /// When a message is next to be tried. It may have left the queue by then.
    using Appointment = std::pair<WallTime, Rank>;

    [[nodiscard]] const store::Message* find(Rank rank) const;
    void arrange_timer();
    void move_next();
    void move(Appointment appointment, const Outcome<store::Content>& content);
    void postpone(Appointment appointment, const store::Message& message, const Refusal& cause);
    void go_on();

    Core& core_;
    absl::btree_set<Appointment> timetable_;
    TidyingSchedule tidying_;
    std::optional<TimerId> timer_;
    /// One at a time, since each may have to be read from the disk.
    bool is_moving_ = false;
};

}  // namespace quoin::engine
