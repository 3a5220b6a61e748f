// Backing up, restoring, verifying and salvaging a queue manager, in a process other than its own.
// These block. Whatever they make is private to its owner, checked, and durable before it gets its
// name, so an interruption leaves nothing that could be taken for whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace quoin::backup {

/// What a store holds that is whole.
struct Tally {
    std::size_t messages = 0;
    std::uint64_t body_bytes = 0;
    /// As dspmqtrn names them.
    std::vector<std::string> prepared_transactions;
    /// Whether any message channel has saved state, which its partner's must match.
    bool has_channels = false;
    /// As a finding describes them.
    std::vector<std::string> batches_in_doubt;
};

struct Summary {
    QueueManagerName name;
    WallTime taken_at;
    Tally tally;
    /// Symbolic links. What they lead to is not in the backup.
    std::vector<std::string> links;
};

/// The queue manager may be running, and may start or stop meanwhile.
Result<Summary> take_backup(const std::filesystem::path& folder, const QueueManagerName& name,
                            const std::filesystem::path& destination);

/// Checks all that a restore would.
Result<Summary> check_backup(const std::filesystem::path& backup);

/// Fails if `root` has a queue manager of the backup's name.
Result<Summary> restore_backup(const std::filesystem::path& backup,
                               const std::filesystem::path& root);

enum class Health : std::uint8_t { sound, flawed_without_loss, loses_messages, cannot_start };

struct Verdict {
    Health health = Health::sound;
    std::vector<std::string> findings;
    Tally tally;
};

/// The queue manager must not be running, and cannot start meanwhile. With `salvage_root`, all that
/// is whole becomes a queue manager of the same name there.
Result<Verdict> verify(const std::filesystem::path& folder, const QueueManagerName& name,
                       const std::optional<std::filesystem::path>& salvage_root);

}  // namespace quoin::backup
