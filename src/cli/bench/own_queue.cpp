#include "cli/bench/own_queue.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli::bench {
namespace {

tl::unexpected<Error> cannot_use_model(const std::string& model, const Refusal& refusal) {
    return fail(cannot("make a queue from " + model, refusal).value().message +
                "\nIt takes PUT and DSP authority on a model queue. --model names another one.");
}

}  // namespace

Result<OwnQueue> OwnQueue::make(const Session& session, const Workload& workload,
                                std::string_view role) {
    Outcome<MQOD> object = queue_descriptor(workload.model);
    if (!object) {
        return cannot_use_model(workload.model, object.error());
    }
    object->Version = MQOD_VERSION_3;
    pad_into(object->DynamicQName, fmt::format("QUOIN.BENCH.{}.*", role));
    const MQOD asked = *object;
    OpenObject queue{session.handle(), MQHO_NONE, {}};
    // If this is no model after all, an open for output neither keeps out nor triggers a getter.
    const auto opened = call(MQOPEN, queue.connection, &*object,
                             MQOO_OUTPUT | MQOO_FAIL_IF_QUIESCING, &queue.handle);
    if (!opened) {
        return cannot_use_model(workload.model, opened.error());
    }
    queue.name = unpadded({object->ObjectName, MQ_Q_NAME_LENGTH});
    if (queue.name == unpadded({asked.ObjectName, MQ_Q_NAME_LENGTH})) {
        return fail(fmt::format("{} is not a model queue, and a run uses only queues that it makes",
                                workload.model));
    }
    OwnQueue made{workload.destination, std::move(queue),
                  std::string{unpadded({object->ResolvedQMgrName, MQ_Q_MGR_NAME_LENGTH})}};
    const auto type = queue_descriptor(made.name()).and_then([&](const MQOD& own) {
        return session.inquire_number(own, MQIA_DEFINITION_TYPE);
    });
    made.is_temporary_ = type && *type == MQQDT_TEMPORARY_DYNAMIC;
    return made;
}

OwnQueue::OwnQueue(const Destination& destination, OpenObject queue, std::string queue_manager)
    : destination_(destination),
      queue_(std::move(queue)),
      queue_manager_(std::move(queue_manager)) {}

OwnQueue::OwnQueue(OwnQueue&& other) noexcept
    : destination_(other.destination_),
      queue_(std::move(other.queue_)),
      queue_manager_(std::move(other.queue_manager_)),
      is_temporary_(other.is_temporary_),
      needs_removal_(std::exchange(other.needs_removal_, false)) {}

OwnQueue::~OwnQueue() {
    if (const auto removed = remove(); !removed) {
        complain("bench", removed.error());
    }
}

Result<void> OwnQueue::remove() {
    if (!std::exchange(needs_removal_, false)) {
        return {};
    }
    Outcome<void> removed = queue_.close(MQCO_DELETE_PURGE);
    if (removed || is_temporary_) {  // A temporary one goes with its connection anyway.
        return {};
    }
    if (removed.error().reason == Reason::connection_broken) {
        removed = remove_by_new_connection();
    }
    if (!removed) {
        return fail(fmt::format("cannot remove {0}: {1}\nTo do so: DELETE QLOCAL('{0}') PURGE",
                                name(), describe(removed.error())));
    }
    return {};
}

Outcome<void> OwnQueue::remove_by_new_connection() const {
    return Session::connect(destination_).and_then([&](const Session& session) {
        return session.open_queue(name(), MQOO_OUTPUT).and_then([&](MQHOBJ handle) {
            return OpenObject{session.handle(), handle, name()}.close(MQCO_DELETE_PURGE);
        });
    });
}

}  // namespace quoin::cli::bench
