// Puts into words what is wrong with a store, and what a salvage makes of it.
#pragma once

#include <string>
#include <vector>

#include "backup/mending.hpp"
#include "store/disk.hpp"

namespace quoin::backup {

/// Each line starts with one of the labels in docs/backup.md. The survey has been mended.
std::vector<std::string> describe_findings(const store::Survey& survey, const Mending& mending,
                                           const store::Disk& disk);

/// The channel has a batch in doubt.
std::string describe_doubt(const engine::SavedChannel& sender);

}  // namespace quoin::backup
