// A message channel as it stands now. Most cluster-senders have no stored definition, so this is
// the only way to find a channel by its name. Engine thread only.
#pragma once

#include <optional>

#include "mover/settings.hpp"
#include "mover/surroundings.hpp"

namespace quoin::mover {

struct Profile {
    objects::Definition definition;
    Settings settings;
    /// Whether to start it is to have it call its partner.
    bool can_call = false;
    /// A cluster-sender that no cluster has a use for. It may still be stopped, or in doubt.
    bool has_lapsed = false;
    /// What is wrong with it, whether or not it runs.
    std::optional<Trouble> fault = std::nullopt;
};

/// Nothing unless it is a channel between queue managers. A stored one of another type hides an
/// automatic cluster-sender.
std::optional<Profile> find_profile(const engine::QueueManager& queue_manager,
                                    const ChannelName& channel);

/// Whether the name is free for a cluster-sender, or is that of a stored one.
bool is_left_to_clusters(const engine::QueueManager& queue_manager, const ChannelName& channel);

/// Advice for a channel that cannot settle its doubt by itself.
std::string how_to_resolve(const engine::SavedChannel& saved);

}  // namespace quoin::mover
