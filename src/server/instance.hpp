// A queue manager with its store, opened on a folder whose lock the caller holds.
//
// The loop and the diagnostics outlive it. Engine thread only.
#pragma once

#include <filesystem>
#include <memory>

#include "base/diagnostics.hpp"
#include "base/names.hpp"
#include "base/result.hpp"
#include "net/event_loop.hpp"

namespace quoin::engine {
class QueueManager;
}

namespace quoin::store {
class Disk;
class Store;
}  // namespace quoin::store

namespace quoin::server {

std::filesystem::path store_path(const std::filesystem::path& folder);

class Instance {
public:
    Instance(net::EventLoop& loop, Diagnostics& diagnostics);

    /// Shuts the loop down first, because its jobs refer to the store.
    ~Instance();

    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    /// Recovers the store, or makes an empty one. It blocks.
    Result<void> open(const std::filesystem::path& folder, const QueueManagerName& name);

    /// The same on any disk.
    Result<void> open_on(std::unique_ptr<store::Disk> disk, const QueueManagerName& name);

    /// Uses a store that another has opened, and that outlives this.
    Result<void> start_on(store::Store& store, const QueueManagerName& name);

    /// Requires that one of those has succeeded.
    engine::QueueManager& queue_manager() { return *queue_manager_; }

private:
    net::EventLoop& loop_;
    Diagnostics& diagnostics_;
    std::unique_ptr<store::Disk> disk_;
    std::unique_ptr<store::Store> store_;
    std::unique_ptr<engine::QueueManager> queue_manager_;
};

}  // namespace quoin::server
