#include "engine/keeping.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/topics/retained.hpp"

namespace quoin::engine {
namespace {

using Messages = std::vector<const store::Message*>;

constexpr std::size_t kept_read_ahead = 256;

bool keeps_messages(const Queue& queue) {
    // A retained publication counts only with its record, which a non-persistent one lacks.
    return queue.is(objects::Kind::local_queue) && !is_temporary(queue.definition) &&
           queue.definition.integer(MQIA_NPM_CLASS) == MQNPM_CLASS_HIGH &&
           queue.name() != Retained::queue_name;
}

/// What is stored again goes to the back of its priority, so to keep the order, the persistent
/// messages behind a non-persistent one go too. That gives them new tokens and new places, which a
/// program that has got one, or a transaction in doubt, could not follow.
Messages messages_to_store(Queue& queue) {
    Messages chosen;
    bool may_move_persistent = queue.uncommitted == 0;
    for (const store::Message* message = queue.available.find({}); message != nullptr;
         message = queue.available.find({}, rank_of(*message))) {
        if (!message->is_persistent()) {
            chosen.push_back(message);
        } else if (!chosen.empty() &&
                   chosen.back()->summary.priority == message->summary.priority) {
            chosen.push_back(message);
            may_move_persistent = may_move_persistent && message->delivery_count == 0;
        }
    }
    if (!may_move_persistent) {
        std::erase_if(chosen, [](const store::Message* each) { return each->is_persistent(); });
    }
    return chosen;
}

store::Summary copy_of(const store::Summary& summary) {
    return {.message_id = summary.message_id,
            .correlation_id = summary.correlation_id,
            .expires_at = summary.expires_at,
            .queue = summary.queue,
            .priority = summary.priority,
            .reports_delivery = summary.reports_delivery,
            .reports_expiry = summary.reports_expiry,
            .has_regular_correlation = summary.has_regular_correlation,
            .grouping =
                summary.grouping ? std::make_unique<store::Grouping>(*summary.grouping) : nullptr};
}

/// Deals with one queue in one commit, so that neither a crash nor a full disk leaves it half done.
class Keeper : public std::enable_shared_from_this<Keeper> {
public:
    Keeper(Core& core, Queue& queue, Job done)
        : core_(core),
          name_(queue.name()),
          originals_(messages_to_store(queue)),
          done_(std::move(done)) {
        // Off the queue, they cannot expire while they are being read.
        for (const store::Message* message : originals_) {
            queue.take(*message);
        }
    }

    void read_next() {
        const std::span rest = std::span{originals_}.subspan(copies_.size());
        if (rest.empty()) {
            commit();
        } else if (const store::Content* cached = core_.store.content_of(*rest.front())) {
            stage(*cached);
        } else {
            core_.store.load(*rest.front(),
                             rest.subspan(1, std::min(rest.size() - 1, kept_read_ahead)),
                             [self = shared_from_this()](const Outcome<store::Content>& content) {
                                 content ? self->stage(*content) : self->give_up(content.error());
                             });
        }
    }

private:
    void stage(const store::Content& content) {
        core_.store.stage(copy_of(originals_[copies_.size()]->summary),
                          store::Durability::persistent, content,
                          [self = shared_from_this()](const Outcome<const store::Message*>& copy) {
                              if (copy) {
                                  self->copies_.push_back(*copy);
                                  self->read_next();
                              } else {
                                  self->give_up(copy.error());
                              }
                          });
    }

    void commit() {
        store::Transaction transaction;
        std::size_t kept = 0;
        for (std::size_t number = 0; number < copies_.size(); ++number) {
            const store::Message& original = *originals_[number];
            const store::Message& copy = *copies_[number];
            while (copy.delivery_count <
                   std::min<std::uint32_t>(original.delivery_count, INT32_MAX)) {
                core_.store.count_delivery(copy);
            }
            kept += original.is_persistent() ? 0 : 1;
            transaction.remove(original);
            transaction.enqueue(copy);
        }
        core_.store.commit(transaction);
        if (kept > 0) {
            core_.diagnostics.information(fmt::format(
                "Keeping {} non-persistent messages on {}, which has NPMCLASS(HIGH)", kept, name_));
        }
        core_.runtime.soon(std::move(done_));
    }

    void give_up(const Refusal& cause) {
        for (const store::Message* copy : copies_) {
            core_.store.discard(*copy);
        }
        core_.diagnostics.warning(
            fmt::format("The non-persistent messages on {} are lost in spite of NPMCLASS(HIGH): {}",
                        name_, cause.explanation));
        core_.runtime.soon(std::move(done_));
    }

    Core& core_;
    std::string name_;
    Messages originals_;
    Messages copies_;
    Job done_;
};

void keep_each(Core& core, std::vector<QueueReference> queues, Job done) {
    if (queues.empty()) {
        core.store.when_durable(std::move(done));
        return;
    }
    const QueueReference queue = std::move(queues.back());
    queues.pop_back();
    Job go_on = [&core, queues = std::move(queues), done = std::move(done)]() mutable {
        keep_each(core, std::move(queues), std::move(done));
    };
    std::make_shared<Keeper>(core, *queue, std::move(go_on))->read_next();
}

}  // namespace

void keep_for_restart(Core& core, Job done) {
    // Commits that are under way have yet to hand their messages to their queues.
    core.store.when_durable([&core, done = std::move(done)]() mutable {
        std::vector<QueueReference> queues;
        for (const auto& [name, queue] : core.directory.queues()) {
            if (keeps_messages(*queue)) {
                queues.push_back(queue);
            }
        }
        keep_each(core, std::move(queues), std::move(done));
    });
}

}  // namespace quoin::engine
