#include "tests/support/network/network.hpp"

#include <algorithm>
#include <utility>

namespace quoin::simulation {

Network::Wire::Wire(Network& network, const std::string& from, const std::string& to)
    : calling(network.medium, from, called, [this, &network] { network.wake(*this); }),
      called(network.medium, to, calling, [this, &network] { network.wake(*this); }) {}

SteadyTime Network::Wire::next_deadline() const {
    return std::min(calling.next_deadline(), called.next_deadline());
}

mover::Dialer::Attempt Network::dial(const std::string& from, const mover::Dialing& dialing,
                                     mover::Dialer::Caller& caller) {
    const auto attempt = std::make_shared<bool>();
    waiting_calls_.push_back({from, dialing, &caller, attempt, medium.now + medium.delay});
    calls.push_back(medium.now);
    return attempt;
}

std::string Network::address_of(std::string_view host) {
    return "192.0.2." + std::to_string(host.front() - 'A' + 1);
}

channel::Peer Network::peer_at(const std::string& host, const std::string& cipher_spec) {
    channel::Peer peer{.address = address_of(host) + "(1414)"};
    if (!cipher_spec.empty()) {
        peer.tls = {.protocol = "TLS 1.3",
                    .cipher = *cipher_specs_.insert(cipher_spec).first,
                    .peer = trust::Certificate{.subject = {{"CN", host}}}};
    }
    return peer;
}

bool Network::answer_a_call() {
    if (waiting_calls_.empty() || waiting_calls_.front().due > medium.now) {
        return false;
    }
    const Call call = std::move(waiting_calls_.front());
    waiting_calls_.pop_front();
    if (call.attempt.expired()) {
        return true;
    }
    const std::string& address = call.dialing.connection_name;
    const std::string to = address.substr(0, address.find('('));
    const auto listener = listeners.find(to);
    if (listener == listeners.end() || are_parted(call.from, to)) {
        call.caller->on_failed(9202, "nothing is listening at " + to);
        return true;
    }
    Wire& wire = wires_.emplace_back(*this, call.from, to);
    wire.place = std::prev(wires_.end());
    wake(wire);
    wire.called.link = listener->second(wire.called, peer_at(call.from, call.dialing.cipher_spec));
    wire.calling.link =
        call.caller->on_connected(wire.calling, peer_at(to, call.dialing.cipher_spec));
    return true;
}

void Network::for_each_end(std::string_view host, std::string_view other,
                           const std::function<void(Socket&, Socket&)>& act) {
    for (Wire& wire : wires_) {
        if (wire.calling.host == host && (other.empty() || wire.called.host == other)) {
            wake(wire);
            act(wire.calling, wire.called);
        } else if (wire.called.host == host && (other.empty() || wire.calling.host == other)) {
            wake(wire);
            act(wire.called, wire.calling);
        }
    }
}

void Network::cut(std::string_view one, std::string_view other) {
    for_each_end(one, other, [](Socket& near, Socket& far) {
        near.break_off();
        far.break_off();
    });
}

void Network::strand(std::string_view stranded, std::string_view other) {
    for_each_end(stranded, other, [](Socket& near, Socket& far) {
        near.is_held = true;
        near.misses_the_end = true;
        far.break_off();
    });
}

void Network::stall(std::string_view one, std::string_view other) {
    for_each_end(one, other, [](Socket& near, Socket& far) { near.is_held = far.is_held = true; });
}

void Network::release() {
    for (Wire& wire : wires_) {
        if ((wire.calling.is_held || wire.called.is_held) &&
            !are_parted(wire.calling.host, wire.called.host)) {
            wire.calling.is_held = wire.called.is_held = false;
            wake(wire);
        }
    }
}

bool Network::are_parted(const std::string& one, const std::string& other) const {
    return parted_.contains(one) != parted_.contains(other);
}

void Network::partition(std::set<std::string> hosts, bool says_so) {
    parted_ = std::move(hosts);
    release();
    for (Wire& wire : wires_) {
        if (!are_parted(wire.calling.host, wire.called.host)) {
            continue;
        }
        wake(wire);
        for (Socket* socket : {&wire.calling, &wire.called}) {
            socket->is_held = !says_so;
            if (says_so) {
                socket->break_off();
            }
        }
    }
}

void Network::heal() {
    partition({});
}

void Network::lose(const std::string& host, bool says_so) {
    listeners.erase(host);
    for_each_end(host, {}, [&](Socket& near, Socket& far) {
        if (near.link && !says_so) {
            far.misses_the_end = true;
            far.lose_input();
        }
        // All are closed before any link goes, since a dead process says nothing more.
        near.close();
    });
    for_each_end(host, {}, [](Socket& near, Socket& /*far*/) { near.end(); });
}

void Network::wake(Wire& wire) {
    if (!std::exchange(wire.is_awake, true)) {
        awake_.push_back(&wire);
    }
}

bool Network::step(Wire& wire) {
    return medium.random.one_in(2) ? wire.calling.step() || wire.called.step()
                                   : wire.called.step() || wire.calling.step();
}

bool Network::step() {
    const std::size_t sources = awake_.size() + 1;
    const std::size_t first = medium.random.below(sources);
    for (std::size_t tried = 0; tried < sources; ++tried) {
        const std::size_t source = (first + tried) % sources;
        if (source + 1 == sources ? answer_a_call() : step(*awake_[source])) {
            return true;
        }
    }
    put_idle_wires_to_sleep();
    return false;
}

void Network::put_idle_wires_to_sleep() {
    std::erase_if(awake_, [this](Wire* wire) {
        if (!wire->calling.link && !wire->called.link) {
            wires_.erase(wire->place);
            return true;
        }
        wire->is_awake = wire->next_deadline() != SteadyTime::max();
        return !wire->is_awake;
    });
}

SteadyTime Network::next_deadline() const {
    SteadyTime next = waiting_calls_.empty() ? SteadyTime::max() : waiting_calls_.front().due;
    for (const Wire* wire : awake_) {
        next = std::min(next, wire->next_deadline());
    }
    return next;
}

int Network::open_sockets(std::string_view host) const {
    int count = 0;
    for (const Wire& wire : wires_) {
        for (const Socket* socket : {&wire.calling, &wire.called}) {
            count += socket->link && socket->host == host ? 1 : 0;
        }
    }
    return count;
}

}  // namespace quoin::simulation
