#include "channel/service.hpp"

#include "channel/socket_link.hpp"

namespace quoin::channel {

Service::Service(engine::QueueManager& queue_manager, Runtime& runtime, Diagnostics& diagnostics,
                 Administration& administration, security::PasswordChecker* passwords)
    : environment_(std::make_unique<Environment>(
          Environment{queue_manager, runtime, diagnostics, administration, passwords})) {}

Service::~Service() = default;

std::unique_ptr<Link> Service::accept(Transport& transport, Peer peer) {
    return std::make_unique<SocketLink>(*environment_, transport, std::move(peer));
}

}  // namespace quoin::channel
