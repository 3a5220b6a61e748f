#include "server/administrator.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "admin/authorization.hpp"
#include "admin/mqsc.hpp"
#include "admin/mqsc/responses.hpp"
#include "admin/report.hpp"
#include "admin/tls_commands.hpp"
#include "engine/clustering/console.hpp"
#include "engine/queue_manager.hpp"
#include "server/parts.hpp"

namespace quoin::server {
namespace {

constexpr admin::RefreshSecurity tls_refresh{admin::RefreshSecurity::Type::tls};

admin::Report failed_refresh(const admin::Failure& failure) {
    return {admin::mqsc::respond_to(failure), tls_refresh, tl::unexpected{failure}};
}

std::string cluster_lines(const engine::QueueManager& queue_manager) {
    std::string lines;
    for (const engine::ClusterSummary& summary : queue_manager.clusters().summaries()) {
        if (summary.is_member) {
            lines += fmt::format("Cluster        {}, as a {} repository{}\n", summary.name.view(),
                                 summary.is_full ? "full" : "partial",
                                 summary.is_suspended ? ", suspended" : "");
        }
    }
    return lines;
}

}  // namespace

admin::Context Administrator::context() {
    return {parts_.queue_manager(), &host_};
}

void Administrator::stop(wire::StopMode mode, std::string_view requester) {
    stop_(mode, requester);
}

void Administrator::run_command(std::string_view command, std::string_view requester,
                                const security::Identity& identity,
                                Callback<wire::CommandResponse> done) {
    report_on(command, requester, identity, std::move(done));
}

void Administrator::report_on(std::string_view command, std::string_view requester,
                              const security::Identity& identity, Callback<admin::Report> done) {
    admin::Context as_requester = context();
    as_requester.requester = &identity;
    const std::string text = admin::without_secrets(command);
    const auto verb = absl::StripLeadingAsciiWhitespace(text);
    if (absl::StartsWithIgnoreCase(verb, "DIS") || absl::StartsWithIgnoreCase(verb, "PING")) {
        admin::report_on(as_requester, command, std::move(done));
        return;
    }
    auto log_and_answer = [this, requester = std::string{requester}, text,
                           done = std::move(done)](admin::Report response) mutable {
        // Beyond a slip, nobody can tell which text is a secret. The response quotes up to there.
        const bool is_understood = response.outcome != wire::CommandOutcome::syntax_error;
        parts_.throttled_log.information(fmt::format("{} ran {}: {}", requester,
                                                     is_understood ? text : "a faulty command",
                                                     in_one_line(response.text)));
        done(std::move(response));
    };
    if (!admin::refreshes_tls(command)) {
        admin::report_on(as_requester, command, std::move(log_and_answer));
    } else if (const auto allowed = admin::authorize(as_requester, tls_refresh)) {
        refresh_tls(std::string{command}, std::move(log_and_answer));
    } else {
        log_and_answer(failed_refresh(allowed.error()));
    }
}

void Administrator::refresh_tls(std::string command, Callback<admin::Report> done) {
    parts_.tls->refresh([this, command = std::move(command),
                         done = std::move(done)](const Outcome<void>& refreshed) mutable {
        if (!refreshed) {
            done(failed_refresh(admin::failed_tls_refresh(refreshed.error())));
            return;
        }
        // The answer goes first, because it may itself travel by TLS.
        admin::report_on(context(), command,
                         [this, done = std::move(done)](admin::Report response) mutable {
                             done(std::move(response));
                             if (parts_.sockets) {
                                 parts_.sockets->end_encrypted();
                             }
                         });
    });
}

std::string Administrator::addresses() {
    std::string text = parts_.launch.address ? parts_.launch.address->text() : "";
    for (const net::Address& address : host_.listeners().addresses()) {
        text += (text.empty() ? "" : ", ") + address.text();
    }
    return text.empty() ? "no TCP port" : text;
}

std::string Administrator::status() {
    return fmt::format(
        "Queue manager  {}\n"
        "Status         {}\n"
        "Started        {} {} UTC\n"
        "Process        {}\n"
        "Data           {}\n"
        "Listening on   {}\n"
        "Connections    {}\n"
        "Sockets        {} of at most {}\n{}{}",
        parts_.name(), text_of(parts_.phase), attribute_date(parts_.started),
        attribute_time(parts_.started), getpid(), parts_.claim.folder.native(), addresses(),
        parts_.queue_manager().connection_count(), parts_.sockets->count(), parts_.sockets->limit(),
        cluster_lines(parts_.queue_manager()),
        parts_.report_on_group ? replica::describe(parts_.report_on_group()) : "");
}

}  // namespace quoin::server
