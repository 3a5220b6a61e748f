// Creating and deleting queue managers. Each takes effect in one rename, so that an interruption
// leaves a queue manager either whole or absent. The next call of either clears away what is left.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include <absl/functional/function_ref.h>

#include "base/names.hpp"
#include "base/result.hpp"
#include "server/settings.hpp"

namespace quoin::server {

/// Has `fill` furnish an empty folder, durably, and then makes that the queue manager's. Fails if
/// there is one of that name.
Result<void> assemble_queue_manager(
    const std::filesystem::path& root, const QueueManagerName& name,
    absl::FunctionRef<Result<void>(const std::filesystem::path&)> fill);

/// `commands` are MQSC to run on the new queue manager. Returns the number of objects made.
Result<std::size_t> create_queue_manager(const std::filesystem::path& root,
                                         const QueueManagerName& name, const Settings& settings,
                                         std::span<const std::string> commands);

/// Fails if it is running. Symbolic links in its folder are removed, and never followed.
Result<void> delete_queue_manager(const std::filesystem::path& root, const QueueManagerName& name);

}  // namespace quoin::server
