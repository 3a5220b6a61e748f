#include "engine/resolution.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/clustering/clusters.hpp"
#include "engine/clustering/roaming.hpp"

namespace quoin::engine {
namespace {

using objects::Kind;

Outcome<QueueReference> follow_alias(const Core& core, const Queue& alias, Way& way) {
    const std::string_view name = alias.definition.text(MQCA_BASE_OBJECT_NAME);
    if (alias.definition.integer(MQIA_BASE_TYPE) == MQOT_TOPIC) {
        return refuse(Reason::q_type_error,
                      fmt::format("alias {} leads to a topic, so a remote queue cannot lead to it",
                                  alias.name()));
    }
    // Whoever named this queue manager meant the alias, and not its target.
    way.is_addressed_here = false;
    QueueReference target = core.directory.find_queue(name);
    target = target ? target : find_stand_in(core, QueueName{name}, way);
    if (!target) {
        return refuse(Reason::unknown_alias_base_q,
                      fmt::format("alias {} leads to '{}', which is not a queue; define that, or "
                                  "use {}{}",
                                  alias.name(), name, alias.alter_command("TARGET(name)"),
                                  remark_on_clusters(core, QueueName{name}, way)));
    }
    if (target->is(Kind::alias_queue) || target->is(Kind::model_queue)) {
        return refuse(
            Reason::alias_base_q_type_error,
            fmt::format("alias {} leads to {}, which is a {} and holds no messages", alias.name(),
                        name, objects::keyword_of(target->definition.kind())));
    }
    return target;
}

Outcome<QueueReference> follow_remote(const Core& core, const Queue& remote, Way& way) {
    const QueueName name{remote.definition.text(MQCA_REMOTE_Q_NAME)};
    const QueueManagerName queue_manager{remote.definition.text(MQCA_REMOTE_Q_MGR_NAME)};
    if (name.empty()) {
        return refuse(Reason::remote_q_name_error,
                      fmt::format("{} has no RNAME, so it stands for a queue manager; give it one "
                                  "with {}",
                                  remote.name(), remote.alter_command("RNAME(name)")));
    }
    if (queue_manager.empty() && !core.clusters->repositories.has_joined_any()) {
        return refuse(Reason::unknown_remote_q_mgr,
                      fmt::format("{} has no RQMNAME; give it one with {}", remote.name(),
                                  remote.alter_command("RQMNAME(name)")));
    }
    if (queue_manager == core.name && !remote.definition.text(MQCA_XMIT_Q_NAME).empty()) {
        return refuse(Reason::unknown_remote_q_mgr,
                      fmt::format("{} has an XMITQ, but its RQMNAME is this queue manager; use {}",
                                  remote.name(), remote.alter_command("XMITQ(' ')")));
    }
    Outcome<QueueReference> next = find_route(core, {name, queue_manager}, &remote, way);
    if (next && !*next) {
        next = find_named(core, name, way);
    }
    if (next && (*next)->is(Kind::model_queue)) {
        return refuse(Reason::q_type_error,
                      fmt::format("{} leads to {}, which is a QMODEL and holds no messages",
                                  remote.name(), name.view()));
    }
    return next;
}

}  // namespace

Outcome<QueueReference> find_named(const Core& core, const QueueName& queue, Way& way) {
    if (QueueReference found = core.directory.find_queue(queue.view())) {
        return found;
    }
    if (QueueReference stand_in = find_stand_in(core, queue, way)) {
        return stand_in;
    }
    if (!is_valid_name(queue.view())) {
        return refuse(Reason::unknown_object_name,
                      fmt::format("'{}' is not a valid name for a queue", queue.view()));
    }
    return refuse(Reason::unknown_object_name,
                  fmt::format("there is no queue {0}, and names are case-sensitive; make it with "
                              "DEFINE QLOCAL('{0}'){1}",
                              queue.view(), remark_on_clusters(core, queue, way)));
}

Outcome<QueueReference> find_target(const Core& core, const QueueReference& named, bool reads,
                                    Way& way) {
    Outcome<QueueReference> next = named;
    for (bool is_first = true; next && !(*next)->is(Kind::local_queue); is_first = false) {
        const QueueReference queue = *next;
        if (!is_first) {
            if (queue == named || std::ranges::count(way.passed, queue) > 0) {
                return refuse(Reason::q_type_error,
                              fmt::format("{} leads round in a circle", named->name()));
            }
            way.passed.push_back(queue);
        }
        if (reads && queue->is(Kind::remote_queue)) {
            return refuse(
                Reason::option_not_valid_for_type,
                fmt::format("{} is a remote queue, whose messages cannot be read from here",
                            queue->name()));
        }
        if (queue->is_stand_in) {
            return find_route_to_instances(core, QueueName{queue->name()}, way);
        }
        next = queue->is(Kind::alias_queue) ? follow_alias(core, *queue, way)
                                            : follow_remote(core, *queue, way);
    }
    if (next && way.may_roam && !way.is_addressed_here && !way.remote &&
        core.clusters->router.shares(**next)) {
        way.sought = {QueueName{(*next)->name()}, {}};
    }
    return next;
}

Outcome<QueueReference> find_end(const Core& core, const Destination& destination, Way& way) {
    Outcome<QueueReference> route = find_route(core, destination, nullptr, way);
    if (!route || *route) {
        way.first = way.passed.empty() ? nullptr : way.passed.front();
        return route;
    }
    return find_named(core, destination.name, way).and_then([&](const QueueReference& named) {
        way.first = named;
        if (named->is(Kind::model_queue) ||
            (named->is(Kind::alias_queue) &&
             named->definition.integer(MQIA_BASE_TYPE) == MQOT_TOPIC)) {
            return Outcome<QueueReference>{named};
        }
        if (!named->is(Kind::local_queue)) {
            way.passed.push_back(named);
        }
        return find_target(core, named, false, way);
    });
}

void resolve_reply_queue(const Core& core, message::Descriptor& descriptor) {
    if (!descriptor.reply_queue_manager.empty()) {
        return;
    }
    const QueueReference alias = descriptor.reply_queue.empty()
                                     ? nullptr
                                     : core.directory.find_queue(descriptor.reply_queue.view());
    if (alias && alias->is(Kind::remote_queue) &&
        !alias->definition.text(MQCA_REMOTE_Q_NAME).empty()) {
        descriptor.reply_queue = QueueName{alias->definition.text(MQCA_REMOTE_Q_NAME)};
        descriptor.reply_queue_manager =
            QueueManagerName{alias->definition.text(MQCA_REMOTE_Q_MGR_NAME)};
    }
    if (descriptor.reply_queue_manager.empty()) {
        descriptor.reply_queue_manager = core.name;
    }
}

}  // namespace quoin::engine
