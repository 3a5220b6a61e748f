// All that the HTTP port of a replica serves while it does not lead. It has no queue manager then,
// and so nothing by which to judge a login. Engine thread only.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "http/site.hpp"
#include "replica/report.hpp"

namespace quoin::server::group {

class Probes final : public http::Site {
public:
    explicit Probes(std::function<replica::Report()> report) : report_(std::move(report)) {}

    http::Task serve(http::Exchange& exchange) override {
        exchange.respond(response_to(exchange.request().path));
        return {};
    }

    http::Response explain(const http::Peer& /*peer*/, const http::Rejection& rejection) override {
        return plain(rejection.status, rejection.explanation + '\n');
    }

private:
    static http::Response plain(http::Status status, std::string_view text) {
        return http::make_response(status, "text/plain; charset=utf-8", text);
    }

    [[nodiscard]] http::Response response_to(const std::vector<std::string>& path) const {
        using Path = std::vector<std::string>;
        if (path == Path{"health", "healthy"}) {
            return plain(http::Status::ok, "healthy\n");
        }
        // A rolling upgrade waits for this before it stops the next replica.
        if (path == Path{"health", "started"} && report_().own().is_in_sync) {
            return plain(http::Status::ok, "started\n");
        }
        return plain(http::Status::service_unavailable, "this replica does not lead its group\n");
    }

    std::function<replica::Report()> report_;
};

}  // namespace quoin::server::group
