#include "mover/service.hpp"

#include <algorithm>
#include <list>
#include <map>

#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "mover/cluster_senders.hpp"
#include "mover/greeting.hpp"
#include "mover/initiator.hpp"
#include "mover/reception.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {
namespace {

tl::unexpected<Objection> object(Objection::Cause cause, Trouble trouble) {
    return tl::unexpected{Objection{cause, std::move(trouble)}};
}

/// A ping, until it has a socket. It then takes itself off the list.
class PingCall final : public Dialer::Caller {
public:
    PingCall(std::list<PingCall>& calls, Switchboard& switchboard, Profile channel,
             std::size_t length, Callback<Obeyed> done)
        : calls_(calls),
          switchboard_(switchboard),
          channel_(std::move(channel)),
          length_(length),
          done_(std::move(done)),
          attempt_(switchboard.dialer().dial(channel_.settings.dialing, *this)) {}

    std::unique_ptr<channel::Link> on_connected(channel::Transport& transport,
                                                channel::Peer peer) override {
        auto run = std::make_unique<Run>(switchboard_, transport, std::move(peer), Origin::ping,
                                         epilogue());
        run->begin<mover::Caller>(channel_, length_);
        leave();
        return run;
    }

    void on_failed(int number, std::string cause) override {
        epilogue()(Trouble{number, std::move(cause)});
        leave();
    }

private:
    Run::Epilogue epilogue() {
        return [done = std::move(done_)](const std::optional<Trouble>& trouble) mutable {
            done(trouble ? object(Objection::Cause::failed, *trouble) : Obeyed{});
        };
    }

    void leave() {
        calls_.erase(std::ranges::find(calls_, this, [](PingCall& call) { return &call; }));
    }

    std::list<PingCall>& calls_;
    Switchboard& switchboard_;
    Profile channel_;
    std::size_t length_;
    Callback<Obeyed> done_;
    Dialer::Attempt attempt_;
};

}  // namespace

struct Service::Parts {
    Parts(const Surroundings& surroundings, Dialer& dialer, channel::Service& applications)
        : switchboard(surroundings, dialer), clients(applications) {}

    void drive_clusters() {
        if (!cluster_driver && !switchboard.is_quiescing()) {
            cluster_driver.emplace(switchboard);
        }
    }

    Switchboard switchboard;
    channel::Service& clients;
    std::map<QueueName, Initiator> initiators;
    std::list<PingCall> pings;
    std::optional<ClusterDriver> cluster_driver;
};

Service::Service(engine::QueueManager& queue_manager, Runtime& runtime, Diagnostics& diagnostics,
                 Dialer& dialer, channel::Service& clients)
    : parts_(std::make_unique<Parts>(Surroundings{queue_manager, runtime, diagnostics}, dialer,
                                     clients)) {}

Service::~Service() = default;

void Service::resume() {
    parts_->switchboard.resume();
    parts_->drive_clusters();
}

std::unique_ptr<channel::Link> Service::accept(channel::Transport& transport, channel::Peer peer) {
    return std::make_unique<Reception>(parts_->switchboard, parts_->clients, transport,
                                       std::move(peer));
}

Obeyed Service::start(const ChannelName& channel) {
    return parts_->switchboard.start(channel);
}

Obeyed Service::stop(const ChannelName& channel, const StopOrder& order) {
    return parts_->switchboard.stop(channel, order);
}

Obeyed Service::reset(const ChannelName& channel, std::int32_t sequence_number) {
    return parts_->switchboard.reset(channel, sequence_number);
}

Obeyed Service::resolve(const ChannelName& channel, bool commits) {
    return parts_->switchboard.resolve(channel, commits);
}

void Service::ping(const ChannelName& channel, std::size_t data_length, Callback<Obeyed> done) {
    Switchboard& switchboard = parts_->switchboard;
    Profile profile = switchboard.find(channel).value();
    if (!sends(profile.settings.kind) || profile.settings.dialing.connection_name.empty()) {
        done(object(
            Objection::Cause::wrong_type,
            {amq::wrong_type, "Only a SDR, or a CLUSSDR or a SVR that has a CONNAME, can ping."}));
    } else if (const Checked<void> usable = check_usable(profile.definition); !usable) {
        done(object(Objection::Cause::failed, usable.error()));
    } else {
        parts_->pings.emplace_back(parts_->pings, switchboard, std::move(profile), data_length,
                                   std::move(done));
    }
}

Obeyed Service::start_initiator(const QueueName& queue) {
    parts_->drive_clusters();
    auto& initiators = parts_->initiators;
    std::erase_if(initiators, [](const auto& entry) { return !entry.second.is_running(); });
    const auto [place, is_new] = initiators.try_emplace(queue, parts_->switchboard, queue);
    if (!is_new) {
        return object(Objection::Cause::in_use,
                      {amq::cannot_open,
                       fmt::format("A channel initiator is already reading {}.", queue.view())});
    }
    if (const std::optional<std::string>& failure = place->second.failure()) {
        return object(Objection::Cause::failed, {amq::cannot_open, *failure});
    }
    return {};
}

bool Service::has_initiator() const {
    return std::ranges::any_of(parts_->initiators,
                               [](const auto& entry) { return entry.second.is_running(); });
}

void Service::forget(const ChannelName& channel) {
    parts_->switchboard.forget(channel);
}

bool Service::is_active(const ChannelName& channel) const {
    return parts_->switchboard.is_active(channel);
}

std::vector<Status> Service::statuses() const {
    return parts_->switchboard.statuses();
}

void Service::quiesce() {
    parts_->cluster_driver.reset();
    parts_->initiators.clear();
    parts_->switchboard.quiesce();
}

bool Service::is_quiet() const {
    return parts_->switchboard.is_quiet();
}

}  // namespace quoin::mover
