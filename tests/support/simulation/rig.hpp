// The shipping store and engine, on a simulated disk and runtime.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "engine/queue_manager.hpp"
#include "store/settings.hpp"
#include "store/store.hpp"
#include "tests/support/simulation/simulated_disk.hpp"
#include "tests/support/simulation/simulated_runtime.hpp"

namespace quoin::simulation {

/// For a step that a test relies on and is not about. Throws if it failed.
template <typename T, typename Failure>
void must(const tl::expected<T, Failure>& result) {
    if (result) {
        return;
    }
    if constexpr (std::is_same_v<Failure, Refusal>) {
        throw std::logic_error{std::string{name_of(result.error().reason)} + ": " +
                               result.error().explanation};
    } else {
        throw std::logic_error{result.error().message};
    }
}

/// For the tests that are not about authority.
void open_to_all(engine::QueueManager& queue_manager);

class RecordedDiagnostics final : public Diagnostics {
public:
    void information(std::string_view text) override { lines.emplace_back(text); }
    void warning(std::string_view text) override { lines.emplace_back(text); }
    void error(std::string_view text) override { lines.emplace_back(text); }
    void fatal(std::string_view text) override { fatal_error = text; }

    std::vector<std::string> lines;
    std::optional<std::string> fatal_error;
};

/// Small enough for a short test to reach every boundary.
inline constexpr store::Settings tiny_settings{
    .segment_bytes = 64 * store::kibibyte,
    .checkpoint_interval_bytes = 128 * store::kibibyte,
    .cache_bytes = 256 * store::kibibyte,
};

/// Destroy its connections before stopping or destroying it.
class Rig {
public:
    explicit Rig(std::uint64_t seed = 1) : random(seed) {}
    ~Rig() { kill(); }

    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    /// Makes or recovers the queue manager, and runs until applications could connect.
    Result<void> start();

    /// Ends the process at once. What it wrote stays as durable, or not, as it was.
    void kill();

    /// Runs jobs until `is_done()`. Throws if they run out first, unless it can `run_with_others`.
    template <typename Condition>
    void run_until(Condition is_done) {
        while (!is_done()) {
            if (runtime.step()) {
                continue;
            }
            if (run_with_others) {
                run_with_others(is_done);
            } else {
                throw std::logic_error{"a call never completes: " +
                                       diagnostics.fatal_error.value_or("nothing is left to do")};
            }
        }
    }

    /// Calls `begin` with a completion, and runs until that has its answer.
    template <typename T, typename Begin>
    Outcome<T> await(Begin begin) {
        auto answer = std::make_shared<std::optional<Outcome<T>>>();
        begin([answer](Outcome<T> outcome) { answer->emplace(std::move(outcome)); });
        run_until([&] { return answer->has_value(); });
        return std::move(**answer);
    }

    void await_durable();

    QueueManagerName manager_name{"QM1"};
    Random random;
    SimulatedDisk disk{random};
    SimulatedRuntime runtime{random};
    RecordedDiagnostics diagnostics;
    store::Settings settings = tiny_settings;
    /// For a call that waits for another queue manager: runs them all until the condition holds.
    std::function<void(const std::function<bool()>&)> run_with_others;
    std::unique_ptr<store::Store> store;
    std::unique_ptr<engine::QueueManager> queue_manager;
};

}  // namespace quoin::simulation
