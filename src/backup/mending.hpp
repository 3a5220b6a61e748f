// Makes sense of a store's definitions, and changes what a survey has saved until a queue manager
// can start on it. docs/storage-format.md has the keys.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "base/xa.hpp"
#include "engine/transit/saved_channel.hpp"
#include "store/offline/survey.hpp"

namespace quoin::backup {

struct Mending {
    struct DroppedDefinition {
        std::string key;
        std::string cause;
    };

    /// A whole message that does not go back on its own queue.
    struct MovedMessage {
        store::Serial serial{};
        store::QueueId from{};
        store::QueueId to{};
        bool is_uncertain = false;
    };

    /// The local queues, with those that were made for moved messages.
    std::map<store::QueueId, std::string> queues;
    std::vector<BranchRecord> prepared;
    std::vector<engine::SavedChannel> channels;
    std::vector<DroppedDefinition> dropped;
    std::vector<MovedMessage> moved;
};

/// Changes the survey's catalog. One of a sound store needs no change.
Mending mend(store::Survey& survey);

/// The original may have gone on after these holdings were taken, and so may other copies. This
/// moves identifiers and serials beyond their reach, by a distance that `chance` varies.
void leap_ahead(store::Catalog& catalog, WallTime now, std::uint64_t chance);

}  // namespace quoin::backup
