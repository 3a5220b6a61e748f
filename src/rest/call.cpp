#include "rest/call.hpp"

#include <fmt/core.h>

#include "engine/connection.hpp"

namespace quoin::rest {

Call::Call(Surroundings& site, http::Exchange& own_exchange, Place found)
    : surroundings(site), exchange(own_exchange), place(std::move(found)) {}

Call::~Call() = default;

std::string Call::requester() const {
    return fmt::format("{} by REST from {}", identity.user, exchange.peer().address);
}

void Call::refuse(std::string_view attempt, const Refusal& refusal) const {
    log_refusal(attempt, refusal);
    fail(refused(attempt, refusal));
}

void Call::log_refusal(std::string_view attempt, const Refusal& refusal) const {
    if (!refusal.explanation.empty()) {
        surroundings.log.warning(fmt::format("A request to {} refused with {} ({}) for {}: {}",
                                             attempt, static_cast<int>(refusal.reason),
                                             name_of(refusal.reason), requester(),
                                             refusal.explanation));
    }
}

}  // namespace quoin::rest
