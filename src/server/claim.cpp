#include "server/claim.hpp"

#include <sys/stat.h>

#include <cstdio>

#include <fmt/core.h>

#include "installation/locations.hpp"
#include "net/listener.hpp"
#include "server/files.hpp"
#include "server/instance.hpp"
#include "store/files.hpp"

namespace quoin::server {
namespace {

/// An empty folder would let the replica found a new group, or help to. With a state file that
/// cannot be read, it only waits for a copy from a leader.
Result<void> make_lost_store(const std::filesystem::path& store) {
    const std::filesystem::path draft = store.native() + ".new";
    mkdir(draft.c_str(), S_IRWXU);
    return replace_file(draft / store::replica_file, "").and_then([&]() -> Result<void> {
        return rename(draft.c_str(), store.c_str()) == 0 ? sync_folder(store.parent_path())
                                                         : net::cannot("create", store.native());
    });
}

}  // namespace

Result<net::Descriptor> bind_port(const net::Address& address) {
    return net::bind_tcp(address).map_error(
        [](const Error& error) { return Error{error.message + ". Choose another port"}; });
}

Result<Ports> bind_ports(const Launch& launch) {
    Ports ports;
    const auto take = [](const net::Address& address, net::Descriptor& place) {
        return bind_port(address).map([&](net::Descriptor bound) { place = std::move(bound); });
    };
    return (launch.address ? take(*launch.address, ports.tcp) : Result<void>{})
        .and_then([&] {
            return launch.web && launch.web->is_essential ? take(launch.web->address, ports.web)
                                                          : Result<void>{};
        })
        .map([&] { return std::move(ports); });
}

/// The order gives the more useful error, and creates nothing for a server that cannot listen.
Result<Claim> stake_claim(const Launch& launch) {
    std::filesystem::path folder = installation::folder_of(launch.root, launch.name);
    if (const auto status = status_of(folder); status && status->holder) {
        return in_use(folder, *status->holder);
    }
    auto ports = bind_ports(launch);
    if (!ports) {
        return failure_of(ports);
    }
    if (launch.create_if_missing) {
        if (const auto created = installation::create_folder(launch.root, launch.name); !created) {
            return failure_of(created);
        }
    }
    return FolderLock::acquire(folder).map([&](FolderLock lock) {
        return Claim{std::move(folder), std::move(lock), std::move(*ports)};
    });
}

/// A queue manager that has ever run has a store. Starting with an empty one in its place, as when
/// a volume is not mounted, would look to applications like the loss of their messages. Only
/// a replica can get them back.
Result<void> mark_as_running(Claim& claim, const Launch& launch) {
    const std::filesystem::path store = store_path(claim.folder);
    if (!claim.lock.recorded()) {
        if (mkdir(store.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
            return net::cannot("create", store.native());
        }
        sync_path_to(store);
    } else if (!may_exist(store) && launch.group) {
        if (auto made = make_lost_store(store); !made) {
            return made;
        }
    } else if (!may_exist(store)) {
        return fail(fmt::format(
            "{} is missing, and with it every message and definition. Put it back, or use dltmqm "
            "to begin again with an empty queue manager",
            store.native()));
    }
    claim.lock.record(Ending::unexpectedly);
    return {};
}

}  // namespace quoin::server
