// The messages by which a queue manager tells monitors of refusals, of its start and end, of the
// depth of its queues and of its channels. Each call does nothing unless the attribute that governs
// its event is enabled. An event belongs to no unit of work, and is put once the engine's state is
// whole again. Engine thread only.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "engine/requests.hpp"

namespace quoin::engine {

struct Core;
struct Queue;
class Event;
class Handle;

/// Since they were last reported, by a depth event or to a command.
struct QueueStatistics {
    std::int32_t seconds = 0;
    std::int32_t highest_depth = 0;
    std::int32_t puts = 0;
    std::int32_t gets = 0;
};

/// Whoever tried to connect. What is not known yet, or does not apply to a local program, is blank.
struct Caller {
    std::string_view channel = {};
    std::string_view address = {};
    /// The user that it would have acted as, and the one that a client claimed to be.
    std::string_view user = {};
    std::string_view claimed_user = {};
    std::string_view application = {};
    std::int32_t application_type = MQAT_UNKNOWN;
};

/// One run of a channel to another queue manager.
struct ChannelRun {
    std::string_view channel;
    std::string_view connection_name;
    /// Blank at the receiving end.
    std::string_view transmission_queue;
};

class Events {
public:
    explicit Events(Core& core);

    /// Runs `done` when no event is waiting for room in the store, which may be at once.
    void when_put(Job done);

    // queue_manager_events.cpp. A `qualifier` is an MQRQ_ constant.

    /// STRSTPEV. These two are put at once, so call them from outside the engine.
    void note_start();
    void note_stop(std::int32_t qualifier);

    /// AUTHOREV, or LOCALEV, for an MQOPEN or MQPUT1. Most reasons have no event.
    void note_refused_open(const Application& application, const ObjectReference& object,
                           OpenOptions options, Reason reason);
    /// INHIBTEV.
    void note_inhibited(const Application& application, const Handle& handle, Reason reason);

    // AUTHOREV.
    void note_refused_connection(const Caller& caller, std::int32_t qualifier);
    void note_refused_subscription(const Application& application, std::string_view topic_object,
                                   std::string_view topic_string, std::int32_t options);
    void note_refused_command(std::string_view user, std::int32_t command);

    // channel_events.cpp: CHLEV.

    void note_blocked_channel(const Caller& caller, std::int32_t qualifier, bool only_warns);
    void note_stopped_channel(std::string_view channel);
    void note_started_channel(const ChannelRun& run);
    /// `error` is the number of an AMQ message, or 0.
    void note_ended_channel(const ChannelRun& run, std::int32_t qualifier, std::int32_t error);
    void note_failed_conversion(const ChannelRun& run, std::string_view format, Reason reason);

    // depth_events.cpp: PERFMEV. Call the first two only if the queue reports that depth.

    void note_put(Queue& queue);
    void note_get(Queue& queue);
    void note_full(const std::shared_ptr<Queue>& queue);

    /// The name must be a local queue's.
    QueueStatistics reset_statistics(std::string_view queue);

private:
    [[nodiscard]] bool is_enabled(std::int32_t attribute) const;
    [[nodiscard]] Event begin(std::int32_t command, std::int32_t reason) const;
    void send(Event event);
    void put(const Event& event);
    void note_loss(std::string_view queue, const Refusal& refusal);
    void report_depth(Queue& queue, std::int32_t reason);

    Core& core_;
    std::size_t waiting_count_ = 0;
    Job after_waiting_;
    /// The event queues that refused the last event, of which the log has told.
    std::set<std::string_view> failing_queues_;
};

}  // namespace quoin::engine
