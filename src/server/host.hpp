// The running process, as commands see it, and what it starts and stops with the queue manager.
// The administrator owns it. Engine thread only.
#pragma once

#include <optional>
#include <string>

#include "admin/host.hpp"
#include "server/command_server.hpp"
#include "server/listeners.hpp"
#include "server/services.hpp"

namespace quoin::server {

struct Parts;

class Host final : public admin::Host {
public:
    explicit Host(Parts& parts);

    [[nodiscard]] bool is_isolated() const override;
    Diagnostics& log() override;
    Listeners& listeners() override { return listeners_; }
    Services& services() override { return services_; }
    CommandServer& command_server() override { return command_server_; }
    channel::Service* channels() override;
    mover::Service* message_channels() override;
    std::vector<admin::WebConnection> web_connections() override;
    [[nodiscard]] admin::ProcessFacts facts() const override;
    void measure_disks(Job done) override;

    /// Once applications can connect: starts what scripts have asked for, what CONTROL does, and
    /// the message channels that were running. Fails only for Launch::essential_listener.
    Result<void> start_objects();

    /// Stops the services of CONTROL(QMGR). It may be called again.
    void stop_services();

    /// Has each message channel finish its batch and end. It may be called again.
    void quiesce_channels();
    [[nodiscard]] bool is_ending_channels() const { return channels_deadline_.has_value(); }

    /// Does that, and runs `done`, perhaps at once, when they have ended or had their time.
    void when_channels_quiet(Job done);

private:
    void start_channels();
    Result<void> start_controlled(objects::Family family, objects::Selector control,
                                  admin::Runner& runner);

    Parts& parts_;
    Listeners listeners_;
    Services services_;
    CommandServer command_server_;
    std::optional<admin::FileSystem> data_disk_;
    std::optional<admin::FileSystem> store_disk_;
    std::optional<SteadyTime> channels_deadline_;
};

}  // namespace quoin::server
