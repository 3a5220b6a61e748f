// GET /quoin/v1/queues and /quoin/v1/notices, which the console asks for again and again.
#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "engine/status.hpp"
#include "rest/display_authority.hpp"
#include "rest/messaging/headers.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using engine::QueueStatus;
using http::Json;

constexpr std::int32_t most_queues_listed = 1000;

Json milliseconds_of(WallTime time) {
    return Json::number(
        std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count());
}

Json line_for(const QueueStatus& queue, const engine::QueueManager& queue_manager) {
    const objects::Definition& definition =
        *queue_manager.stored(objects::Family::queue, queue.name.view());
    return Json::object(
        {{"name", Json::string(queue.name.view())},
         {"description", Json::string(definition.text(MQCA_Q_DESC))},
         {"depth", Json::number(queue.depth)},
         {"maxDepth", Json::number(definition.integer(MQIA_MAX_Q_DEPTH))},
         {"uncommitted", Json::number(queue.uncommitted)},
         {"getters", Json::number(queue.input_count)},
         {"putters", Json::number(queue.output_count)},
         {"puts", Json::number(static_cast<std::int64_t>(queue.activity.put.messages))},
         {"gets", Json::number(static_cast<std::int64_t>(queue.activity.got.messages))},
         {"oldestSeconds",
          queue.oldest_age ? Json::number(queue.oldest_age->count()) : Json::null()}});
}

std::vector<QueueStatus> queues_wanted(const Call& call, std::string_view pattern) {
    const http::Request& request = call.request();
    const std::string search =
        absl::AsciiStrToUpper(std::string{request.parameter("search").value_or("")});
    const bool hides_system = request.parameter("system") == "no";
    std::vector<QueueStatus> queues = call.surroundings.queue_manager.monitor().queues(pattern);
    std::erase_if(queues, [&](const QueueStatus& queue) {
        const std::string_view name = queue.name.view();
        return (hides_system && name.starts_with("SYSTEM.")) ||
               !absl::StrContains(absl::AsciiStrToUpper(std::string{name}), search) ||
               !may_display(call, security::ObjectType::queue, name);
    });
    const auto sort_by = [&](auto measure) {
        std::ranges::sort(queues, [&](const QueueStatus& one, const QueueStatus& other) {
            return std::pair{measure(other), one.name.view()} <
                   std::pair{measure(one), other.name.view()};
        });
    };
    if (request.parameter("sort") == "depth") {
        sort_by([](const QueueStatus& queue) { return queue.depth; });
    } else if (request.parameter("sort") == "age") {
        sort_by([](const QueueStatus& queue) {
            return queue.oldest_age.value_or(std::chrono::seconds{});
        });
    }
    return queues;
}

void respond_with_queues(const Call& call, std::string_view pattern, std::size_t offset,
                         std::size_t limit) {
    const std::vector<QueueStatus> queues = queues_wanted(call, pattern);
    std::vector<Json> page;
    for (std::size_t place = offset; place < queues.size() && page.size() < limit; ++place) {
        page.push_back(line_for(queues[place], call.surroundings.queue_manager));
    }
    std::int64_t depth = 0;
    std::int64_t puts = 0;
    std::int64_t gets = 0;
    for (const QueueStatus& queue : queues) {
        depth += queue.depth;
        puts += static_cast<std::int64_t>(queue.activity.put.messages);
        gets += static_cast<std::int64_t>(queue.activity.got.messages);
    }
    call.exchange.respond(
        response_of(Json::object({{"time", milliseconds_of(call.surroundings.runtime.wall_time())},
                                  {"count", Json::number(std::ssize(queues))},
                                  {"depth", Json::number(depth)},
                                  {"puts", Json::number(puts)},
                                  {"gets", Json::number(gets)},
                                  {"queues", Json::array(page)}})));
}

}  // namespace

void list_queues(Call& call) {
    const http::Request& request = call.request();
    const auto offset = read_number(request.parameter("offset").value_or("0"), "offset", INT32_MAX);
    const auto limit =
        read_number(request.parameter("limit").value_or("100"), "limit", most_queues_listed);
    const std::string_view order = request.parameter("sort").value_or("name");
    if (!offset || !limit) {
        call.fail(offset ? limit.error() : offset.error());
    } else if (order != "name" && order != "depth" && order != "age") {
        call.fail(bad_request("'sort' must be name, depth or age.").value());
    } else {
        const std::string pattern = call.place.name.value_or("*");
        call.surroundings.queue_manager.monitor().learn_ages(
            pattern, call.if_alive([&call, pattern, offset = *offset, limit = *limit] {
                respond_with_queues(call, pattern, static_cast<std::size_t>(offset),
                                    static_cast<std::size_t>(limit));
            }));
    }
}

/// They name users, objects and addresses of every kind.
void list_notices(Call& call) {
    if (!call.identity.is_administrator) {
        call.refuse("read the log", {Reason::not_authorized, "only an administrator may"});
        return;
    }
    std::vector<Json> items;
    if (const Notices* const notices = call.surroundings.notices) {
        for (const Notices::Notice& notice : notices->newest_first()) {
            items.push_back(
                Json::object({{"time", milliseconds_of(notice.time)},
                              {"level", Json::string(notice.is_error ? "error" : "warning")},
                              {"text", Json::string(notice.text)}}));
        }
    }
    call.exchange.respond(response_of(Json::object({{"notices", Json::array(items)}})));
}

}  // namespace quoin::rest
