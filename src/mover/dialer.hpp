// How a channel reaches another queue manager. The server has sockets for it, and the simulation a
// network of its own. Engine thread only.
#pragma once

#include <memory>
#include <string>

#include "base/names.hpp"
#include "channel/service.hpp"

namespace quoin::mover {

/// A channel's CONNAME, LOCLADDR, SSLCIPH and CERTLABL, as they were written.
struct Dialing {
    ChannelName channel;
    std::string connection_name;
    std::string local_address;
    std::string cipher_spec;
    std::string certificate_label;
};

class Dialer {
public:
    /// Hears one of the two, once, and never from within `dial`. It may drop the attempt there.
    class Caller {
    public:
        virtual ~Caller() = default;

        /// Any TLS handshake is over. The socket owns the link, as one that was accepted does, and
        /// the link may send or close before this returns.
        virtual std::unique_ptr<channel::Link> on_connected(channel::Transport& transport,
                                                            channel::Peer peer) = 0;

        /// `number` is that of IBM's message, such as 9202, and `cause` is in plain words.
        virtual void on_failed(int number, std::string cause) = 0;
    };

    /// To drop it is to give up, after which the caller hears nothing.
    using Attempt = std::shared_ptr<void>;

    virtual ~Dialer() = default;

    /// Tries each address of the connection name in turn, each for a limited time.
    [[nodiscard]] virtual Attempt dial(const Dialing& dialing, Caller& caller) = 0;
};

}  // namespace quoin::mover
