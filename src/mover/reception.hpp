// An accepted socket, whose first flow shows whether an application or a queue manager is calling.
#pragma once

#include <memory>

#include "channel/service.hpp"

namespace quoin::mover {

class Switchboard;

class Reception final : public channel::Link {
public:
    Reception(Switchboard& switchboard, channel::Service& clients, channel::Transport& transport,
              channel::Peer peer);

    void receive(ByteView bytes) override;
    void drained() override { link_->drained(); }
    void end_for_tls_refresh() override { link_->end_for_tls_refresh(); }
    channel::MobileLink* if_ready_to_move() override { return link_->if_ready_to_move(); }

private:
    /// Until it is known who is calling.
    struct Undecided {
        Switchboard& switchboard;
        channel::Transport& transport;
        channel::Peer peer;
        Bytes start;
    };

    void decide(ByteView bytes);

    std::unique_ptr<Undecided> undecided_;
    /// A client's link at first, which deals with whatever is not a queue manager, silence too.
    std::unique_ptr<channel::Link> link_;
};

}  // namespace quoin::mover
