// Gives copies of a leader's store to the replicas that ask. Engine thread only.
#pragma once

#include <map>
#include <memory>

#include "replica/image_files.hpp"
#include "replica/participant.hpp"

namespace quoin::replica {

class Donor {
public:
    Donor(const Surroundings& surroundings, Participant& participant)
        : surroundings_(surroundings), participant_(participant) {}

    void receive(const Peer& peer, const ImageRequest& request);
    void receive(const Peer& peer, const PartRequest& request);
    void tick();
    void on_unlinked(const Peer& peer) { gifts_.erase(&peer); }

private:
    struct Gift {
        std::uint32_t attempt = 0;
        /// Null until all of it is written.
        std::shared_ptr<const store::Image> image = {};
        int idle_ticks = 0;
    };

    void send_part(const Peer& peer, const PartRequest& request, const PartContent& content);
    void refuse(const Peer& peer, std::uint32_t attempt, std::string cause);

    const Surroundings& surroundings_;
    Participant& participant_;
    std::map<const Peer*, std::shared_ptr<Gift>> gifts_;
};

}  // namespace quoin::replica
