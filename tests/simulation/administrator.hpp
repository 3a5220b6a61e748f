// The simulated operator, who defines queues and subscriptions, and audits what the queues hold.
#pragma once

#include <cstdint>

#include "tests/simulation/world.hpp"

namespace quoin::simulation {

class Administrator {
public:
    explicit Administrator(World& world) : world_(world), rig_(world.rig) {}

    /// No call may be in progress.
    void audit(Model::After event);

    void alter_a_definition();

    /// Clears the sink, or deletes it and defines it again. Call it straight after an audit.
    void empty_the_sink();

    /// Empties every queue, on a disk that may be full, and checks that puts work and that the
    /// store shrinks.
    void check_that_space_comes_back();

private:
    void define_queues();
    Outcome<void> define(std::string_view queue);
    Outcome<void> subscribe(std::size_t queue);
    void check_definitions();
    [[nodiscard]] std::int32_t attribute(std::string_view queue, objects::Selector selector) const;
    Model::Contents browse_everything();

    World& world_;
    Rig& rig_;
    bool are_queues_confirmed_ = false;
    /// Queue A's BOTHRESH counts its alterations.
    std::int32_t alterations_made_ = 0;
    std::int32_t alterations_confirmed_ = 0;
};

}  // namespace quoin::simulation
