#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {

Result<void> Rig::start() {
    return store::Store::open(disk, runtime, diagnostics, settings)
        .and_then([this](std::unique_ptr<store::Store> opened) {
            store = std::move(opened);
            return engine::QueueManager::start(QueueManagerName{"QM1"}, *store, runtime,
                                               diagnostics);
        })
        .map([this](std::unique_ptr<engine::QueueManager> started) {
            queue_manager = std::move(started);
            await_durable();
        });
}

void Rig::kill() {
    runtime.drop_everything();
    queue_manager.reset();
    store.reset();
    diagnostics.fatal_error.reset();
}

void Rig::await_durable() {
    static_cast<void>(await<void>(
        [this](auto done) { store->when_durable([done = std::move(done)] { done({}); }); }));
}

}  // namespace quoin::simulation
