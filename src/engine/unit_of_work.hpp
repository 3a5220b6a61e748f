// Puts and gets that take effect together. A put or get outside syncpoint has one of its own.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "engine/core.hpp"
#include "engine/group_progress.hpp"
#include "engine/trigger_message.hpp"

namespace quoin::engine {

class UnitOfWork {
public:
    enum class Verb : std::uint8_t { put, get, excused_get };

    struct Step {
        Verb verb;
        QueueReference queue;
        const store::Message* message;
    };

    [[nodiscard]] bool empty() const { return steps_.empty(); }
    [[nodiscard]] std::span<const Step> steps() const { return steps_; }

    /// Whether `count` more messages may be put or got. Outside syncpoint, several need a unit of
    /// work of their own, which a connection cannot have beside this one.
    [[nodiscard]] Outcome<void> check_room(const Core& core, std::size_t count,
                                           const GroupProgress::Manner& manner) const;

    /// A staged message, which already counts in its queue's depth and as uncommitted.
    void add_put(QueueReference queue, const store::Message& message);

    /// Takes an available message off its queue.
    void add_get(QueueReference queue, const store::Message& message);

    /// The same for a message that is off its queue already, and counts as uncommitted.
    void add_taken(QueueReference queue, const store::Message& message) {
        steps_.push_back({Verb::get, std::move(queue), &message});
    }

    /// So many of its puts are copies for a STREAMQ. The application knows nothing of those, so
    /// they do not count against MAXUMSGS.
    void note_copies(std::size_t count) { copy_count_ += count; }

    /// Holds back the trigger that one of its puts caused, until the unit ends.
    void add_trigger(Trigger trigger) { triggers_.push_back(std::move(trigger)); }

    /// Keeps it until the unit's puts are on their queues, or have been backed out.
    void keep(std::shared_ptr<const void> token);
    [[nodiscard]] bool keeps(const std::shared_ptr<const void>& token) const;

    /// A backout will not count against what has been got from this queue so far.
    void excuse_gets_from(const Queue& queue);

    /// Takes over all that `other` has done.
    void absorb(UnitOfWork& other);

    // These leave the unit empty and ready for more. `done` runs once the outcome is durable.
    // What `transaction` holds is committed with the unit.
    void commit(Core& core, Job done, store::Transaction transaction = {});
    void back_out(Core& core, Job done);

private:
    static void release(Core& core, const Step& step);

    absl::InlinedVector<Step, 2> steps_;
    std::vector<Trigger> triggers_;
    std::vector<std::shared_ptr<const void>> tokens_;
    std::size_t copy_count_ = 0;
};

}  // namespace quoin::engine
