// Lets the engine start and end cluster-sender channels, for as long as it lives. Engine thread
// only.
#pragma once

#include "engine/clustering/channels.hpp"

namespace quoin::mover {

class Switchboard;

class ClusterDriver final : private engine::ChannelDriver {
public:
    explicit ClusterDriver(Switchboard& switchboard);
    ~ClusterDriver() override;

    ClusterDriver(const ClusterDriver&) = delete;
    ClusterDriver& operator=(const ClusterDriver&) = delete;

private:
    void start(const ChannelName& channel) override;
    void hasten(const ChannelName& channel) override;
    void retire(const ChannelName& channel) override;

    Switchboard& switchboard_;
};

}  // namespace quoin::mover
