// Where queue managers live on this machine. The server, the tools and the MQI library all find
// each other by these rules. Any thread may call them.
//
//     ROOT/default             the default queue manager's name
//     ROOT/qmgrs/NAME/         a queue manager's folder; only its owner may enter
//     ROOT/qmgrs/NAME/socket   where it listens for local applications
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/names.hpp"
#include "base/result.hpp"

namespace quoin::installation {

/// `$QUOIN_DATA`, else `$XDG_DATA_HOME/quoin`, else `~/.local/share/quoin`. Absolute. It need not
/// exist.
Result<std::filesystem::path> data_root();

/// The folder is named after the queue manager, with `&` for `/` and `!` for `.`, as IBM's are.
/// Requires a valid name.
std::filesystem::path folder_of(const std::filesystem::path& root, const QueueManagerName& name);

/// Makes the folder, for its owner alone, and any that are missing above it. It may exist already.
Result<std::filesystem::path> create_folder(const std::filesystem::path& root,
                                            const QueueManagerName& name);

/// The queue managers that have a folder, in order of name.
std::vector<QueueManagerName> queue_managers(const std::filesystem::path& root);

/// The one that was made the default, if it still exists; else the only one there is.
std::optional<QueueManagerName> default_queue_manager(const std::filesystem::path& root);

/// The one that was made the default, whether or not it exists.
std::optional<QueueManagerName> chosen_default(const std::filesystem::path& root);

/// Makes a queue manager the default, or with no name, none.
Result<void> choose_default(const std::filesystem::path& root,
                            const std::optional<QueueManagerName>& name);

}  // namespace quoin::installation
