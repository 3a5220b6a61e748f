#include "server/sockets.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace quoin::server {
namespace {

using Kind = channel::Peer::Kind;

/// Descriptors that sockets never take, so that the store can always open its files.
constexpr std::size_t kept_for_files = 256;

/// Places that TCP clients never take, so that an administrator can always connect.
constexpr std::size_t kept_for_local = 16;

std::size_t less_reserve(std::size_t total, std::size_t reserve) {
    return total - std::min(reserve, total / 2);
}

std::string name_of(uid_t user) {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    getpwuid_r(user, &entry, texts.data(), texts.size(), &found);
    return found == nullptr ? std::to_string(user) : found->pw_name;
}

}  // namespace

Sockets::Sockets(net::EventLoop& loop, Diagnostics& diagnostics, channel::Service& service,
                 std::size_t descriptor_limit, TlsService* tls, mover::Service* message_channels,
                 std::size_t io_threads)
    : threads_(io_threads),
      surroundings_{loop,
                    diagnostics,
                    service,
                    message_channels,
                    tls,
                    threads_,
                    [this](const Session* session) { sessions_.erase(session); }},
      limit_(
          std::min(max_sockets,
                   less_reserve(descriptor_limit,
                                kept_for_files + (io_threads * io::Threads::descriptors_each)))) {}

Sockets::~Sockets() = default;

Result<void> Sockets::listen(net::Descriptor bound_socket, Kind kind) {
    const auto accepted = [this, kind](net::Descriptor socket) { accept(std::move(socket), kind); };
    return listeners_
        .emplace_back(surroundings_.loop, surroundings_.diagnostics, std::move(bound_socket),
                      accepted)
        .start();
}

void Sockets::accept(net::Descriptor socket, Kind kind) {
    if (const auto admitted = admit(std::move(socket), kind); !admitted) {
        surroundings_.diagnostics.warning("Refused a connection: " + admitted.error().message);
    }
}

void Sockets::stop_receiving() {
    surroundings_.is_receiving = false;
    listeners_.clear();
}

bool Sockets::has_backlog() const {
    // Every one is asked, since those that have moved answer only the next time.
    return std::ranges::count_if(sessions_,
                                 [](const auto& entry) { return entry.second->has_unsent(); }) > 0;
}

void Sockets::end_encrypted() {
    for (const auto& [key, session] : sessions_) {
        session->end_if_encrypted();
    }
}

Result<void> Sockets::admit(net::Descriptor socket, Kind kind) {
    auto peer = identify(socket, kind);
    if (!peer) {
        return failure_of(peer);
    }
    return surroundings_.service.check_address(*peer)
        .and_then([&] { return check_room(*peer); })
        .and_then([&] {
            auto session = std::make_unique<Session>(surroundings_, std::move(socket), *peer);
            return session->start().map([&] { keep(std::move(session)); });
        });
}

Result<void> Sockets::adopt(net::Descriptor socket, std::weak_ptr<Session::Opener> opener,
                            std::optional<HandshakePlan> plan) {
    return identify(socket, Kind::tcp).and_then([&](const channel::Peer& peer) {
        return check_room(peer).and_then([&] {
            auto session = std::make_unique<Session>(surroundings_, std::move(socket), peer);
            return session->start(std::move(opener), std::move(plan)).map([&] {
                keep(std::move(session));
            });
        });
    });
}

Result<void> Sockets::check_room(const channel::Peer& peer) const {
    if (count() < (peer.kind == Kind::local ? limit_ : less_reserve(limit_, kept_for_local))) {
        return {};
    }
    return fail(fmt::format("{} came when {} sockets were open, which is the limit{}", peer.address,
                            count(), limit_ < max_sockets ? " that ulimit -Hn allows" : ""));
}

void Sockets::keep(std::unique_ptr<Session> session) {
    const Session* key = session.get();
    sessions_.emplace(key, std::move(session));
}

Result<channel::Peer> Sockets::identify(const net::Descriptor& socket, Kind kind) {
    if (kind == Kind::tcp) {
        const auto remote = net::Address::remote_end_of(socket.get());
        const auto local = net::Address::local_end_of(socket.get());
        return channel::Peer{.kind = kind,
                             .address = fmt::format("{}({})", remote.host(), remote.port()),
                             .local_address = fmt::format("{}({})", local.host(), local.port())};
    }
    return net::credentials_of(socket).map([&](net::Credentials credentials) {
        std::string& name = user_names_[credentials.user];
        if (name.empty()) {
            name = name_of(credentials.user);
        }
        return channel::Peer{.kind = kind,
                             .user = name,
                             .address = fmt::format("pid {}", credentials.process),
                             .is_owner = credentials.user == geteuid(),
                             .process = credentials.process};
    });
}

}  // namespace quoin::server
