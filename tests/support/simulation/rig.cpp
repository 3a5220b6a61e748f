#include "tests/support/simulation/rig.hpp"

#include "engine/authority/service.hpp"

namespace quoin::simulation {

void open_to_all(engine::QueueManager& queue_manager) {
    std::vector<security::AuthorityRecord> records;
    for (const security::ObjectType type : security::all_object_types()) {
        const bool is_own = type == security::ObjectType::queue_manager;
        records.push_back({{type, std::string{is_own ? security::own_profile : "**"}},
                           {security::Entity::Type::group, std::string{security::everyone}},
                           security::meaning_of(security::Authority::all, type)});
    }
    must(queue_manager.authority().set(records));
}

Result<void> Rig::start() {
    return store::Store::open(disk, runtime, diagnostics, settings)
        .and_then([this](std::unique_ptr<store::Store> opened) {
            store = std::move(opened);
            return engine::QueueManager::start(manager_name, *store, runtime, diagnostics);
        })
        .map([this](std::unique_ptr<engine::QueueManager> started) {
            queue_manager = std::move(started);
            open_to_all(*queue_manager);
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
    static_cast<void>(await<void>([this](auto done) {
        Job finish = [done = std::move(done)] { done({}); };
        // A test of the store has no queue manager, and in a group the store is a replica's.
        if (store) {
            store->when_durable(std::move(finish));
        } else {
            queue_manager->when_durable(std::move(finish));
        }
    }));
}

}  // namespace quoin::simulation
