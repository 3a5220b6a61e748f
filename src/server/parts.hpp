// What a running server is made of. operation.cpp starts and stops it, and administrator.cpp
// answers for it. Each part outlives those below it. Engine thread only.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "channel/service.hpp"
#include "login/account_finder.hpp"
#include "mover/service.hpp"
#include "replica/report.hpp"
#include "rest/console/exercises.hpp"
#include "server/claim.hpp"
#include "server/dialer.hpp"
#include "server/instance.hpp"
#include "server/server.hpp"
#include "server/sockets.hpp"
#include "server/throttle.hpp"
#include "server/tls_service.hpp"

namespace quoin::server {

struct Parts {
    Parts(Launch& wanted, Claim& staked, net::EventLoop& event_loop, Diagnostics& plain_log)
        : launch(wanted), claim(staked), loop(event_loop), log(plain_log) {}

    Launch& launch;
    Claim& claim;
    net::EventLoop& loop;
    Diagnostics& log;
    Throttle throttled_log{loop, log};
    login::Checker passwords{loop, password_sources(claim.folder, launch.is_isolated)};
    login::AccountFinder accounts{loop, throttled_log,
                                  password_sources(claim.folder, launch.is_isolated)};
    Instance instance{loop, throttled_log};
    Dialer dialer{*this};

    // These are made once the store is open, because a script may start a channel.
    std::optional<channel::Service> service;
    std::optional<TlsService> tls;
    std::optional<mover::Service> message_channels;
    std::optional<Sockets> sockets;
    /// Set while there is a web site.
    const rest::Exercises* exercises = nullptr;

    /// Set if this is the leader of a group.
    std::function<replica::Report()> report_on_group;

    WallTime started = loop.wall_time();
    Phase phase = Phase::starting;

    engine::QueueManager& queue_manager() { return instance.queue_manager(); }
    [[nodiscard]] std::string_view name() const { return launch.name.view(); }
};

}  // namespace quoin::server
