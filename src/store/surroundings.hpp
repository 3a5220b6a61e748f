// What every part of a store works with. The Store owns it.
#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"
#include "store/disk.hpp"
#include "store/settings.hpp"

namespace quoin::store {

struct Surroundings {
    Disk& disk;
    Runtime& runtime;
    Diagnostics& diagnostics;
    Settings settings;

    /// Lets the Store see what can move now. No part calls another to say that it has finished
    /// something: they all say so here.
    mutable Job changed;

    /// Called when content in the log turns out to be damaged.
    mutable Job found_damage = [] {};

    /// Runs `work` on `lane`, and then hands its result to `done` on the engine's thread.
    template <auto hand_over = &Runtime::offload, typename Work, typename Done>
    void offload(Lane lane, Work work, Done done) const {
        auto result = std::make_shared<std::optional<std::invoke_result_t<Work&>>>();
        (runtime.*hand_over)(
            lane, [result, work = std::move(work)]() mutable { result->emplace(work()); },
            [this, result, done = std::move(done)]() mutable {
                done(std::move(result->value()));
                changed();
            });
    }
};

}  // namespace quoin::store
