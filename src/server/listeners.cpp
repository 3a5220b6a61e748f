#include "server/listeners.hpp"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/clustering/channels.hpp"
#include "engine/queue_manager.hpp"
#include "installation/machine.hpp"
#include "server/parts.hpp"

namespace quoin::server {
namespace {

using admin::Cause;
using objects::Definition;

/// What PORT(0) means.
constexpr std::uint16_t usual_port = 1414;

bool is_wildcard(const net::Address& address) {
    return address.host() == "0.0.0.0" || address.host() == "::";
}

bool overlap(const net::Address& one, const net::Address& other) {
    return one.port() == other.port() &&
           (one.host() == other.host() || is_wildcard(one) || is_wildcard(other));
}

Result<net::Address> address_of(const Definition& listener, const Launch& launch) {
    const std::string_view host = listener.text(MQCACH_IP_ADDRESS);
    const auto port = static_cast<std::uint16_t>(listener.integer(MQIACH_PORT));
    return net::Address::parse(host.empty() || host == "*" ? launch.default_host : host,
                               port == 0 ? usual_port : port);
}

std::string cannot_start(std::string_view name, const Error& error) {
    return fmt::format("Cannot start listener {}: {}", name, error.message);
}

}  // namespace

admin::Attempt<void> Listeners::start(const Definition& listener) {
    const std::string name{listener.name()};
    if (started_.contains(name)) {
        return admin::failure(Cause::listener_running, name);
    }
    Result<Started> started = take_address(listener);
    const Result<void> accepting = started.and_then(
        [&](const Started& taken) { return is_open_ ? accept_on(taken) : Result<void>{}; });
    if (!accepting) {
        return admin::failure(Cause::listener_failed, name,
                              cannot_start(name, accepting.error()) + '.');
    }
    started_.emplace(name, std::move(*started));
    advertise();
    return {};
}

Result<Listeners::Started> Listeners::take_address(const Definition& listener) {
    const Result<net::Address> address = address_of(listener, parts_.launch);
    if (!address) {
        return failure_of(address);
    }
    const WallTime now = parts_.loop.wall_time();
    if (const auto& own = parts_.launch.address; own && overlap(*own, *address)) {
        return Started{listener, now, *own, nullptr};
    }
    // The kernel tells of a clash only once one of the two is listening.
    for (const auto& [name, other] : started_) {
        if (overlap(other.address, *address)) {
            return fail(fmt::format("listener {} has {}", name, other.address.text()));
        }
    }
    return bind_port(*address).map([&](net::Descriptor socket) {
        const auto accepted = [this](net::Descriptor client) {
            parts_.sockets->accept(std::move(client), channel::Peer::Kind::tcp);
        };
        return Started{listener, now, *address,
                       std::make_unique<net::Listener>(parts_.loop, parts_.throttled_log,
                                                       std::move(socket), accepted)};
    });
}

Result<void> Listeners::accept_on(const Started& started) {
    const std::string_view name = started.definition.name();
    const auto announce = [&](const std::string& where) {
        parts_.log.information(where);
        // Scripts and test harnesses wait for this id.
        parts_.log.information(
            fmt::format("AMQ5026I: The listener '{}' has started. ProcessId({}).", name, getpid()));
    };
    if (!started.acceptor) {
        announce(fmt::format("Listener {} shares the server's own port, {}", name,
                             started.address.text()));
        return {};
    }
    const std::int32_t backlog = started.definition.integer(MQIACH_BACKLOG);
    return started.acceptor->start(backlog == 0 ? SOMAXCONN : backlog).map([&] {
        announce(fmt::format("Listening on {} for listener {}", started.address.text(), name));
    });
}

void Listeners::open() {
    is_open_ = true;
    std::erase_if(started_, [&](const auto& entry) {
        const Result<void> accepting = accept_on(entry.second);
        if (!accepting) {
            parts_.log.warning(cannot_start(entry.first, accepting.error()));
        }
        return !accepting;
    });
    advertise();
}

void Listeners::close_all() {
    is_open_ = false;
    started_.clear();
}

admin::Attempt<void> Listeners::stop(const Definition& listener) {
    const auto stopped = started_.extract(std::string{listener.name()});
    if (!stopped) {
        return admin::failure(Cause::listener_stopped, std::string{listener.name()});
    }
    const Started& started = stopped.mapped();
    parts_.log.information(
        fmt::format("Stopped listener {}. {} {}", listener.name(), started.address.text(),
                    started.acceptor ? "is closed" : "stays open, as the server's own port"));
    advertise();
    return {};
}

std::vector<admin::Running> Listeners::running() const {
    std::vector<admin::Running> found;
    for (const Started& started : started_ | std::views::values) {
        Definition definition = started.definition;
        definition.set(MQCACH_IP_ADDRESS,
                       is_wildcard(started.address) ? "*" : started.address.host());
        definition.set(MQIACH_PORT, std::int32_t{started.address.port()});
        found.push_back({std::move(definition),
                         is_open_ ? MQSVC_STATUS_RUNNING : MQSVC_STATUS_STARTING, getpid(),
                         started.time});
    }
    return found;
}

std::vector<net::Address> Listeners::addresses() const {
    std::vector<net::Address> found;
    for (const Started& started : started_ | std::views::values) {
        if (started.acceptor) {
            found.push_back(started.address);
        }
    }
    return found;
}

void Listeners::advertise() const {
    std::vector<net::Address> open = addresses();
    if (parts_.launch.address) {
        open.insert(open.begin(), *parts_.launch.address);
    }
    // With none, the last address stands: a listener that is stopped usually comes back there.
    if (open.empty()) {
        return;
    }
    const auto outward = std::ranges::find_if_not(open, &net::Address::is_loopback);
    const net::Address& best = outward != open.end() ? *outward : open.front();
    parts_.queue_manager().cluster_channels().use_address(
        is_wildcard(best) ? installation::host_name() : best.host(), best.port());
}

}  // namespace quoin::server
