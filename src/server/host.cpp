#include "server/host.hpp"

#include <sys/statvfs.h>

#include <array>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/message_channels.hpp"
#include "engine/queue_manager.hpp"
#include "installation/machine.hpp"
#include "server/parts.hpp"

namespace quoin::server {
namespace {

using admin::Cause;
using objects::Definition;
using objects::Family;

/// How long an end waits for message channels. A batch that is cut off is settled later.
constexpr std::chrono::seconds time_for_channels{4};

struct Measure {
    std::optional<admin::FileSystem> disk;
    std::uint64_t identifier = 0;
};

/// Use is counted as `df` does: what only root may fill is left out.
Measure measure(const std::filesystem::path& path) {
    struct statvfs system{};
    if (statvfs(path.c_str(), &system) != 0) {
        return {};
    }
    const std::uint64_t used = system.f_blocks - system.f_bfree;
    const std::uint64_t usable = std::max<std::uint64_t>(used + system.f_bavail, 1);
    return {admin::FileSystem{static_cast<std::int64_t>((system.f_blocks * system.f_frsize) >> 20U),
                              static_cast<std::int32_t>(((100 * used) + usable - 1) / usable)},
            system.f_fsid};
}

std::int32_t status_in(Phase phase) {
    if (phase == Phase::starting) {
        return MQQMSTA_STARTING;
    }
    return phase == Phase::running ? MQQMSTA_RUNNING : MQQMSTA_QUIESCING;
}

}  // namespace

Host::Host(Parts& parts)
    : parts_(parts),
      listeners_(parts),
      services_(parts.loop, parts.log,
                {std::string{parts.name()}, parts.launch.root, parts.claim.folder}),
      command_server_(parts, *this) {}

bool Host::is_isolated() const {
    return parts_.launch.is_isolated;
}

Diagnostics& Host::log() {
    return parts_.log;
}

channel::Service* Host::channels() {
    return parts_.service ? &*parts_.service : nullptr;
}

mover::Service* Host::message_channels() {
    return parts_.message_channels ? &*parts_.message_channels : nullptr;
}

std::vector<admin::WebConnection> Host::web_connections() {
    return parts_.exercises != nullptr ? parts_.exercises->connections()
                                       : std::vector<admin::WebConnection>{};
}

admin::ProcessFacts Host::facts() const {
    return {
        .process = getpid(),
        .status = status_in(parts_.phase),
        .started = parts_.started,
        .host_name = installation::host_name(),
        .installation_path = installation::prefix(),
        .data_path = parts_.claim.folder,
        .store_path = store_path(parts_.claim.folder),
        .data_disk = data_disk_,
        .store_disk = store_disk_,
        .group = parts_.report_on_group ? std::optional{parts_.report_on_group()} : std::nullopt};
}

void Host::measure_disks(Job done) {
    const auto found = std::make_shared<std::array<Measure, 2>>();
    parts_.loop.offload(
        Lane::programs,
        [found, folder = parts_.claim.folder] {
            *found = {measure(folder), measure(store_path(folder))};
        },
        [this, found, done = std::move(done)]() mutable {
            const auto& [data, store] = *found;
            data_disk_ = data.disk;
            store_disk_ = store.identifier == data.identifier ? std::nullopt : store.disk;
            done();
        });
}

Result<void> Host::start_objects() {
    return start_controlled(Family::listener, MQIACH_LISTENER_CONTROL, listeners_)
        .and_then(
            [&] { return start_controlled(Family::service, MQIA_SERVICE_CONTROL, services_); })
        .map([&] {
            listeners_.open();
            services_.open();
            if (parts_.queue_manager().definition().integer(MQIA_CMD_SERVER_CONTROL) ==
                MQSVC_CONTROL_Q_MGR) {
                // A failure is in the log, and is no reason to keep applications out.
                static_cast<void>(command_server_.start());
            }
            start_channels();
        });
}

void Host::start_channels() {
    if (is_isolated() || !parts_.launch.obeys_control) {
        return;
    }
    parts_.message_channels->resume();
    if (parts_.queue_manager().definition().integer(MQIA_CHINIT_CONTROL) != MQSVC_CONTROL_Q_MGR) {
        return;
    }
    if (const auto started = admin::start_initiator({parts_.queue_manager(), this}, {}); !started) {
        log().warning("Cannot start the channel initiator: " + started.error().about);
    }
}

Result<void> Host::start_controlled(Family family, objects::Selector control,
                                    admin::Runner& runner) {
    for (const Definition& object : parts_.queue_manager().describe_all(family, {})) {
        if (object.integer(control) == MQSVC_CONTROL_MANUAL || !parts_.launch.obeys_control) {
            continue;
        }
        const std::string noun =
            fmt::format("{}({})", objects::keyword_of(object.kind()), object.name());
        if (is_isolated()) {
            log().information(fmt::format("Held back {}: the queue manager is isolated", noun));
            continue;
        }
        const admin::Attempt<void> started = runner.start(object);
        if (started) {
            continue;
        }
        const admin::Failure& failure = started.error();
        if (failure.cause == Cause::no_start_command) {
            log().warning(fmt::format("Cannot start {}: its STARTCMD is blank", noun));
        } else if (failure.cause == Cause::listener_failed) {
            if (object.name() == parts_.launch.essential_listener) {
                return fail(failure.explanation);
            }
            log().warning(failure.explanation);
        }
    }
    return {};
}

void Host::stop_services() {
    for (const Definition& service : parts_.queue_manager().describe_all(Family::service, {})) {
        // In a group, one that was left running would be there twice when this replica next leads.
        if (service.integer(MQIA_SERVICE_CONTROL) == MQSVC_CONTROL_Q_MGR || parts_.launch.group) {
            services_.wind_down(service);
        }
    }
}

void Host::quiesce_channels() {
    if (!channels_deadline_) {
        channels_deadline_ = parts_.loop.steady_time() + time_for_channels;
        parts_.message_channels->quiesce();
    }
}

void Host::when_channels_quiet(Job done) {
    quiesce_channels();
    const SteadyTime now = parts_.loop.steady_time();
    if (parts_.message_channels->is_quiet() || now >= *channels_deadline_) {
        done();
        return;
    }
    parts_.loop.at(now + std::chrono::milliseconds{1}, [this, done = std::move(done)]() mutable {
        when_channels_quiet(std::move(done));
    });
}

}  // namespace quoin::server
