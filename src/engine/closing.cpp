#include "engine/closing.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/authority/checks.hpp"
#include "engine/locks.hpp"
#include "engine/option_rules.hpp"
#include "engine/topics/subscribing.hpp"
#include "engine/topics/topics.hpp"
#include "engine/triggering.hpp"
#include "quoin/extensions.h"

namespace quoin::engine {
namespace {

constexpr std::int32_t delete_options = MQCO_DELETE | MQCO_DELETE_PURGE;

bool owns_temporary_queue(const Handle& handle) {
    return handle.is_creator && is_temporary(handle.named()->definition);
}

Outcome<void> delete_on_close(const ConnectionState& connection, const Handle& handle,
                              CloseOptions options) {
    Core& core = connection.core;
    const QueueReference& queue = handle.named();
    if (owns_temporary_queue(handle) || (queue && queue->deleted)) {
        return {};
    }
    if (!queue || handle.address ||
        !has_definition_type(queue->definition, MQQDT_PERMANENT_DYNAMIC)) {
        return refuse(Reason::option_not_valid_for_type,
                      "a close can delete only a permanent dynamic queue, or a temporary one "
                      "through the handle that made it");
    }
    if (Outcome<void> allowed = authorize_deletion(connection, handle); !allowed) {
        return allowed;
    }
    if (const auto unmanaged = core.topics->subscriptions.check_not_managed(queue->name());
        !unmanaged) {
        return refuse(Reason::option_not_valid_for_type, unmanaged.error().explanation);
    }
    if (queue->uncommitted > 0) {
        return refuse(Reason::q_not_empty,
                      fmt::format("{} has uncommitted puts or gets", queue->name()));
    }
    if (queue->depth > 0 && !options.has(MQCO_DELETE_PURGE)) {
        return refuse(Reason::q_not_empty,
                      fmt::format("{} holds {} messages; MQCO_DELETE_PURGE would discard them",
                                  queue->name(), queue->depth));
    }
    core.delete_queue(queue);
    return {};
}

/// An unfinished message has the higher number, and is reported before an unfinished group.
Reason warning_for_closing(const Handle& handle) {
    Reason warning = std::max(handle.put_progress.warning_for_leaving(),
                              handle.get_progress.warning_for_leaving());
    for (const auto& member : handle.members) {
        if (member) {
            warning = std::max(warning, (*member)->put_progress.warning_for_leaving());
        }
    }
    return warning;
}

}  // namespace

Outcome<Closed> close_handle(ConnectionState& connection, HandleId id, CloseOptions options) {
    return connection.handles.find(id)
        .and_then([&](const Handle* handle) {
            return check_options(options).and_then([&] {
                if (options.has(MQCO_KEEP_SUB | MQCO_REMOVE_SUB)) {
                    return apply_close_options(connection.core, *handle, options);
                }
                return options.has(delete_options) ? delete_on_close(connection, *handle, options)
                                                   : Outcome<void>{};
            });
        })
        .map([&] {
            std::unique_ptr<Handle> handle = connection.handles.remove(id);
            if (options.has(QUOIN_CO_EXCUSE_BACKOUT) && handle->target()) {
                connection.unit_of_work.excuse_gets_from(*handle->target());
            }
            const Closed closed{warning_for_closing(*handle)};
            release_handle(connection.core, std::move(handle));
            return closed;
        });
}

void release_handle(Core& core, std::unique_ptr<Handle> handle) {
    release_triggering(core, *handle);
    unlock(core, *handle);
    if (owns_temporary_queue(*handle)) {
        core.delete_queue(handle->named());
    } else if (handle->subscription) {
        release_subscription(core, *handle);
    } else if (const QueueReference queue = handle->target() ? handle->target() : handle->named()) {
        const bool was_for_input = handle->options().has(input_options);
        handle.reset();
        if (was_for_input) {
            trigger_after_close(core, *queue);
        }
        core.topics->managed_queues.collect(QueueName{queue->name()});
    }
}

}  // namespace quoin::engine
