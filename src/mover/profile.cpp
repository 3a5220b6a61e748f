#include "mover/profile.hpp"

#include <fmt/core.h>

#include "engine/clustering/channels.hpp"
#include "engine/queue_manager.hpp"
#include "engine/transit/ledger.hpp"

namespace quoin::mover {
namespace {

using objects::Definition;
using objects::Family;
using objects::Kind;

/// Members start in any order, and a whole SHORTTMR would be long to wait for one that is late.
constexpr std::chrono::milliseconds first_pause_in_cluster{250};

Profile profile_of(const Definition& channel) {
    Profile profile{channel, settings_of(channel)};
    profile.can_call = !profile.settings.dialing.connection_name.empty();
    return profile;
}

Profile profile_of(const engine::ClusterSender& sender) {
    Profile profile{sender.definition, settings_of(sender.definition)};
    Settings& settings = profile.settings;
    settings.partner = sender.partner;
    settings.transmission_queue = sender.transmission_queue;
    settings.correlation_id = engine::correlation_of(settings.channel);
    settings.early_pause = first_pause_in_cluster;
    profile.can_call = true;
    if (!sender.fault.empty()) {
        profile.fault = Trouble::from_full(sender.fault);
    }
    return profile;
}

Profile lapsed_profile(const Definition& channel, const engine::SavedChannel& saved) {
    Profile profile{channel, settings_of(channel)};
    profile.settings.transmission_queue = saved.queue;
    profile.has_lapsed = true;
    if (saved.doubt) {
        profile.fault = Trouble{
            amq::in_doubt,
            fmt::format("the channel has a batch in doubt with {}, to which it no longer leads in "
                        "any cluster; {}",
                        saved.partner.view(), how_to_resolve(saved))};
    }
    return profile;
}

}  // namespace

std::optional<Profile> find_profile(const engine::QueueManager& queue_manager,
                                    const ChannelName& channel) {
    const Definition* stored = queue_manager.stored(Family::channel, channel.view());
    if (!is_left_to_clusters(queue_manager, channel)) {
        return sends(stored->kind()) || receives(stored->kind())
                   ? std::optional{profile_of(*stored)}
                   : std::nullopt;
    }
    if (const auto sender = queue_manager.cluster_channels().sender(channel)) {
        return profile_of(*sender);
    }
    const engine::SavedChannel saved = queue_manager.ledger().sender(channel);
    if (stored != nullptr) {
        return lapsed_profile(*stored, saved);
    }
    // To delete a stored channel deletes both of these, so they were left by an automatic one.
    if (saved != engine::SavedChannel{.channel = channel} ||
        queue_manager.stored(Family::channel_status, channel.view()) != nullptr) {
        return lapsed_profile(Definition{Kind::cluster_sender_channel, channel.view()}, saved);
    }
    return std::nullopt;
}

bool is_left_to_clusters(const engine::QueueManager& queue_manager, const ChannelName& channel) {
    const Definition* stored = queue_manager.stored(Family::channel, channel.view());
    return stored == nullptr || stored->kind() == Kind::cluster_sender_channel;
}

std::string how_to_resolve(const engine::SavedChannel& saved) {
    return fmt::format(
        "if the partner has batch {1:016X} (LSTLUWID in its DISPLAY CHSTATUS SAVED): "
        "RESOLVE CHANNEL('{0}') ACTION(COMMIT), and if not: ACTION(BACKOUT)",
        saved.channel.view(), saved.doubt.value().mark.id);
}

}  // namespace quoin::mover
