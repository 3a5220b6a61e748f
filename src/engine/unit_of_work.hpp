// Puts and gets that take effect together. A put or get outside syncpoint has one of its own.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/core.hpp"

namespace quoin::engine {

class UnitOfWork {
public:
    /// Refuses another message if the unit has reached MAXUMSGS.
    [[nodiscard]] Outcome<void> check_room(const Core& core) const;

    /// A staged message, which already counts in its queue's depth and as uncommitted.
    void add_put(QueueReference queue, const store::Message& message);

    /// Takes an available message off its queue.
    void add_get(QueueReference queue, const store::Message& message);

    // These leave the unit empty and ready for more. `done` runs once the outcome is durable.
    void commit(Core& core, Job done);
    void back_out(Core& core, Job done);

private:
    enum class Verb : std::uint8_t { put, get };

    struct Step {
        Verb verb;
        QueueReference queue;
        const store::Message* message;
    };

    static void release(Core& core, const Step& step);

    std::vector<Step> steps_;
};

}  // namespace quoin::engine
