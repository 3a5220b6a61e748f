#include "admin/pcf/statistics.hpp"

#include <utility>

#include <cmqc.h>

#include "admin/authorization.hpp"
#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Attribute;

constexpr Attribute time_since_reset{.selector = MQIA_TIME_SINCE_RESET};
constexpr Attribute highest_depth{.selector = MQIA_HIGH_Q_DEPTH};
constexpr Attribute put_count{.selector = MQIA_MSG_ENQ_COUNT};
constexpr Attribute get_count{.selector = MQIA_MSG_DEQ_COUNT};

Shown reset_each(const Context& context, const Subject& pattern, const Shown& found) {
    Shown shown{.withheld = found.withheld};
    for (const ShownObject& queue : found.objects) {
        const auto& name = std::get<std::string>(queue.front().value);
        if (const auto allowed = authorize(context, Alter{{pattern.family, pattern.kind, name}});
            !allowed) {
            shown.withheld.push_back(allowed.error());
            continue;
        }
        const engine::QueueStatistics statistics =
            context.queue_manager.events().reset_statistics(name);
        shown.objects.push_back({queue.front(),
                                 {&time_since_reset, statistics.seconds},
                                 {&highest_depth, statistics.highest_depth},
                                 {&put_count, statistics.puts},
                                 {&get_count, statistics.gets}});
    }
    return shown;
}

}  // namespace

void reset_statistics(const Context& context, const Display& queues,
                      Callback<Attempt<Shown>> done) {
    // A display of definitions never waits, so the context is still there.
    execute(context, queues, [&](const Attempt<Shown>& found) {
        done(found.map([&](const Shown& all) { return reset_each(context, queues.subject, all); }));
    });
}

}  // namespace quoin::admin::pcf
