// What only one server can have at a time.
#pragma once

#include <filesystem>
#include <optional>

#include "net/descriptor.hpp"
#include "server/folder_lock.hpp"
#include "server/server.hpp"

namespace quoin::server {

struct Claim {
    std::filesystem::path folder;
    FolderLock lock;
    /// Bound, but not yet listening.
    std::optional<net::Descriptor> tcp_socket;
    /// The same for an HTTP port that the queue manager must not start without.
    std::optional<net::Descriptor> web_socket;
};

Result<Claim> stake_claim(const Launch& launch);

/// Records that the queue manager is running, and makes the folder of its store the first time.
Result<void> mark_as_running(Claim& claim);

/// Every TCP port is taken through this. An error says what to do about it.
Result<net::Descriptor> bind_port(const net::Address& address);

}  // namespace quoin::server
