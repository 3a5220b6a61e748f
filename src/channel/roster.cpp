#include "channel/roster.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "channel/pusher.hpp"
#include "channel/socket_link.hpp"

namespace quoin::channel {
namespace {

std::string_view without_port(std::string_view address) {
    return address.substr(0, address.find('('));
}

bool is_chosen(const Outlet& outlet, const ChannelStop& stop) {
    const std::string_view address = outlet.peer().address;
    return !outlet.is_local() && outlet.terms().channel.view() == stop.channel &&
           (stop.connection_name.empty() || stop.connection_name == address ||
            stop.connection_name == without_port(address));
}

}  // namespace

Roster Service::roster() {
    return Roster{*environment_};
}

std::string_view SocketStatus::host() const {
    return is_local() ? std::string_view{} : without_port(peer.address);
}

bool Roster::is_running(const SocketLink& link) {
    return link.outlet_.is_agreed() && !link.closed_ && !link.outlet_.ending();
}

std::vector<SocketStatus> Roster::sockets() const {
    std::vector<SocketStatus> found;
    for (SocketLink* link : environment_.links | std::views::values) {
        if (is_running(*link)) {
            found.push_back(status_of(*link));
        }
    }
    std::ranges::sort(found, {}, &SocketStatus::started);
    return found;
}

SocketStatus Roster::status_of(SocketLink& link) {
    Outlet& outlet = link.outlet_;
    SocketStatus status{.peer = outlet.peer(),
                        .terms = outlet.terms(),
                        .user = outlet.user(),
                        .traffic = outlet.traffic(),
                        .started = link.started_,
                        .is_stopping = link.is_stopping_};
    if (const auto compression = link.compressing_.compression_figures()) {
        status.compression = compression->status;
        status.traffic.bytes_sent -= compression->saved_in_sending;
        status.traffic.bytes_received -= compression->saved_in_receiving;
    }
    if (status.traffic.calls > 0) {
        status.last_call = std::chrono::floor<WallTime::duration>(
            link.runtime_.wall_time() - (link.runtime_.steady_time() - link.last_active_));
    }
    for (const Conversation& conversation : link.conversations_ | std::views::values) {
        if (std::optional<ApplicationStatus> application = status_of(conversation)) {
            status.applications.push_back(std::move(*application));
        }
    }
    return status;
}

std::optional<ApplicationStatus> Roster::status_of(const Conversation& conversation) {
    auto connection =
        conversation.is_connected() ? conversation.connection_->status() : std::nullopt;
    if (!connection) {
        return std::nullopt;
    }
    ApplicationStatus status{.connection = std::move(*connection),
                             .user = conversation.identity_.user,
                             .options = conversation.connect_options_};
    if (conversation.pusher_) {
        add_consumers(*conversation.pusher_, status);
    }
    if (conversation.busy_) {
        status.call = conversation.verb_->type;
    }
    if (status.call == wire::SegmentType::get) {
        status.uses[engine::HandleId{conversation.handle_}].is_active = true;
    }
    return status;
}

void Roster::add_consumers(const Pusher& pusher, ApplicationStatus& status) {
    const auto state = pusher.is_started_ ? ConsumerState::started : ConsumerState::stopped;
    for (const auto& [handle, consumer] : pusher.consumers_) {
        HandleUse& use = status.uses[engine::HandleId{handle}];
        use.reads_ahead = consumer.has_read_ahead_buffer();
        if (consumer.is_receiver) {
            use.is_active = consumer.is_in_get;
        } else if (!consumer.is_finished) {
            status.consumers = state;
            use.consumer = consumer.is_suspended ? ConsumerState::suspended : state;
            use.is_active = use.consumer == ConsumerState::started;
        }
    }
}

std::size_t Roster::stop_channel(const ChannelStop& stop) {
    std::size_t count = 0;
    for (SocketLink* link : environment_.links | std::views::values) {
        if (!is_running(*link) || !is_chosen(link->outlet_, stop)) {
            continue;
        }
        ++count;
        link->is_stopping_ = true;
        if (stop.is_forced || link->application_count() == 0) {
            link->outlet_.end_soon({wire::StatusCode::closed, "STOP CHANNEL has ended it"});
            continue;
        }
        for (const Conversation& conversation : link->conversations_ | std::views::values) {
            if (conversation.is_connected()) {
                conversation.connection_->quiesce();
            }
        }
    }
    return count;
}

bool Roster::stop_connection(std::string_view digits) {
    for (const auto& [id, conversation] : environment_.connected) {
        engine::Connection& connection = *conversation->connection_;
        // A client that can reconnect knows its connection by another identifier.
        const bool is_named =
            to_hex(id.bytes).ends_with(digits) || to_hex(connection.id().bytes).ends_with(digits);
        const SocketLink& link = *environment_.links.at(&conversation->outlet_);
        if (!is_named || !is_running(link) || !connection.status()) {
            continue;
        }
        if (link.conversations_.size() > 1) {
            connection.stop();
        } else {
            conversation->outlet_.end_soon({wire::StatusCode::closed, "STOP CONN has ended it"});
        }
        return true;
    }
    return false;
}

Outcome<void> Roster::check_not_stopping(const Outlet& outlet) const {
    // IBM's client adds connections to the socket that it has, even after START CHANNEL.
    if (environment_.links.at(&outlet)->is_stopping_ &&
        environment_.queue_manager.stored(objects::Family::channel_status,
                                          outlet.terms().channel.view()) != nullptr) {
        return refuse(Reason::channel_not_available,
                      "STOP CHANNEL has asked the applications on its socket to finish");
    }
    return {};
}

}  // namespace quoin::channel
