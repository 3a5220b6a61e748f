#include "engine/streaming.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "engine/opening.hpp"
#include "engine/put_rules.hpp"
#include "engine/topics/publishing.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;

/// The putter expects each of these once. A PAN or NAN is the reader's to send, and stays.
constexpr std::int32_t silenced_reports = MQRO_ACTIVITY | MQRO_EXPIRATION_WITH_FULL_DATA |
                                          MQRO_EXCEPTION_WITH_FULL_DATA | MQRO_COA_WITH_FULL_DATA |
                                          MQRO_COD_WITH_FULL_DATA;

constexpr std::string_view default_local_queue = "SYSTEM.DEFAULT.LOCAL.QUEUE";

constexpr auto system_queues_that_may_stream = std::to_array<std::string_view>({
    "SYSTEM.ADMIN.ACCOUNTING.QUEUE",
    "SYSTEM.ADMIN.ACTIVITY.QUEUE",
    "SYSTEM.ADMIN.CHANNEL.EVENT",
    "SYSTEM.ADMIN.COMMAND.EVENT",
    "SYSTEM.ADMIN.CONFIG.EVENT",
    "SYSTEM.ADMIN.LOGGER.EVENT",
    "SYSTEM.ADMIN.PERFM.EVENT",
    "SYSTEM.ADMIN.PUBSUB.EVENT",
    "SYSTEM.ADMIN.QMGR.EVENT",
    "SYSTEM.ADMIN.STATISTICS.QUEUE",
    default_local_queue,
    "SYSTEM.DEFAULT.MODEL.QUEUE",
    "SYSTEM.JMS.TEMPQ.MODEL",
});

std::string_view stream_queue_of(const Definition& queue) {
    return queue.text(MQCA_STREAM_QUEUE_NAME);
}

/// Empty if nothing is.
std::string_view what_is_wrong(const Definition& queue) {
    const std::string_view target = stream_queue_of(queue);
    if (target.empty()) {
        return {};
    }
    if (target == queue.name()) {
        return "a queue cannot be its own STREAMQ";
    }
    if (queue.integer(MQIA_USAGE) == MQUS_TRANSMISSION) {
        return "a queue with USAGE(XMITQ) cannot have a STREAMQ";
    }
    if (target.starts_with("SYSTEM.") && target != default_local_queue) {
        return "a STREAMQ cannot be a SYSTEM queue";
    }
    if (queue.name().starts_with("SYSTEM.") &&
        std::ranges::count(system_queues_that_may_stream, queue.name()) == 0) {
        return "of the SYSTEM queues, only defaults, event queues and the like can have a STREAMQ";
    }
    return {};
}

}  // namespace

Outcome<void> check_streaming(const Definition& queue, const Definition* old) {
    if (objects::find_attribute(queue.kind(), MQCA_STREAM_QUEUE_NAME) == nullptr) {
        return {};
    }
    const bool changes = old == nullptr || stream_queue_of(*old) != stream_queue_of(queue);
    // Clearing one is allowed: a release that gave it no effect let any queue have one.
    if (changes && !stream_queue_of(queue).empty() && old != nullptr &&
        (is_temporary(*old) || has_definition_type(*old, MQQDT_PERMANENT_DYNAMIC))) {
        return refuse(Reason::q_type_error, "a dynamic queue takes its STREAMQ from its model");
    }
    const std::string_view problem = what_is_wrong(queue);
    if (!problem.empty() && (changes || problem != what_is_wrong(*old))) {
        return refuse(Reason::q_type_error, std::string{problem});
    }
    return {};
}

Outcome<void> add_streamed_copy(Staging& staging, const Queue& source,
                                message::Descriptor descriptor, const Body& body) {
    descriptor.report &= ~silenced_reports;
    return open_for_own_put_or_publication(staging.core(),
                                           QueueName{stream_queue_of(source.definition)})
        .and_then([&](const std::unique_ptr<Handle>& handle) {
            descriptor.expiry = capped(MQEI_UNLIMITED, expiry_cap_of(*handle));
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).and_then([&] {
                return handle->publisher
                           ? add_own_publication(staging, *handle, descriptor, body.joined())
                           : staging.add(*handle, descriptor, body);
            });
        });
}

Outcome<void> settle_missed_copy(const Core& core, Queue& source, const Refusal& cause) {
    const std::string_view target = stream_queue_of(source.definition);
    if (source.definition.integer(MQIA_STREAM_QUEUE_QOS) == MQST_MUST_DUP) {
        return refuse(cause.reason,
                      fmt::format("{} has STRMQOS(MUSTDUP), and its STREAMQ {} takes no copy: {}",
                                  source.name(), target, cause.explanation));
    }
    if (!std::exchange(source.is_missing_copies, true)) {
        core.diagnostics.warning(fmt::format(
            "A message on {} has no copy on its STREAMQ {}, nor may others that are not logged: {}",
            source.name(), target, cause.explanation));
    }
    return {};
}

tl::unexpected<Refusal> refuse_chain(const Queue& queue) {
    return refuse(Reason::q_type_error,
                  fmt::format("{} has a STREAMQ of its own, and copies are not copied; end the "
                              "chain with {}",
                              queue.name(), queue.alter_command("STREAMQ(' ')")));
}

}  // namespace quoin::engine
