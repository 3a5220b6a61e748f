// A store that has been read from end to end, and the new queue manager that can be made of it.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "backup/index.hpp"
#include "backup/operations.hpp"
#include "store/offline/rewriting.hpp"

namespace quoin::backup {

struct Inspection {
    Verdict verdict;
    /// All that is whole, mended so that a queue manager can start on it.
    store::Holdings holdings;
    std::unique_ptr<store::Disk> disk;
};

/// Checks the store in a queue manager's folder, or in a backup's, and changes no file.
Result<Inspection> inspect(const std::filesystem::path& folder, const QueueManagerName& name);

/// The same, but anything wrong is an error.
Result<Inspection> expect_sound(const std::filesystem::path& folder, const QueueManagerName& name);

/// Fills the empty folder `to` with a store of the inspection's holdings, and with `others` from
/// `from`. It then checks that store.
Result<void> furnish(const std::filesystem::path& to, const QueueManagerName& name,
                     Inspection inspection, const std::filesystem::path& from,
                     std::span<Item> others);

WallTime time_of_day();

}  // namespace quoin::backup
