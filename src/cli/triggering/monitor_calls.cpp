#include "cli/triggering/monitor_calls.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <span>

#include <fmt/core.h>

#include "base/names.hpp"
#include "base/time.hpp"
#include "quoin/extensions.h"

namespace quoin::cli {
namespace {

/// Opens the object only for this call.
Outcome<void> inquire(const Session& session, MQLONG type, std::string_view name,
                      std::span<MQLONG> selectors, std::span<MQLONG> integers,
                      std::span<char> characters) {
    MQOD object = {MQOD_DEFAULT};
    object.ObjectType = type;
    pad_into(object.ObjectName, name);
    return session.open(object, MQOO_INQUIRE).and_then([&](MQHOBJ handle) {
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQINQ(session.handle(), handle, static_cast<MQLONG>(selectors.size()), selectors.data(),
              static_cast<MQLONG>(integers.size()), integers.data(),
              static_cast<MQLONG>(characters.size()), characters.data(), &completion, &reason);
        Outcome<void> outcome = completion == MQCC_OK ? Outcome<void>{} : refusal_of(reason);
        MQCLOSE(session.handle(), &handle, MQCO_NONE, &completion, &reason);
        return outcome;
    });
}

MQDLH header_for(const MQMD& descriptor, MQLONG reason, std::string_view queue,
                 std::string_view queue_manager) {
    const CalendarTime now = calendar_time(
        std::chrono::time_point_cast<WallTime::duration>(std::chrono::system_clock::now()));
    MQDLH header = {MQDLH_DEFAULT};
    header.Reason = reason;
    pad_into(header.DestQName, queue);
    pad_into(header.DestQMgrName, queue_manager);
    header.Encoding = descriptor.Encoding;
    header.CodedCharSetId = descriptor.CodedCharSetId;
    std::memcpy(header.Format, descriptor.Format, sizeof header.Format);
    header.PutApplType = MQAT_UNIX;
    pad_into(header.PutApplName, "runmqtrm");
    pad_into(header.PutDate, fmt::format("{:04}{:02}{:02}", now.year, now.month, now.day));
    pad_into(header.PutTime,
             fmt::format("{:02}{:02}{:02}{:02}", now.hour, now.minute, now.second, now.hundredth));
    return header;
}

Outcome<void> put_behind(const Session& session, std::string_view queue, const MQDLH& header,
                         const Received& message) {
    MQOD object = {MQOD_DEFAULT};
    pad_into(object.ObjectName, queue);
    MQMD descriptor = message.descriptor;
    descriptor.Encoding = MQENC_NATIVE;
    descriptor.CodedCharSetId = MQCCSI_Q_MGR;
    pad_into(descriptor.Format, MQFMT_DEAD_LETTER_HEADER);
    MQPMO options = {MQPMO_DEFAULT};
    options.Options = MQPMO_SYNCPOINT | MQPMO_SET_ALL_CONTEXT;
    std::string body{reinterpret_cast<const char*>(&header), sizeof header};
    body += message.body;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQPUT1(session.handle(), &object, &descriptor, &options, static_cast<MQLONG>(body.size()),
           body.data(), &completion, &reason);
    return completion == MQCC_FAILED ? refusal_of(reason) : Outcome<void>{};
}

}  // namespace

Outcome<Received> receive(const OpenQueue& queue, MQLONG wait_interval) {
    for (MQLONG length = sizeof(MQTM);;) {
        Received message{{MQMD_DEFAULT}, std::string(static_cast<std::size_t>(length), '\0')};
        message.descriptor.Version = MQMD_VERSION_2;
        MQGMO options = {MQGMO_DEFAULT};
        options.Options = MQGMO_WAIT | MQGMO_SYNCPOINT | MQGMO_FAIL_IF_QUIESCING;
        options.WaitInterval = wait_interval;
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQGET(queue.session.handle(), queue.handle, &message.descriptor, &options, length,
              message.body.data(), &length, &completion, &reason);
        if (completion == MQCC_FAILED) {
            return refusal_of(reason);
        }
        if (reason != MQRC_TRUNCATED_MSG_FAILED) {
            message.body.resize(static_cast<std::size_t>(length));
            return message;
        }
    }
}

Outcome<Process> inquire_process(const Session& session, std::string_view name) {
    constexpr std::size_t environment_at = MQ_PROCESS_APPL_ID_LENGTH;
    constexpr std::size_t user_data_at = environment_at + MQ_PROCESS_ENV_DATA_LENGTH;
    std::array<MQLONG, 4> selectors{MQIA_APPL_TYPE, MQCA_APPL_ID, MQCA_ENV_DATA, MQCA_USER_DATA};
    MQLONG type = MQAT_UNKNOWN;
    std::string texts(user_data_at + MQ_PROCESS_USER_DATA_LENGTH, ' ');
    return inquire(session, MQOT_PROCESS, name, selectors, {&type, 1}, texts).map([&] {
        const auto field = [&](std::size_t offset, std::size_t length) {
            return std::string{unpadded(std::string_view{texts}.substr(offset, length))};
        };
        return Process{type, field(0, MQ_PROCESS_APPL_ID_LENGTH),
                       field(environment_at, MQ_PROCESS_ENV_DATA_LENGTH),
                       field(user_data_at, MQ_PROCESS_USER_DATA_LENGTH)};
    });
}

Outcome<std::string> inquire_process_name(const Session& session, std::string_view queue) {
    MQLONG selector = MQCA_PROCESS_NAME;
    std::string name(MQ_PROCESS_NAME_LENGTH, ' ');
    return inquire(session, MQOT_Q, queue, {&selector, 1}, {}, name).map([&] {
        return std::string{unpadded(name)};
    });
}

void nudge(const Session& session, std::string_view queue) {
    // The end of a hold is an occasion for every type of trigger. If the queue has gone, or its
    // queue manager knows no holds, there is nothing to be done.
    if (Outcome<MQHOBJ> handle = session.open_queue(queue, MQOO_SET)) {
        MQLONG selector = MQIA_TRIGGER_CONTROL;
        MQLONG hold = QUOIN_TC_OFF_WHILE_OPEN;
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQSET(session.handle(), *handle, 1, &selector, 1, &hold, 0, nullptr, &completion, &reason);
        MQCLOSE(session.handle(), &*handle, MQCO_NONE, &completion, &reason);
    }
}

Outcome<std::string> dead_letter(const OpenQueue& queue, const Received& message, MQLONG reason) {
    std::array<MQLONG, 2> selectors{MQCA_DEAD_LETTER_Q_NAME, MQCA_Q_MGR_NAME};
    std::string names(MQ_Q_NAME_LENGTH + MQ_Q_MGR_NAME_LENGTH, ' ');
    return inquire(queue.session, MQOT_Q_MGR, {}, selectors, {}, names)
        .and_then([&]() -> Outcome<std::string> {
            const QueueName target{names};
            if (target.empty()) {
                return refuse(Reason::unknown_object_name,
                              "there is no dead-letter queue; use ALTER QMGR DEADQ(name)");
            }
            const MQDLH header =
                header_for(message.descriptor, reason, queue.name, names.substr(MQ_Q_NAME_LENGTH));
            return put_behind(queue.session, target.view(), header, message).map([&] {
                return std::string{target.view()};
            });
        });
}

}  // namespace quoin::cli
