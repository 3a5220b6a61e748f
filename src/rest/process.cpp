// What the running process is, and how it is doing.
#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/host.hpp"
#include "rest/display_authority.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using http::Json;
using http::Status;

constexpr std::string_view installation_name = "Quoin";

bool is_running(const Call& call) {
    return call.surroundings.host.facts().status == MQQMSTA_RUNNING;
}

std::string timestamp_of(WallTime time) {
    const CalendarTime parts = calendar_time(time);
    return fmt::format("{}T{:02}:{:02}:{:02}.000Z", attribute_date(time), parts.hour, parts.minute,
                       parts.second);
}

void respond_with_list(const Call& call, const std::string& key, const std::vector<Json>& items) {
    call.exchange.respond(response_of(Json::object({{key, Json::array(items)}})));
}

void answer_probe(const Call& call, Status status, std::string_view line) {
    call.exchange.respond(http::make_response(status, "text/plain; charset=utf-8", line));
}

}  // namespace

void show_queue_manager(Call& call) {
    const engine::QueueManager& queue_manager = call.surroundings.queue_manager;
    const std::string_view state = is_running(call) ? "running" : "quiescing";
    Json::Members members{{"name", Json::string(queue_manager.name().view())},
                          {"state", Json::string(state)}};
    if (call.request().parameter("attributes")) {
        members.emplace_back("extended",
                             Json::object({{"installationName", Json::string(installation_name)},
                                           {"permitStandby", Json::string("notPermitted")}}));
    }
    if (call.request().parameter("status")) {
        if (const Outcome<void> allowed = check_may_watch(call); !allowed) {
            call.refuse("display the queue manager's status", allowed.error());
            return;
        }
        const auto connections = static_cast<std::int64_t>(queue_manager.connection_count());
        members.emplace_back(
            "status",
            Json::object(
                {{"started", Json::string(timestamp_of(call.surroundings.host.facts().started))},
                 {"connectionCount", Json::number(connections)}}));
    }
    const bool is_wanted = call.request().parameter("state").value_or(state) == state;
    respond_with_list(call, "qmgr",
                      is_wanted ? std::vector{Json::object(members)} : std::vector<Json>{});
}

void show_installation(Call& call) {
    if (call.place.name && *call.place.name != installation_name) {
        call.fail({Status::not_found, "MQWB0116E", "There is no such installation.",
                   fmt::format("Its name is {}.", installation_name)});
        return;
    }
    Json::Members members{{"name", Json::string(installation_name)},
                          {"platform", Json::string("unix")},
                          {"version", Json::string(QUOIN_VERSION)}};
    if (call.request().parameter("attributes")) {
        if (const Outcome<void> allowed = check_may_watch(call); !allowed) {
            call.refuse("display the installation's details", allowed.error());
            return;
        }
        const admin::ProcessFacts facts = call.surroundings.host.facts();
        members.emplace_back(
            "extended", Json::object({{"hostName", Json::string(facts.host_name)},
                                      {"installationPath", Json::string(facts.installation_path)},
                                      {"dataPath", Json::string(facts.data_path)},
                                      {"operatingSystem", Json::string("Linux")}}));
    }
    respond_with_list(call, "installation", {Json::object(members)});
}

/// The port opens only when recovery and the scripts are over.
void probe_started(Call& call) {
    answer_probe(call, Status::ok, "started\n");
}

void probe_ready(Call& call) {
    is_running(call) ? answer_probe(call, Status::ok, "ready\n")
                     : answer_probe(call, Status::service_unavailable, "quiescing\n");
}

/// A disk that no longer finishes its writes makes the probe time out. It adds no write of its own
/// when there is nothing to write.
void probe_healthy(Call& call) {
    call.surroundings.queue_manager.when_durable(
        call.if_alive([&call] { answer_probe(call, Status::ok, "healthy\n"); }));
}

}  // namespace quoin::rest
