// Every object by name, kept in step with the store. It checks no rule: its callers have.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include "base/runtime.hpp"
#include "engine/queue.hpp"
#include "store/store.hpp"

namespace quoin::engine {

class Directory {
public:
    using Queues = absl::btree_map<std::string, QueueReference, std::less<>>;

    Directory(store::Store& store, Runtime& runtime) : store_(store), runtime_(runtime) {}

    /// Reads the stored objects and their messages. It adds the SYSTEM objects that are new to it.
    Result<void> load(const QueueManagerName& name);

    /// Hears of each definition that is about to be saved or removed, and of any that it replaces.
    using Observer = std::function<void(const objects::Definition&)>;
    void observe(Observer observer) { observer_ = std::move(observer); }

    [[nodiscard]] const objects::Definition& queue_manager() const { return *queue_manager_; }
    [[nodiscard]] const Queues& queues() const { return queues_; }

    // These give null if there is none.
    [[nodiscard]] QueueReference find_queue(std::string_view name) const;
    [[nodiscard]] const objects::Definition* find(objects::Family family,
                                                  std::string_view name) const;

    [[nodiscard]] std::vector<std::string_view> names(objects::Family family,
                                                      std::string_view prefix) const;

    /// The local queues whose INITQ is this name.
    [[nodiscard]] std::vector<QueueReference> queues_served_by(std::string_view name) const;

    /// Adds a definition or replaces the one of that name, and sets its dates and times.
    void save(objects::Definition definition);

    /// Removes an object together with whatever else `transaction` does.
    void erase(objects::Family family, std::string_view name, store::Transaction transaction);

    /// Commits a change that, like a definition, must not be shown until it is durable.
    void commit(const store::Transaction& transaction);

    /// Runs `job` once all such changes are durable. Unlike the store's, it seldom has to wait.
    void when_settled(Job job);

private:
    Result<void> load_definition(ByteView stored);
    Result<void> load_messages();
    void add_defaults(std::vector<objects::Definition> definitions);
    void stamp(objects::Definition& definition) const;
    void save_in(store::Transaction& transaction, objects::Definition definition);
    void place(objects::Definition definition, store::QueueId id);
    void note_initiation_queue(const Queue& queue);
    void forget_initiation_queue(const Queue& queue);

    store::Store& store_;
    Runtime& runtime_;
    Observer observer_ = [](const objects::Definition&) {};
    std::optional<objects::Definition> queue_manager_;
    Queues queues_;
    /// The INITQ and the name of each local queue that has one, so that an open searches nothing.
    absl::btree_set<std::pair<QueueName, QueueName>> served_queues_;
    /// Objects that are nothing but a definition, by their keys in the store.
    absl::btree_map<std::string, objects::Definition, std::less<>> others_;
    std::uint32_t last_queue_id_ = 0;
    std::size_t unsettled_changes_ = 0;
};

}  // namespace quoin::engine
