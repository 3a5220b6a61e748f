// Opens the sockets on which message channels call other queue managers.
// The server owns it, and it outlives its attempts. Engine thread only.
#pragma once

#include "mover/dialer.hpp"

namespace quoin::server {

struct Parts;

class Dialer final : public mover::Dialer {
public:
    explicit Dialer(Parts& parts) : parts_(parts) {}

    [[nodiscard]] Attempt dial(const mover::Dialing& dialing, Caller& caller) override;

private:
    Parts& parts_;
};

}  // namespace quoin::server
