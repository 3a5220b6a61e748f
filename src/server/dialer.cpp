#include "server/dialer.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include <cmqc.h>
#include <fmt/core.h>

#include "base/connection_name.hpp"
#include "engine/queue_manager.hpp"
#include "net/connector.hpp"
#include "server/parts.hpp"

namespace quoin::server {
namespace {

/// Keeps the order within each version. Clang refuses libstdc++ 12's std::stable_partition.
void put_first(std::vector<net::Address>& addresses, bool is_version_6) {
    const auto is_other = [&](const net::Address& each) {
        return each.is_version_6() != is_version_6;
    };
    std::vector<net::Address> others;
    std::ranges::copy_if(addresses, std::back_inserter(others), is_other);
    std::erase_if(addresses, is_other);
    addresses.insert(addresses.end(), others.begin(), others.end());
}

/// For each look-up, and for each address to answer.
constexpr std::chrono::seconds time_limit{20};

// The numbers of IBM's messages.
constexpr int host_not_available = 9202;
constexpr int configuration_error = 9203;
constexpr int key_repository_unusable = 9660;
constexpr int handshake_failed = 9665;

/// The addresses of one item of a CONNAME, and where a connection to them may start from.
struct Route {
    std::vector<net::Address> targets;
    std::vector<net::Source> sources;
};

/// It blocks, unless every host is in numbers.
Result<Route> find_route(const Endpoint& endpoint, const std::vector<Outset>& outsets) {
    Route route;
    for (const auto& [host, lowest, highest] : outsets) {
        for (const std::string& each :
             host.empty() ? std::vector<std::string>{"0.0.0.0", "::"} : std::vector{host}) {
            const auto addresses = net::Address::look_up(each, lowest);
            if (!addresses) {
                return fail("in LOCLADDR, " + addresses.error().message);
            }
            for (const net::Address& address : *addresses) {
                route.sources.push_back({address, highest});
            }
        }
    }
    return net::Address::look_up(endpoint.host, endpoint.port).map([&](auto targets) {
        route.targets = std::move(targets);
        return std::move(route);
    });
}

bool is_name(const std::string& host) {
    return !host.empty() && (host == "localhost" || !net::Address::parse(host, 0));
}

/// One attempt. Whatever it waits for holds it weakly, and so does nothing once it is dropped.
class Call final : public Session::Opener, public std::enable_shared_from_this<Call> {
public:
    Call(Parts& parts, mover::Dialing dialing, mover::Dialer::Caller& caller)
        : parts_(parts), dialing_(std::move(dialing)), caller_(caller) {}

    ~Call() { stop_timer(); }

    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    void start() {
        parts_.loop.soon(if_wanted([this] { begin(); }));
    }

private:
    /// The call lasts until the job returns, even if the caller drops it meanwhile.
    template <typename Function>
    auto if_wanted(Function function) -> Job {
        return [call = weak_from_this(), function = std::move(function)]() mutable {
            if (const std::shared_ptr<Call> held = call.lock()) {
                function();
            }
        };
    }

    void begin() {
        const Result<void> read = read_definition();
        read ? try_next() : caller_.on_failed(configuration_error, read.error().message);
    }

    Result<void> read_definition() {
        if (parts_.launch.is_isolated) {
            return fail("the queue manager is isolated, and so makes no connection");
        }
        const auto endpoints = parse_endpoints(dialing_.connection_name);
        if (!endpoints) {
            return fail("in CONNAME, " + endpoints.error().message);
        }
        auto outsets = parse_outsets(dialing_.local_address);
        if (!outsets) {
            return fail("in LOCLADDR, " + outsets.error().message);
        }
        endpoints_.assign(endpoints->begin(), endpoints->end());
        outsets_ = std::move(*outsets);
        if (dialing_.cipher_spec.empty()) {
            return {};
        }
        return parts_.tls->plan_to_call(dialing_).map(
            [&](HandshakePlan plan) { plan_ = std::move(plan); });
    }

    void try_next() {
        if (!route_.targets.empty()) {
            const net::Address target = route_.targets.front();
            route_.targets.erase(route_.targets.begin());
            connect_to(target);
        } else if (!endpoints_.empty()) {
            const Endpoint endpoint = endpoints_.front();
            endpoints_.pop_front();
            look_up(endpoint);
        } else {
            caller_.on_failed(host_not_available, causes_);
        }
    }

    void pass_over(const std::string& cause) {
        stop_timer();
        connector_.reset();
        finding_.reset();
        causes_ += (causes_.empty() ? "" : "; ") + cause;
        try_next();
    }

    /// An address in numbers does not queue behind somebody else's slow look-up.
    void look_up(const Endpoint& endpoint) {
        if (!is_name(endpoint.host) && std::ranges::none_of(outsets_, is_name, &Outset::host)) {
            follow(find_route(endpoint, outsets_));
            return;
        }
        const auto found = finding_ = std::make_shared<Result<Route>>();
        start_timer("cannot look up " + endpoint.host);
        parts_.loop.offload(
            Lane::host_names,
            [found, endpoint, outsets = outsets_] { *found = find_route(endpoint, outsets); },
            if_wanted([this, found] {
                if (finding_ == found) {
                    stop_timer();
                    follow(std::move(*found));
                }
            }));
    }

    void follow(Result<Route> route) {
        if (!route) {
            pass_over(route.error().message);
            return;
        }
        route_ = std::move(*route);
        const bool prefers_version_6 =
            parts_.queue_manager().definition().integer(MQIA_IP_ADDRESS_VERSION) == MQIPADDR_IPV6;
        put_first(route_.targets, prefers_version_6);
        try_next();
    }

    void connect_to(const net::Address& target) {
        const auto source = std::ranges::find_if(route_.sources, [&](const net::Source& each) {
            return each.address.is_version_6() == target.is_version_6();
        });
        const bool has_source = source != route_.sources.end();
        if (!has_source && !outsets_.empty()) {
            pass_over(fmt::format("LOCLADDR has no IPv{} address from which to reach {}",
                                  target.is_version_6() ? 6 : 4, target.text()));
            return;
        }
        connector_.emplace(parts_.loop, [this](Result<net::Descriptor> socket) {
            const std::shared_ptr<Call> held = shared_from_this();
            socket ? hand_over(std::move(*socket)) : pass_over(socket.error().message);
        });
        start_timer("cannot connect to " + target.text());
        const Result<void> started =
            connector_->start(target, has_source ? std::optional{*source} : std::nullopt);
        if (!started) {
            pass_over(started.error().message);
        }
    }

    void hand_over(net::Descriptor socket) {
        stop_timer();
        const Result<void> served =
            parts_.sockets ? parts_.sockets->adopt(std::move(socket), weak_from_this(), plan_)
                           : fail("the queue manager is ending");
        if (!served) {
            caller_.on_failed(host_not_available, served.error().message);
        }
    }

    std::unique_ptr<channel::Link> on_opened(channel::Transport& transport,
                                             channel::Peer peer) override {
        return caller_.on_connected(transport, std::move(peer));
    }

    void on_failed(Reason reason, std::string cause) override {
        caller_.on_failed(
            reason == Reason::key_repository_error ? key_repository_unusable : handshake_failed,
            std::move(cause));
    }

    void start_timer(std::string what) {
        timer_ = parts_.loop.at(
            parts_.loop.steady_time() + time_limit, if_wanted([this, what = std::move(what)] {
                pass_over(fmt::format("{}: no answer within {} seconds", what, time_limit.count()));
            }));
    }

    void stop_timer() {
        if (timer_) {
            parts_.loop.cancel(*std::exchange(timer_, std::nullopt));
        }
    }

    Parts& parts_;
    mover::Dialing dialing_;
    mover::Dialer::Caller& caller_;
    std::vector<Outset> outsets_;
    std::optional<HandshakePlan> plan_;

    // What has yet to be tried.
    std::deque<Endpoint> endpoints_;
    Route route_;

    /// Where the look-up that is waited for puts its answer.
    std::shared_ptr<Result<Route>> finding_;
    std::optional<net::Connector> connector_;
    std::optional<TimerId> timer_;
    /// Why each address so far has failed.
    std::string causes_;
};

}  // namespace

Dialer::Attempt Dialer::dial(const mover::Dialing& dialing, Caller& caller) {
    const auto call = std::make_shared<Call>(parts_, dialing, caller);
    call->start();
    return call;
}

}  // namespace quoin::server
