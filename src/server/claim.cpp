#include "server/claim.hpp"

#include "installation/locations.hpp"
#include "net/listener.hpp"

namespace quoin::server {

Result<net::Descriptor> bind_port(const net::Address& address) {
    return net::bind_tcp(address).map_error(
        [](const Error& error) { return Error{error.message + ". Choose another port"}; });
}

/// The order gives the more useful error, and creates nothing for a server that cannot listen.
Result<Claim> stake_claim(const Launch& launch) {
    std::filesystem::path folder = installation::folder_of(launch.root, launch.name);
    if (const auto status = status_of(folder); status && status->holder) {
        return in_use(folder, *status->holder);
    }
    std::optional<net::Descriptor> tcp_socket;
    if (launch.address) {
        auto bound = bind_port(*launch.address);
        if (!bound) {
            return failure_of(bound);
        }
        tcp_socket = std::move(*bound);
    }
    std::optional<net::Descriptor> web_socket;
    if (launch.web && launch.web->is_essential) {
        auto bound = bind_port(launch.web->address);
        if (!bound) {
            return failure_of(bound);
        }
        web_socket = std::move(*bound);
    }
    if (launch.create_if_missing) {
        if (const auto created = installation::create_folder(launch.root, launch.name); !created) {
            return failure_of(created);
        }
    }
    return FolderLock::acquire(folder).map([&](FolderLock lock) {
        return Claim{std::move(folder), std::move(lock), std::move(tcp_socket),
                     std::move(web_socket)};
    });
}

}  // namespace quoin::server
