#include "engine/core.hpp"

#include "engine/authority/service.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/topics/topics.hpp"
#include "engine/triggering.hpp"

namespace quoin::engine {

Outcome<void> Core::check_quiescing(bool should_fail) const {
    if (is_quiescing && should_fail) {
        return refuse(Reason::q_mgr_quiescing, "the queue manager has been asked to end");
    }
    return {};
}

Outcome<void> Core::check_room_for_object() const {
    if (store.is_full()) {
        return refuse(Reason::q_space_not_available,
                      "there is no room on the disk; get or clear messages, or free space");
    }
    return {};
}

void Core::wake_all_gets() {
    for (const auto& [queue_name, queue] : directory.queues()) {
        wakeups.note_change(queue);
    }
    wakeups.run();
}

void Core::make_available(const QueueReference& queue, const store::Message& message) {
    queue->available.insert(message);
    if (message.summary.expires_at != WallTime::max()) {
        expiry.arrange_sweep();
    }
    wakeups.note_arrival(queue, message);
    if (queue->name() == Retained::queue_name) {
        wakeups.note_job(
            [this, key = message.summary.message_id] { topics->retained.settle(key); });
    } else if (queue->name() == DelayedMessages::queue_name) {
        delayed.note(*queue, message);
    } else if (queue->serves_cluster) {
        clusters->note_arrival(*queue, message);
    }
}

void Core::redefine(objects::Definition definition) {
    const QueueReference queue = directory.find_queue(definition.name());
    if (!queue || !queue->is(definition.kind())) {
        directory.save(std::move(definition));
        return;
    }
    // A get through an alias waits on the alias's target.
    const QueueReference waited_on =
        queue->is(objects::Kind::alias_queue)
            ? directory.find_queue(queue->definition.text(MQCA_BASE_OBJECT_NAME))
            : queue;
    if (waited_on) {
        wakeups.note_change(waited_on);
    }
    const objects::Definition before = queue->definition;
    directory.save(std::move(definition));
    trigger_after_change(*this, *queue, before);
}

store::Transaction Core::purge(Queue& queue) {
    store::Transaction transaction;
    while (const store::Message* message = queue.available.find({})) {
        queue.take(*message);
        transaction.remove(*message);
    }
    for (const store::Message* message : std::exchange(queue.set_aside, {})) {
        --queue.depth;
        queue.tally(*message, -1);
        transaction.remove(*message);
    }
    return transaction;
}

void Core::delete_queue(const QueueReference& queue, AuthorityRecords records) {
    queue->deleted = true;
    wakeups.note_change(queue);
    store::Transaction deletion = purge(*queue);
    authority->end_loans(queue->name());
    if (records == AuthorityRecords::remove) {
        authority->forget({security::ObjectType::queue, std::string{queue->name()}}, deletion);
    }
    directory.erase(objects::Family::queue, queue->name(), std::move(deletion));
}

}  // namespace quoin::engine
