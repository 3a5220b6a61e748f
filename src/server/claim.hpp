// What only one server can have at a time.
#pragma once

#include <filesystem>
#include <optional>

#include "net/descriptor.hpp"
#include "server/folder_lock.hpp"
#include "server/server.hpp"

namespace quoin::server {

/// Bound, but not yet listening. Each is invalid unless it is wanted.
struct Ports {
    net::Descriptor tcp;
    /// Only an HTTP port that the queue manager must not start without.
    net::Descriptor web;
};

struct Claim {
    std::filesystem::path folder;
    FolderLock lock;
    Ports ports;
};

Result<Ports> bind_ports(const Launch& launch);

Result<Claim> stake_claim(const Launch& launch);

/// Records that the queue manager is running, and makes the folder of its store the first time.
Result<void> mark_as_running(Claim& claim, const Launch& launch);

/// Every TCP port is taken through this. An error says what to do about it.
Result<net::Descriptor> bind_port(const net::Address& address);

}  // namespace quoin::server
