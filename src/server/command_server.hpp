// Takes PCF commands from SYSTEM.ADMIN.COMMAND.QUEUE, one at a time, as an application inside the
// process. While idle it is only a get that waits. The host owns it. Engine thread only.
#pragma once

#include <memory>
#include <string>

#include "admin/host.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {
class Connection;
}

namespace quoin::server {

class CommandRun;
struct Parts;

class CommandServer final : public admin::CommandServer {
public:
    /// Commands run in `host`.
    CommandServer(Parts& parts, admin::Host& host);
    ~CommandServer() override;

    admin::Attempt<void> start() override;
    void stop() override;
    [[nodiscard]] bool is_running() const override { return is_running_; }

private:
    /// Does whatever comes next, unless something is under way.
    void advance();
    void open();
    void get();
    void serve(engine::Delivery delivery);
    void give_up(const Refusal& refusal);

    Parts& parts_;
    admin::Host& host_;
    bool is_running_ = false;
    bool is_in_call_ = false;
    /// Why it last gave up.
    std::string trouble_;
    std::unique_ptr<engine::Connection> connection_;
    engine::HandleId queue_{};
    std::unique_ptr<CommandRun> run_;
};

}  // namespace quoin::server
