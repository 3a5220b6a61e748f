// DISPLAY CONN, APSTATUS, and QSTATUS TYPE(HANDLE).
#include <algorithm>
#include <iterator>
#include <map>
#include <string>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/host.hpp"
#include "admin/status/records.hpp"
#include "channel/roster.hpp"
#include "engine/connection.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin::status {
namespace {

using channel::ApplicationStatus;
using channel::ConsumerState;
using channel::HandleUse;
using channel::SocketStatus;
using engine::HandleStatus;
using objects::Definition;
using objects::Kind;

/// The digits of an identifier that EXTCONN shows. CONN has the rest.
constexpr std::size_t extension_digits = 32;

/// Each bit that has a word.
void set_options(Definition& record, objects::Selector selector, std::int32_t bits) {
    std::vector<std::int32_t> options;
    for (const objects::Word& word : objects::find_attribute(record.kind(), selector)->words) {
        if ((word.number & bits) != 0 || (word.number == 0 && bits == 0)) {
            options.push_back(word.number);
        }
    }
    record.set(selector, std::move(options));
}

void set_transaction(Definition& record, const std::optional<BranchRecord>& branch) {
    if (!branch) {
        record.set(MQBACF_EXTERNAL_UOW_ID, std::string{"XA_FORMATID[] XA_GTRID[] XA_BQUAL[]"});
        record.set(MQBACF_Q_MGR_UOW_ID, std::string{"0.0"});
        return;
    }
    const Xid& xid = branch->xid;
    record.set(MQIACF_UOW_TYPE, MQUOWT_XA);
    record.set(MQBACF_EXTERNAL_UOW_ID, fmt::format("XA_FORMATID[{:08X}] XA_GTRID[{}] XA_BQUAL[{}]",
                                                   static_cast<std::uint32_t>(xid.format),
                                                   to_hex(xid.global), to_hex(xid.qualifier)));
    std::string number = transaction_name(branch->number);
    std::ranges::replace(number, ',', '.');
    record.set(MQBACF_Q_MGR_UOW_ID, std::move(number));
}

/// What a connection's record and those of a queue's handles both say.
void set_application(Definition& record, const SocketStatus& socket,
                     const ApplicationStatus& application, std::int32_t own_process) {
    record.set(MQCACF_APPL_TAG, std::string{application.connection.application.view()});
    record.set(MQCACF_USER_IDENTIFIER, application.user);
    record.set(MQIACF_PROCESS_ID, socket.is_local() ? socket.peer.process : own_process);
    if (!socket.is_local()) {
        record.set(MQCACF_APPL_DESC, std::string{"Quoin Channel"});
        record.set(MQCACH_CHANNEL_NAME, std::string{socket.terms.channel.view()});
        record.set(MQCACH_CONNECTION_NAME, std::string{socket.host()});
    }
    set_transaction(record, application.connection.branch);
}

HandleUse use_of(const ApplicationStatus& application, const HandleStatus& handle) {
    const auto found = application.uses.find(handle.id);
    return found == application.uses.end() ? HandleUse{} : found->second;
}

void set_use(Definition& record, const HandleUse& use) {
    record.set(MQIACF_HANDLE_STATE, use.is_active ? MQHSTATE_ACTIVE : MQHSTATE_INACTIVE);
    if (use.consumer == ConsumerState::suspended) {
        record.set(MQIACF_ASYNC_STATE, MQAS_SUSPENDED);
    } else if (use.consumer != ConsumerState::none) {
        record.set(MQIACF_ASYNC_STATE, use.is_active ? MQAS_ACTIVE : MQAS_INACTIVE);
    }
}

Definition queue_handle_record(const HandleStatus& handle) {
    Definition record{Kind::handle_status, handle.target.view()};
    for (const auto& [selector, option] : {std::pair{MQIACF_OPEN_BROWSE, MQOO_BROWSE},
                                           {MQIACF_OPEN_INQUIRE, MQOO_INQUIRE},
                                           {MQIACF_OPEN_OUTPUT, MQOO_OUTPUT},
                                           {MQIACF_OPEN_SET, MQOO_SET}}) {
        record.set(selector, handle.options.has(option) ? MQQSO_YES : MQQSO_NO);
    }
    if (handle.options.has(MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE)) {
        record.set(MQIACF_OPEN_INPUT_TYPE, handle.is_exclusive ? MQQSO_EXCLUSIVE : MQQSO_SHARED);
    }
    return record;
}

Definition handle_record(const HandleStatus& handle, const HandleUse& use) {
    Definition record{Kind::connection_handle, handle.name};
    record.set(MQIACF_OBJECT_TYPE, handle.object_type);
    set_options(record, MQIACF_OPEN_OPTIONS, handle.options.bits);
    set_use(record, use);
    record.set(MQIA_READ_AHEAD, use.reads_ahead ? MQREADA_YES : MQREADA_NO);
    record.set(MQCA_TOPIC_STRING, handle.topic);
    record.set(MQCACF_SUB_NAME, handle.subscription_name);
    record.set(MQBACF_SUB_ID, handle.subscription_id);
    record.set(MQCACF_DESTINATION, std::string{handle.destination.view()});
    record.set(MQCACF_DESTINATION_Q_MGR, std::string{handle.destination_manager.view()});
    return record;
}

Definition connection_record(const ApplicationStatus& application) {
    const engine::ConnectionStatus& connection = application.connection;
    const std::string digits = to_hex(connection.id.bytes);
    Definition record{Kind::connection, digits.substr(extension_digits)};
    record.set(MQBACF_GENERIC_CONNECTION_ID, digits.substr(0, extension_digits));
    set_options(record, MQIACF_CONNECT_OPTIONS, application.options);
    set_moment(record, MQCACF_UOW_START_DATE, MQCACF_UOW_START_TIME, connection.work_began);
    record.set(MQIACF_UOW_STATE, connection.work_began ? MQUOWST_ACTIVE : MQUOWST_NONE);
    if (application.consumers != ConsumerState::none) {
        record.set(MQIACF_ASYNC_STATE,
                   application.consumers == ConsumerState::started ? MQAS_STARTED : MQAS_STOPPED);
    }
    return record;
}

std::int32_t own_process_of(const Context& context) {
    return context.host != nullptr ? context.host->facts().process : 0;
}

/// The latter appear as local applications of the queue manager's own process, which they are.
std::vector<SocketStatus> sockets_and_web_connections(const Context& context) {
    std::vector<SocketStatus> all = sockets(context);
    if (context.host == nullptr) {
        return all;
    }
    SocketStatus& own = all.emplace_back();
    own.peer.kind = channel::Peer::Kind::local;
    own.peer.process = own_process_of(context);
    for (const auto& [user, connection] : context.host->web_connections()) {
        if (auto status = connection->status()) {
            own.applications.push_back({.connection = std::move(*status), .user = user});
        }
    }
    return all;
}

std::int32_t why_immovable(const SocketStatus& socket, const ApplicationStatus& application) {
    if (socket.is_local()) {
        return MQIMMREASON_NOT_CLIENT;
    }
    return (application.options & MQCNO_RECONNECT) != 0 ? MQIMMREASON_NONE
                                                        : MQIMMREASON_NOT_RECONNECTABLE;
}

Definition application_record(const Context& context, Kind kind, const ApplicationName& name,
                              const std::vector<std::int32_t>& reasons) {
    Definition record{kind, name.view()};
    record.set(MQIACF_APPL_COUNT, capped(std::ssize(reasons)));
    record.set(MQIACF_MOVABLE_APPL_COUNT, capped(std::ranges::count(reasons, MQIMMREASON_NONE)));
    if (kind == Kind::application_share) {
        for (const objects::Selector selector : {MQCA_Q_MGR_NAME, MQCA_Q_MGR_IDENTIFIER}) {
            record.set(selector, context.queue_manager.definition().value(selector));
        }
    }
    return record;
}

}  // namespace

Records queue_handles(const Context& context, std::string_view pattern, std::int32_t open_options) {
    const std::int32_t own_process = own_process_of(context);
    std::map<QueueName, Records> by_queue;
    for (const SocketStatus& socket : sockets_and_web_connections(context)) {
        for (const ApplicationStatus& application : socket.applications) {
            for (const HandleStatus& handle : application.connection.handles) {
                if (handle.target.empty() || !matches(pattern, handle.target.view()) ||
                    (open_options != 0 && !handle.options.has(open_options))) {
                    continue;
                }
                Definition& record =
                    by_queue[handle.target].emplace_back(queue_handle_record(handle));
                set_application(record, socket, application, own_process);
                set_use(record, use_of(application, handle));
            }
        }
    }
    Records found;
    for (auto& [name, records] : by_queue) {
        std::ranges::move(records, std::back_inserter(found));
    }
    return found;
}

std::vector<ConnectionRecords> connections(const Context& context, std::string_view pattern) {
    const std::int32_t own_process = own_process_of(context);
    std::vector<ConnectionRecords> found;
    for (const SocketStatus& socket : sockets_and_web_connections(context)) {
        for (const ApplicationStatus& application : socket.applications) {
            ConnectionRecords records{connection_record(application), {}};
            if (!matches(pattern, records.connection.name())) {
                continue;
            }
            set_application(records.connection, socket, application, own_process);
            for (const HandleStatus& handle : application.connection.handles) {
                records.handles.push_back(handle_record(handle, use_of(application, handle)));
            }
            found.push_back(std::move(records));
        }
    }
    return found;
}

Records applications(const Context& context, std::string_view pattern, Kind kind) {
    // For each connection, an MQIMMREASON_ constant.
    std::map<ApplicationName, std::vector<std::int32_t>> by_name;
    for (const SocketStatus& socket : sockets_and_web_connections(context)) {
        for (const ApplicationStatus& application : socket.applications) {
            if (const ApplicationName& name = application.connection.application;
                matches(pattern, name.view())) {
                by_name[name].push_back(why_immovable(socket, application));
            }
        }
    }
    Records found;
    for (const auto& [name, reasons] : by_name) {
        if (kind != Kind::application_instance) {
            found.push_back(application_record(context, kind, name, reasons));
            continue;
        }
        for (const std::int32_t reason : reasons) {
            Definition& record = found.emplace_back(kind, name.view());
            record.set(MQIACF_APPL_IMMOVABLE_REASON, reason);
            record.set(MQIACF_APPL_MOVABLE,
                       reason == MQIMMREASON_NONE ? MQAPPL_MOVABLE : MQAPPL_IMMOVABLE);
        }
    }
    return found;
}

}  // namespace quoin::admin::status
