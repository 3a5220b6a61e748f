// One request, from when its route is known until it is answered. To destroy it gives up whatever
// it waits for, and backs out what it has not committed. Engine thread only.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "rest/problem.hpp"
#include "rest/site.hpp"
#include "security/identity.hpp"

namespace quoin::engine {
class Connection;
}

namespace quoin::rest {

/// What a route's pattern has found in the path.
struct Place {
    int version = 0;
    std::optional<std::string> queue_manager;
    /// Of a queue, a topic, an installation, a file or a verb.
    std::optional<std::string> name;
    /// A message's.
    std::optional<std::string> token;
};

struct Call : std::enable_shared_from_this<Call> {
    Call(Surroundings& site, http::Exchange& own_exchange, Place found);
    ~Call();

    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    Surroundings& surroundings;
    http::Exchange& exchange;
    Place place;
    /// Set once the caller is known.
    security::Identity identity;
    /// These keep the check of a password, and the look-up of groups, alive.
    std::shared_ptr<void> login;
    std::shared_ptr<void> look_up;
    /// Set for the routes that act as an application.
    std::unique_ptr<engine::Connection> connection;

    [[nodiscard]] const http::Request& request() const { return exchange.request(); }

    /// Who is calling, for the log.
    [[nodiscard]] std::string requester() const;

    void fail(const Problem& problem) const { exchange.respond(response_of(problem)); }

    /// Logs the refusal as a channel would, and answers with it. `attempt` completes "Cannot".
    void refuse(std::string_view attempt, const Refusal& refusal) const;

    void log_refusal(std::string_view attempt, const Refusal& refusal) const;

    /// For a callback that nothing here cancels: it does nothing once the call has gone.
    template <typename Step>
    auto if_alive(Step step) {
        return [self = weak_from_this(), step = std::move(step)](auto&&... arguments) mutable {
            if (const auto alive = self.lock()) {
                step(std::forward<decltype(arguments)>(arguments)...);
            }
        };
    }
};

}  // namespace quoin::rest
