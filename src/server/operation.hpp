// A queue manager at work, from its first script to its last answer. A process that stands alone
// has one. A replica has one for each time that it leads.
//
// All that it is given outlives it, and the loop stops before it is destroyed. Engine thread only.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "rest/site.hpp"
#include "server/administrator.hpp"
#include "server/parts.hpp"
#include "server/web/port.hpp"

namespace quoin::server {

/// Those that `Operation::on_signal` takes. All but SIGCHLD ask for a stop.
std::vector<int> handled_signals();

class Operation final : private Parts {
public:
    /// `ended` runs once, when nothing is left to do, or with the cause of a failure to start.
    Operation(Launch& wanted, Claim& staked, net::EventLoop& event_loop, Diagnostics& plain_log,
              Callback<Result<Ending>> ended)
        : Parts(wanted, staked, event_loop, plain_log), ended_(std::move(ended)) {}
    ~Operation();

    // Call one of these first. They block.
    Result<void> start_alone();
    Result<void> start_as_leader(store::Store& store, std::function<replica::Report()> report);

    void on_signal(int number);

    /// Ends soon, and asks applications to reconnect.
    void make_way();

    /// Ends without another answer, because the store will confirm nothing more.
    void abandon();

    /// Whether someone has asked for the process to end.
    [[nodiscard]] bool was_told_to_stop() const { return was_told_to_stop_; }

private:
    void begin(std::vector<Script> scripts);
    void make_channels();
    void open_for_applications();
    Result<void> listen();
    Result<void> open_web_ports();
    Result<void> open_web_port();
    Result<void> open_metrics_port();

    void stop(wire::StopMode mode, std::string_view requester);
    void enter(Phase next);
    void end_when_deserted();
    void end_after_channels();
    void end(Ending ending);
    void stop_receiving();
    void close_when_sent(SteadyTime deadline);
    void finish();

    Host& host() { return administrator_.host(); }

    Callback<Result<Ending>> ended_;
    Administrator administrator_{
        *this, [this](wire::StopMode mode, std::string_view requester) { stop(mode, requester); }};
    std::optional<ScriptRunner> scripts_;
    std::size_t descriptor_limit_ = net::raise_descriptor_limit();
    std::size_t web_descriptors_ = launch.web ? WebPort::share_of(descriptor_limit_) : 0;
    std::size_t metrics_descriptors_ =
        launch.metrics_address ? WebPort::share_of(descriptor_limit_) / 8 : 0;
    std::optional<rest::Site> site_;
    std::optional<rest::OpenMetrics> metrics_;
    std::optional<WebPort> web_;
    std::optional<WebPort> metrics_port_;
    Result<Ending> outcome_ = Ending::immediately;
    bool was_told_to_stop_ = false;
    bool is_finishing_ = false;
};

}  // namespace quoin::server
