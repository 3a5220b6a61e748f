// All that the HTTP port serves: IBM's REST API, metrics, health probes and the console. It does no
// I/O. The server owns it, and it outlives its exchanges. Engine thread only.
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"
#include "http/site.hpp"
#include "rest/console/exercises.hpp"
#include "rest/console/notices.hpp"
#include "rest/tokens.hpp"

namespace quoin::admin {
class Host;
struct Report;
}  // namespace quoin::admin

namespace quoin::engine {
class QueueManager;
}

namespace quoin::security {
struct Identity;
class PasswordChecker;
}  // namespace quoin::security

namespace quoin::rest {

struct Surroundings {
    engine::QueueManager& queue_manager;
    Runtime& runtime;
    Diagnostics& log;
    security::PasswordChecker& passwords;
    admin::Host& host;
    /// Runs and logs MQSC as for any other tool. The second text says who asks, for the log.
    Callback<std::string_view, std::string_view, const security::Identity&, Callback<admin::Report>>
        run_command;
    /// The user `admin` is then an administrator, as it is on DEV.ADMIN.SVRCONN.
    bool is_for_developers = false;
    const Notices* notices = nullptr;
    Tokens tokens = {};
    Exercises exercises = {};
    /// Each request that is waiting for the verdict on its password holds a share.
    std::shared_ptr<const bool> waiting_room = std::make_shared<bool>();
};

class Site final : public http::Site {
public:
    explicit Site(Surroundings surroundings) : surroundings_(std::move(surroundings)) {}

    http::Task serve(http::Exchange& exchange) override;
    http::Response explain(const http::Peer& peer, const http::Rejection& rejection) override;

    Surroundings& surroundings() { return surroundings_; }

private:
    Surroundings surroundings_;
};

/// Gives a site's metrics, all of them, to anyone. IBM's container does so on a port of its own.
class OpenMetrics final : public http::Site {
public:
    explicit OpenMetrics(rest::Site& site) : site_(site) {}

    http::Task serve(http::Exchange& exchange) override;
    http::Response explain(const http::Peer& peer, const http::Rejection& rejection) override {
        return site_.explain(peer, rejection);
    }

private:
    rest::Site& site_;
};

}  // namespace quoin::rest
