#include "server/instance.hpp"

#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "store/posix_disk.hpp"
#include "store/store.hpp"

namespace quoin::server {

std::filesystem::path store_path(const std::filesystem::path& folder) {
    return folder / "store";
}

Instance::Instance(net::EventLoop& loop, Diagnostics& diagnostics)
    : loop_(loop), diagnostics_(diagnostics) {}

Instance::~Instance() {
    loop_.shut_down();
}

Result<void> Instance::open(const std::filesystem::path& folder, const QueueManagerName& name) {
    auto disk = store::open_posix_disk(store_path(folder));
    if (!disk) {
        return failure_of(disk);
    }
    const auto files = (*disk)->list();
    const bool is_new = files && files->empty();
    return open_on(std::move(*disk), name).map_error([&](const Error& error) {
        return is_new
                   ? error
                   : Error{fmt::format("{}. 'quoin verify -m {}' checks the whole store, and can "
                                       "salvage a damaged one",
                                       error.message, name.view())};
    });
}

Result<void> Instance::open_on(std::unique_ptr<store::Disk> disk, const QueueManagerName& name) {
    disk_ = std::move(disk);
    auto store = store::Store::open(*disk_, loop_, diagnostics_, store::Settings{});
    if (!store) {
        return failure_of(store);
    }
    store_ = std::move(*store);
    return start_on(*store_, name);
}

Result<void> Instance::start_on(store::Store& store, const QueueManagerName& name) {
    auto queue_manager = engine::QueueManager::start(name, store, loop_, diagnostics_);
    if (!queue_manager) {
        return failure_of(queue_manager);
    }
    queue_manager_ = std::move(*queue_manager);
    return {};
}

}  // namespace quoin::server
