#include "admin/status/records.hpp"

#include <algorithm>

#include "admin/host.hpp"
#include "channel/roster.hpp"

namespace quoin::admin::status {

std::vector<channel::SocketStatus> sockets(const Context& context) {
    channel::Service* service = context.host != nullptr ? context.host->channels() : nullptr;
    return service != nullptr ? service->roster().sockets() : std::vector<channel::SocketStatus>{};
}

std::int32_t capped(std::int64_t count) {
    return static_cast<std::int32_t>(std::min<std::int64_t>(count, 999'999'999));
}

void set_moment(objects::Definition& record, objects::Selector date, objects::Selector time,
                std::optional<WallTime> moment) {
    if (moment) {
        record.set(date, attribute_date(*moment));
        record.set(time, attribute_time(*moment));
    }
}

void set_monitoring(objects::Definition& record, objects::Selector selector,
                    const objects::Definition& object, const Context& context) {
    const std::int32_t general = context.queue_manager.definition().integer(selector);
    const std::int32_t own = object.integer(selector);
    if (general != MQMON_NONE) {
        record.set(selector, own == MQMON_Q_MGR ? general : own);
    }
}

}  // namespace quoin::admin::status
