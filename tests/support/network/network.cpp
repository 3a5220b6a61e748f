#include "tests/support/network/network.hpp"

#include <algorithm>

namespace quoin::simulation {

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
    const std::string& to = call.dialing.connection_name;
    const auto listener = listeners.find(to);
    if (listener == listeners.end()) {
        call.caller->on_failed(9202, "nothing is listening at " + to);
        return true;
    }
    Wire& wire = wires_.emplace_back(medium, call.from, to);
    wire.called.link = listener->second(wire.called, peer_at(call.from, call.dialing.cipher_spec));
    wire.calling.link =
        call.caller->on_connected(wire.calling, peer_at(to, call.dialing.cipher_spec));
    return true;
}

void Network::for_each_end(std::string_view host, std::string_view other,
                           const std::function<void(Socket&, Socket&)>& act) {
    for (Wire& wire : wires_) {
        if (wire.calling.host == host && (other.empty() || wire.called.host == other)) {
            act(wire.calling, wire.called);
        } else if (wire.called.host == host && (other.empty() || wire.calling.host == other)) {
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
        wire.calling.is_held = wire.called.is_held = false;
    }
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

bool Network::step() {
    wires_.remove_if([](const Wire& wire) { return !wire.calling.link && !wire.called.link; });
    std::vector<Socket*> sockets{nullptr};
    for (Wire& wire : wires_) {
        sockets.insert(sockets.end(), {&wire.calling, &wire.called});
    }
    const std::size_t first = medium.random.below(sockets.size());
    for (std::size_t tried = 0; tried < sockets.size(); ++tried) {
        Socket* socket = sockets[(first + tried) % sockets.size()];
        if (socket == nullptr ? answer_a_call() : socket->step()) {
            return true;
        }
    }
    return false;
}

SteadyTime Network::next_deadline() const {
    SteadyTime next = waiting_calls_.empty() ? SteadyTime::max() : waiting_calls_.front().due;
    for (const Wire& wire : wires_) {
        next = std::min({next, wire.calling.next_deadline(), wire.called.next_deadline()});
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
