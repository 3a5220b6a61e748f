#include "engine/clustering/clusters.hpp"

#include "engine/core.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {

using cluster::Subject;

Result<void> Clusters::load() {
    return repositories.load().map([this] {
        declarations.load();
        core.directory.observe(
            [this](const objects::Definition& definition) { declarations.note(definition); });
        if (!declarations.is_concerned()) {
            return;
        }
        for (const auto& [cluster, repository] : repositories.all()) {
            for (const auto& [key, entry] : repository.table().all()) {
                if (!entry.record.is_withdrawn) {
                    note_record(cluster, entry.record);
                }
            }
        }
        router.load();
        lanes.load();
        // Not even the first publication may miss the other members.
        core.topics->cluster.declare_all();
        stir();
    });
}

void Clusters::stir() {
    if (!std::exchange(is_stirred_, true)) {
        core.runtime.soon([this] {
            is_stirred_ = false;
            settle();
        });
    }
}

void Clusters::settle() {
    declarations.bring_up_to_date();
    if (!repositories.all().empty() && !std::exchange(is_sweep_arranged_, true)) {
        sweep();
    }
    save();
    lanes.drive();
    enquiries.review_answers();
    reallocation.go();
    post.go();
    enquiries.release();
}

void Clusters::save() {
    store::Transaction transaction;
    repositories.save_in(transaction);
    if (transaction.is_persistent()) {
        core.store.commit(transaction);
    }
}

void Clusters::sweep() {
    for (auto& [cluster, repository] : repositories.all()) {
        repository.sweep();
    }
    core.runtime.at(core.runtime.steady_time() + cluster::sweep_interval, [this] {
        is_sweep_arranged_ = false;
        stir();
    });
}

void Clusters::note_arrival(const Queue& queue, const store::Message& message) {
    if (!declarations.is_concerned()) {
        return;
    }
    if (queue.name() == letter_queue_name) {
        stir();
        return;
    }
    const std::optional<ChannelName> channel = Label::channel_in(message.summary.correlation_id);
    if (!channel) {
        return;
    }
    if (!channel->empty()) {
        reallocation.note(queue, &lanes.note_message(*channel), rank_of(message));
    } else if (queue.name() == shared_transmission_queue) {
        reallocation.note(queue, nullptr, rank_of(message));
    }
}

void Clusters::note_record(const cluster::ClusterName& cluster, const cluster::Record& record) {
    const Subject subject = record.key.subject;
    if (subject == Subject::channel) {
        lanes.note_change();
    } else if (subject == Subject::queue) {
        router.forget(record.key.name);
        reallocation.reconsider_all();
    } else {
        core.topics->cluster.note_record(cluster, record);
    }
    // A channel may be that of a new queue manager, which supersedes a topic's owner.
    if (subject == Subject::topic || subject == Subject::channel) {
        declarations.note_topics();
    }
    stir();
}

}  // namespace quoin::engine
