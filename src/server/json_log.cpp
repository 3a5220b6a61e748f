#include "server/json_log.hpp"

#include <fmt/core.h>

#include "http/json.hpp"

namespace quoin::server {
namespace {

using http::Json;

/// The first such as `AMQ9777E` that a colon follows. Empty if there is none.
std::string_view message_id_in(std::string_view text) {
    constexpr std::string_view prefix = "AMQ";
    constexpr std::size_t digits = 4;
    constexpr std::size_t size = prefix.size() + digits + 1;
    for (auto at = text.find(prefix); at != std::string_view::npos;
         at = text.find(prefix, at + 1)) {
        const std::string_view found = text.substr(at, size + 1);
        if (found.size() > size && found.ends_with(':') &&
            found.find_first_not_of("0123456789", prefix.size()) == size - 1 &&
            std::string_view{"IWEST"}.find(found[size - 1]) != std::string_view::npos) {
            return found.substr(0, size);
        }
    }
    return {};
}

std::string timestamp_of(WallTime time) {
    const CalendarTime parts = calendar_time(time);
    const auto milliseconds =
        std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
    return fmt::format("{}T{:02}:{:02}:{:02}.{:03}Z", attribute_date(time), parts.hour,
                       parts.minute, parts.second, milliseconds.count() % 1000);
}

}  // namespace

std::string json_entry(const LogOrigin& origin, WallTime time, std::string_view level,
                       std::string_view text, std::size_t longest) {
    Json::Members members{{"ibm_datetime", Json::string(timestamp_of(time))},
                          {"loglevel", Json::string(level)},
                          {"type", Json::string("mq_log")},
                          {"host", Json::string(origin.host)},
                          {"ibm_serverName", Json::string(origin.queue_manager)},
                          {"ibm_processId", Json::string(std::to_string(origin.process))}};
    if (const std::string_view identifier = message_id_in(text); !identifier.empty()) {
        members.emplace_back("ibm_messageId", Json::string(identifier));
    }
    members.emplace_back("message", Json::string(text));
    while (!text.empty() && Json::object(members).text().size() >= longest) {
        text = text.substr(0, text.size() * 7 / 8);
        members.back().second = Json::string(fmt::format("{}...", text));
    }
    return Json::object(members).text() + '\n';
}

}  // namespace quoin::server
