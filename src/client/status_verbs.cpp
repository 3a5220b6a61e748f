// MQSTAT and MQBEGIN, which ask how a connection's work stands.

#include "client/entry.hpp"
#include "client/reconnection/reconnector.hpp"
#include "client/reconnection/recovery.hpp"
#include "client/variable_strings.hpp"
#include "client/versioned.hpp"

namespace quoin::client {

template <>
struct Traits<MQSTS> {
    static constexpr std::string_view name = "MQSTS";
    static constexpr Reason error = Reason::sts_error;
    static constexpr MQSTS defaults{MQSTS_DEFAULT};
    static constexpr std::array lengths{MQSTS_LENGTH_1, MQSTS_LENGTH_2};
};

template <>
struct Traits<MQBO> {
    static constexpr std::string_view name = "MQBO";
    static constexpr Reason error = Reason::bo_error;
    static constexpr MQBO defaults{MQBO_DEFAULT};
    static constexpr std::array lengths{MQBO_LENGTH_1};
};

namespace {

void fill(MQSTS& status, const wire::PutTally& tally) {
    status.CompCode = tally.completion;
    status.Reason = static_cast<MQLONG>(tally.reason);
    status.PutSuccessCount = static_cast<MQLONG>(tally.successes);
    status.PutWarningCount = static_cast<MQLONG>(tally.warnings);
    status.PutFailureCount = static_cast<MQLONG>(tally.failures);
    status.ObjectType = tally.object.type;
    pad_into(status.ObjectName, tally.object.name.view());
    pad_into(status.ObjectQMgrName, tally.object.queue_manager.view());
    pad_into(status.ResolvedObjectName, tally.object.resolved_name.view());
    pad_into(status.ResolvedQMgrName, tally.object.resolved_queue_manager.view());
    status.ObjectString.VSLength = 0;
    status.SubName.VSLength = 0;
}

/// The outcomes that the server had kept were lost with the connection.
void add_doubtful_puts(wire::PutTally& tally, Stakes& stakes) {
    if (stakes.doubtful_puts > 0 && tally.reason == Reason::none) {
        tally.completion = MQCC_WARNING;
        tally.reason = Reason::call_interrupted;
    }
    tally.warnings += std::exchange(stakes.doubtful_puts, 0);
    stakes.unreported_puts = 0;
}

void fill_for_reconnection(Versioned<MQSTS>& status, MQLONG type, Reconnector& reconnector) {
    Obstacle shown;
    if (type == MQSTAT_TYPE_RECONNECTION && !reconnector.check_connected()) {
        shown.refusal.reason = Reason::connection_broken;
        shown.name = QueueName{reconnector.queue_manager().view()};
    } else if (reconnector.has_failed()) {
        shown = reconnector.obstacle();
    }
    fill(status, {.completion = shown.refusal.reason == Reason::none ? MQCC_OK : MQCC_FAILED,
                  .reason = shown.refusal.reason,
                  .object = {shown.type, shown.name, shown.queue_manager}});
    write_string(status.ObjectString, status.follow(status.ObjectString), shown.topic_string);
    write_string(status.SubName, status.follow(status.SubName), shown.subscription_name);
    status.OpenOptions = shown.open_options;
    status.SubOptions = shown.subscription_options;
}

Verdict report_status(Channel& channel, MQLONG type, void* place) {
    if (type < MQSTAT_TYPE_ASYNC_ERROR || type > MQSTAT_TYPE_RECONNECTION_ERROR) {
        return refuse(Reason::stat_type_error,
                      "the type is " + std::to_string(type) + ", which is no MQSTAT_TYPE_ value");
    }
    auto status = Versioned<MQSTS>::read(place);
    if (!status) {
        return failure_of(status);
    }
    Reconnector* reconnector = channel.reconnector();
    if (reconnector != nullptr && type != MQSTAT_TYPE_ASYNC_ERROR) {
        fill_for_reconnection(*status, type, *reconnector);
        status->write_back();
        return {};
    }
    wire::StatisticsCall call{.type = type};
    Reply reply = recovery::repeatable(channel, MQHO_NONE, [&](MQHOBJ) {
        return channel.exchange({wire::SegmentType::statistics}, call, call);
    });
    if (!reply.verdict.failed()) {
        if (reconnector != nullptr) {
            add_doubtful_puts(call.tally, reconnector->stakes());
        }
        fill(*status, call.tally);
        status->write_back();
    }
    return std::move(reply.verdict);
}

Verdict begin(Channel& channel, void* options) {
    if (options != nullptr) {
        const auto given = Versioned<MQBO>::read(options);
        if (!given) {
            return failure_of(given);
        }
        if (given->Options != MQBO_NONE) {
            return refuse(Reason::options_error, "the MQBO's Options must be MQBO_NONE");
        }
    }
    if (!wire::is_quoin(channel.terms().product) || channel.reconnector() != nullptr) {
        return refuse(Reason::environment_error, "a client cannot call MQBEGIN");
    }
    return channel.exchange({wire::SegmentType::begin}, wire::Nothing{}).verdict;
}

}  // namespace
}  // namespace quoin::client

namespace client = quoin::client;

QUOIN_EXPORT void MQSTAT(MQHCONN connection, MQLONG type, PMQVOID status, PMQLONG completion,
                         PMQLONG reason) {
    client::run_on(connection, {"MQSTAT", completion, reason}, client::report_status, type, status);
}

QUOIN_EXPORT void MQBEGIN(MQHCONN connection, PMQVOID options, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQBEGIN", completion, reason}, client::begin, options);
}
