#include "engine/topics/managed_queues.hpp"

#include <vector>

#include <fmt/core.h>

namespace quoin::engine {
namespace {

using objects::Kind;

constexpr std::string_view unclaimed_prefix = "unclaimed/";

/// How soon to look again at a queue that only a unit of work keeps.
constexpr std::chrono::milliseconds retry_interval{500};

std::string unclaimed_key(std::string_view queue) {
    return fmt::format("{}{}", unclaimed_prefix, queue);
}

}  // namespace

void ManagedQueues::recover() {
    core_.store.for_each_definition([&](std::string_view key, ByteView /*value*/) {
        if (key.starts_with(unclaimed_prefix)) {
            abandoned_.emplace(key.substr(unclaimed_prefix.size()));
        }
    });
    for (const QueueName& name : std::vector(abandoned_.begin(), abandoned_.end())) {
        collect(name);
    }
}

Outcome<QueueReference> ManagedQueues::make(const TopicRules& rules, bool is_durable,
                                            store::Transaction& claim) {
    const objects::Selector selector = is_durable ? MQCA_MODEL_DURABLE_Q : MQCA_MODEL_NON_DURABLE_Q;
    const objects::Definition& source = rules.source_of(selector);
    const QueueReference model = core_.directory.find_queue(source.text(selector));
    if (!model || !model->is(Kind::model_queue)) {
        return refuse(
            Reason::invalid_destination,
            fmt::format("topic object {} has {}({}), which is not a model queue", source.name(),
                        is_durable ? "MDURMDL" : "MNDURMDL", source.text(selector)));
    }
    if (is_durable && model->definition.integer(MQIA_DEFINITION_TYPE) == MQQDT_TEMPORARY_DYNAMIC) {
        return refuse(Reason::invalid_destination,
                      fmt::format("a durable subscription would outlive a temporary queue; use {}",
                                  model->alter_command("DEFTYPE(PERMDYN)")));
    }
    const std::string name = fmt::format("{}{}DURABLE.{}", name_prefix, is_durable ? "" : "N",
                                         core_.identifiers->next_name_suffix());
    auto definition = objects::Definition::like(model->definition, Kind::local_queue, name);
    definition.set(MQIA_DEFINITION_TYPE,
                   is_durable ? MQQDT_PERMANENT_DYNAMIC : MQQDT_TEMPORARY_DYNAMIC);
    if (is_durable) {
        store::Transaction mark;
        mark.define(unclaimed_key(name), {});
        core_.directory.commit(mark);
        claim.undefine(unclaimed_key(name));
    }
    core_.directory.save(std::move(definition));
    return core_.directory.find_queue(name);
}

void ManagedQueues::abandon(const Queue& queue, store::Transaction& removal) {
    abandoned_.emplace(queue.name());
    if (!is_temporary(queue.definition)) {
        removal.define(unclaimed_key(queue.name()), {});
    }
}

void ManagedQueues::collect(const QueueName& name) {
    if (!abandoned_.contains(name)) {
        return;
    }
    const QueueReference queue = core_.directory.find_queue(name.view());
    const bool is_stored = !queue || !is_temporary(queue->definition);
    if (queue) {
        if (queue->handle_count > 0) {
            return;
        }
        if (is_stored && queue->uncommitted > 0) {
            core_.runtime.at(core_.runtime.steady_time() + retry_interval,
                             [this, name] { collect(name); });
            return;
        }
        core_.delete_queue(queue);
    }
    abandoned_.erase(name);
    if (is_stored) {
        store::Transaction unmark;
        unmark.undefine(unclaimed_key(name.view()));
        core_.directory.commit(unmark);
    }
}

}  // namespace quoin::engine
