#include "admin/status/display.hpp"

#include <algorithm>
#include <span>

#include <cmqc.h>
#include <cmqcfc.h>

#include "admin/authorization.hpp"
#include "admin/filter.hpp"
#include "admin/host.hpp"
#include "admin/status/channel_fields.hpp"
#include "admin/status/records.hpp"
#include "base/invariant.hpp"
#include "engine/queue_manager.hpp"
#include "engine/status.hpp"

namespace quoin::admin::status {
namespace {

using objects::Attribute;
using objects::Definition;
using objects::Family;
using objects::Kind;
using objects::Selector;

/// Those that a display has without being asked, besides the name and type.
constexpr Selector always_shown[] = {MQIA_CURRENT_Q_DEPTH,         MQIACH_CHANNEL_INSTANCE_TYPE,
                                     MQIACH_CHANNEL_STATUS,        MQIACH_CHANNEL_SUBSTATE,
                                     MQBACF_GENERIC_CONNECTION_ID, MQIACF_Q_MGR_STATUS,
                                     MQIACH_LISTENER_STATUS,       MQIACF_SERVICE_STATUS};

/// And these, of one kind that has them.
constexpr std::pair<Kind, Selector> always_shown_for[] = {
    {Kind::channel_status, MQCACH_CONNECTION_NAME},
    {Kind::channel_status, MQCA_REMOTE_Q_MGR_NAME},
    {Kind::channel_status, MQCACH_XMIT_Q_NAME},
    {Kind::listener_status, MQIACF_PROCESS_ID},
    {Kind::service_status, MQIACF_PROCESS_ID}};

constexpr Selector for_topics[] = {MQCACF_DESTINATION, MQCACF_DESTINATION_Q_MGR, MQCACF_SUB_NAME,
                                   MQBACF_SUB_ID, MQCA_TOPIC_STRING};

bool has(const auto& items, const auto& item) {
    return std::ranges::find(items, item) != std::ranges::end(items);
}

bool is_wanted(Selector selector, const Display& display) {
    return display.all_attributes || has(display.attributes, selector) ||
           std::ranges::count(display.filters, std::optional{selector}, &Filter::selector) > 0;
}

bool is_shown(const Definition& record, const Attribute& attribute, const Display& display) {
    const Selector selector = attribute.selector;
    if (!has_field(record, selector)) {
        return false;
    }
    if (selector == last_error_selector) {
        return !record.text(selector).empty() || has(display.attributes, selector);
    }
    if (attribute.access != objects::Access::live || has(always_shown, selector) ||
        has(always_shown_for, std::pair{record.kind(), selector})) {
        return true;
    }
    if (record.kind() == Kind::connection_handle && has(for_topics, selector) &&
        record.integer(MQIACF_OBJECT_TYPE) != MQOT_TOPIC) {
        return false;
    }
    return is_wanted(selector, display);
}

ShownObject show(const Definition& record, const Display& display) {
    ShownObject shown;
    for (const Attribute& attribute : objects::attributes_of(record.kind())) {
        if (is_shown(record, attribute, display)) {
            shown.push_back({&attribute, record.value(attribute.selector)});
        }
    }
    return shown;
}

bool passes_all(const Definition& record, std::span<const Filter> filters) {
    return std::ranges::all_of(filters, [&](const Filter& each) {
        return passes(record, each) && has_field(record, *each.selector);
    });
}

/// A filter on an attribute of handles chooses handles, and the connections that have them.
Shown show_connections(const Context& context, const Display& display) {
    const std::optional<Kind> kind = display.subject.kind;
    std::vector<Filter> of_connections;
    std::vector<Filter> of_handles;
    for (const Filter& filter : display.filters) {
        const auto applies_to = [&](Kind each) {
            return filter.selector && objects::find_attribute(each, *filter.selector) != nullptr;
        };
        const bool is_of_handles =
            applies_to(Kind::connection_handle) &&
            (kind == Kind::connection_handle || !applies_to(Kind::connection));
        (is_of_handles ? of_handles : of_connections).push_back(filter);
    }
    Shown shown;
    for (auto& [connection, handles] : connections(context, display.subject.name)) {
        std::erase_if(handles, [&](const auto& each) { return !passes_all(each, of_handles); });
        if (!passes_all(connection, of_connections) || (!of_handles.empty() && handles.empty())) {
            continue;
        }
        if (kind == Kind::connection) {
            handles.clear();
        } else {
            connection.set(MQIACF_CONN_INFO_TYPE,
                           kind ? MQIACF_CONN_INFO_HANDLE : MQIACF_CONN_INFO_ALL);
        }
        shown.objects.push_back(
            show(connection, kind == Kind::connection_handle ? Display{} : display));
        for (const Definition& handle : handles) {
            shown.objects.push_back(show(handle, display));
        }
    }
    return shown;
}

Records records_for(const Context& context, const Display& display) {
    const std::string_view pattern = display.subject.name;
    switch (display.subject.family) {
        case Family::queue_status:
            return display.subject.kind == Kind::handle_status
                       ? queue_handles(context, pattern, display.open_options)
                       : queues(context, pattern);
        case Family::channel_status:
            return display.is_saved ? saved_channels(context, pattern)
                                    : current_channels(context, pattern);
        case Family::listener_status:
            return listeners(context, pattern);
        case Family::service_status:
            return services(context, pattern);
        case Family::application_status:
            return applications(context, pattern, *display.subject.kind);
        case Family::queue_manager_status:
            return display.subject.kind == Kind::replica_status ? replicas(context)
                                                                : Records{queue_manager(context)};
        case Family::publishing_status:
            return {publishing(context)};
        default:
            invariant_broken("the family is one of the statuses");
    }
}

Shown show_records(const Context& context, const Display& display) {
    Shown shown;
    for (const Definition& record : records_for(context, display)) {
        if (passes_all(record, display.filters)) {
            shown.objects.push_back(show(record, display));
        }
    }
    return shown;
}

Cause cause_of_absence(Family family) {
    switch (family) {
        case Family::channel_status:
            return Cause::no_channel_status;
        case Family::connection:
            return Cause::no_connection;
        default:
            return Cause::not_found;
    }
}

/// Has whatever the display needs from the disk read.
void prepare(const Context& context, const Display& display, Job done) {
    const Subject& subject = display.subject;
    const bool needs_ages =
        subject.kind == Kind::queue_status && is_wanted(MQIACF_OLDEST_MSG_AGE, display);
    if (needs_ages) {
        context.queue_manager.monitor().learn_ages(subject.name, std::move(done));
    } else if (subject.family == Family::queue_manager_status && context.host != nullptr) {
        context.host->measure_disks(std::move(done));
    } else {
        done();
    }
}

Attempt<Shown> show_status(const Context& context, const Display& display) {
    const Subject& subject = display.subject;
    Shown shown = subject.family == Family::connection ? show_connections(context, display)
                                                       : show_records(context, display);
    withhold_forbidden(context, display, shown);
    if (shown.objects.empty() && shown.withheld.empty()) {
        const bool is_idle = subject.kind == Kind::handle_status &&
                             context.queue_manager.stored(Family::queue, subject.name) != nullptr;
        return failure(is_idle ? Cause::no_queue_status : cause_of_absence(subject.family),
                       subject.name);
    }
    return shown;
}

}  // namespace

bool is_status(Family family) {
    return family >= Family::queue_status && family <= Family::publishing_status;
}

void display(const Context& context, const Display& display, Callback<Attempt<Shown>> done) {
    // The requester may have gone by then.
    auto requester =
        context.requester != nullptr ? std::optional{*context.requester} : std::nullopt;
    prepare(context, display,
            [later = context, display, requester = std::move(requester),
             done = std::move(done)]() mutable {
                later.requester = requester ? &*requester : nullptr;
                done(show_status(later, display));
            });
}

}  // namespace quoin::admin::status
