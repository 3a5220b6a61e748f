#include "channel/service.hpp"

#include <algorithm>
#include <ranges>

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

void Service::expect_end(Afterwards afterwards) {
    environment_->afterwards = afterwards;
}

void Service::announce_quiescing() {
    std::ranges::for_each(environment_->links | std::views::values,
                          &SocketLink::announce_quiescing);
}

void Service::dismiss_those_at_rest() {
    std::ranges::for_each(environment_->links | std::views::values,
                          &SocketLink::dismiss_if_at_rest);
}

void Service::dismiss_all() {
    std::ranges::for_each(environment_->links | std::views::values, &SocketLink::dismiss);
}

bool Service::awaits_a_departure() const {
    return environment_->afterwards == Afterwards::stay_away &&
           std::ranges::any_of(environment_->links | std::views::values, &SocketLink::is_dismissed);
}

}  // namespace quoin::channel
