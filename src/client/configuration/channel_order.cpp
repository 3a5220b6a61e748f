#include "client/configuration/channel_order.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <random>
#include <tuple>

namespace quoin::client {
namespace {

/// When the channel last failed, counted in failures. It takes no lock, which a fork could leave
/// held. Channels that happen to share a place are only tried later than they might be.
std::atomic<std::uint64_t>& last_failure(const ClientChannel& channel) {
    static constinit std::array<std::atomic<std::uint64_t>, 4096> places{};
    std::string key{channel.name.view()};
    for (const Address& address : channel.addresses) {
        key += ' ' + address.host + ' ' + address.port;
    }
    return places.at(std::hash<std::string>{}(key) % places.size());
}

std::uint64_t seed_of_host() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), HOST_NAME_MAX);
    return std::hash<std::string_view>{}(name.data());
}

}  // namespace

std::vector<const ClientChannel*> order_of_trying(std::span<const ClientChannel> channels) {
    std::vector<const ClientChannel*> order;
    std::vector<const ClientChannel*> weighted;
    for (const ClientChannel& channel : channels) {
        (channel.weight == 0 ? order : weighted).push_back(&channel);
    }
    if (weighted.empty()) {
        return order;
    }
    const bool has_affinity = weighted.front()->has_affinity;
    std::mt19937_64 random{has_affinity ? seed_of_host() : std::random_device{}()};
    // In a race of exponential times, each of those left comes next in proportion to its rate.
    std::vector<std::tuple<std::uint64_t, double, const ClientChannel*>> race;
    race.reserve(weighted.size());
    for (const ClientChannel* channel : weighted) {
        std::exponential_distribution<double> time{static_cast<double>(channel->weight)};
        race.emplace_back(has_affinity ? last_failure(*channel).load() : 0, time(random), channel);
    }
    std::ranges::sort(race);
    for (const auto& runner : race) {
        order.push_back(std::get<const ClientChannel*>(runner));
    }
    return order;
}

void note_failure(const ClientChannel& channel) {
    static constinit std::atomic<std::uint64_t> failures{};
    if (channel.weight > 0) {
        last_failure(channel) = ++failures;
    }
}

}  // namespace quoin::client
