#include "engine/xa/held_work.hpp"

#include <set>
#include <utility>

#include "engine/triggering.hpp"

namespace quoin::engine {

void hold_work(const UnitOfWork& work, store::Holder holder, store::Transaction& transaction) {
    for (const UnitOfWork::Step& step : work.steps()) {
        transaction.hold(*step.message, holder);
    }
}

void add_recovered(UnitOfWork& work, QueueReference queue, const store::Message& message) {
    ++queue->uncommitted;
    if (message.committed) {
        work.add_taken(std::move(queue), message);
    } else {
        ++queue->depth;
        work.add_put(std::move(queue), message);
    }
}

void renew_triggers(Core& core, UnitOfWork& work) {
    std::set<const Queue*> seen;
    for (const auto& [verb, queue, message] : work.steps()) {
        if (verb != UnitOfWork::Verb::put) {
            continue;
        }
        const bool is_first = seen.insert(queue.get()).second;
        if (auto trigger = trigger_for_recovered_put(core, *queue, *message, is_first)) {
            work.add_trigger(std::move(*trigger));
        }
    }
}

void back_out_held(Core& core, UnitOfWork work, store::Transaction transaction, Job done) {
    for (const UnitOfWork::Step& step : work.steps()) {
        transaction.release(*step.message);
    }
    core.store.commit(transaction);
    core.store.when_durable([&core, work = std::move(work), done = std::move(done)]() mutable {
        work.back_out(core, std::move(done));
    });
}

}  // namespace quoin::engine
