// Answers what Quoin's own tools ask of a running server: it runs and logs their commands.
// The server owns it. Engine thread only.
#pragma once

#include <string>
#include <string_view>

#include "admin/context.hpp"
#include "channel/service.hpp"
#include "server/host.hpp"

namespace quoin::admin {
struct Report;
}

namespace quoin::server {

struct Parts;

class Administrator final : public channel::Administration {
public:
    using Stop = Callback<wire::StopMode, std::string_view>;

    Administrator(Parts& parts, Stop stop) : parts_(parts), host_(parts), stop_(std::move(stop)) {}

    /// For commands that may do anything.
    [[nodiscard]] admin::Context context();

    Host& host() { return host_; }

    void run_command(std::string_view command, std::string_view requester,
                     const security::Identity& identity,
                     Callback<wire::CommandResponse> done) override;
    /// The same, for a caller that also wants what the command found.
    void report_on(std::string_view command, std::string_view requester,
                   const security::Identity& identity, Callback<admin::Report> done);
    void stop(wire::StopMode mode, std::string_view requester) override;
    std::string status() override;

private:
    [[nodiscard]] std::string addresses();
    void refresh_tls(std::string command, Callback<admin::Report> done);

    Parts& parts_;
    Host host_;
    Stop stop_;
};

}  // namespace quoin::server
