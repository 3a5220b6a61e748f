// Verifying a stopped queue manager, and salvaging it.
#include <utility>

#include "backup/inspection.hpp"
#include "backup/items.hpp"
#include "backup/operations.hpp"
#include "server/creation.hpp"
#include "server/files.hpp"
#include "server/folder_lock.hpp"

namespace quoin::backup {
namespace {

namespace fs = std::filesystem;

/// It stays with the queue manager, for whoever has to account for its messages later.
Result<void> keep_report(const fs::path& folder, const Verdict& verdict) {
    const fs::path path = folder / "salvage-report";
    const WallTime now = time_of_day();
    return server::read_file_if_present(path).and_then([&](std::string text) {
        text += "Salvaged on " + attribute_date(now) + " at " + attribute_time(now) + " UTC\n";
        for (const std::string& line : verdict.findings) {
            text += line + '\n';
        }
        return server::replace_file(path, text);
    });
}

Result<Verdict> salvage(const fs::path& folder, const QueueManagerName& name,
                        const fs::path& root) {
    Verdict verdict;
    const auto fill = [&](const fs::path& draft) {
        return inspect(folder, name).and_then([&](Inspection inspection) {
            verdict = inspection.verdict;
            return list_other_items(folder)
                .and_then([&](std::vector<Item> others) {
                    return furnish(draft, name, std::move(inspection), folder, others);
                })
                .and_then([&] { return keep_report(draft, verdict); });
        });
    };
    return expect_outside(root, folder)
        .and_then([&] { return server::assemble_queue_manager(root, name, fill); })
        .map([&] { return std::move(verdict); });
}

}  // namespace

Result<Verdict> verify(const fs::path& folder, const QueueManagerName& name,
                       const std::optional<fs::path>& salvage_root) {
    const auto lock = server::FolderLock::acquire_to_read(folder);
    if (!lock) {
        return failure_of(lock);
    }
    if (salvage_root) {
        return salvage(folder, name, *salvage_root);
    }
    return inspect(folder, name).map([](Inspection inspection) {
        return std::move(inspection.verdict);
    });
}

}  // namespace quoin::backup
