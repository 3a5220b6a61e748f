#include "engine/resolution.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/option_rules.hpp"

namespace quoin::engine {
namespace {

using objects::Kind;

/// Follows any aliases for the name.
bool leads_here(const Core& core, std::string_view queue_manager, Way& way) {
    Way aliases;
    while (!queue_manager.empty() && queue_manager != core.name.view()) {
        const QueueReference alias = core.directory.find_queue(queue_manager);
        if (!alias || !alias->is(Kind::remote_queue) ||
            !alias->definition.text(MQCA_REMOTE_Q_NAME).empty() ||
            !alias->definition.text(MQCA_XMIT_Q_NAME).empty() ||
            std::ranges::count(aliases, alias) > 0) {
            return false;
        }
        aliases.push_back(alias);
        queue_manager = alias->definition.text(MQCA_REMOTE_Q_MGR_NAME);
    }
    way.insert(way.end(), aliases.begin(), aliases.end());
    return true;
}

Outcome<QueueReference> follow_alias(const Core& core, const Queue& alias) {
    const std::string_view name = alias.definition.text(MQCA_BASE_OBJECT_NAME);
    if (alias.definition.integer(MQIA_BASE_TYPE) == MQOT_TOPIC) {
        return refuse(Reason::q_type_error,
                      fmt::format("alias {} leads to a topic, so a remote queue cannot lead to it",
                                  alias.name()));
    }
    QueueReference target = core.directory.find_queue(name);
    if (!target) {
        return refuse(Reason::unknown_alias_base_q,
                      fmt::format("alias {} leads to '{}', which is not a queue; define that, or "
                                  "use {}",
                                  alias.name(), name, alias.alter_command("TARGET(name)")));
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
    const std::string_view queue_manager = remote.definition.text(MQCA_REMOTE_Q_MGR_NAME);
    if (queue_manager.empty() || !remote.definition.text(MQCA_XMIT_Q_NAME).empty() ||
        !leads_here(core, queue_manager, way)) {
        return unsupported(
            fmt::format("putting to a queue of another queue manager, such as {},", remote.name()));
    }
    if (name.empty()) {
        return refuse(Reason::remote_q_name_error,
                      fmt::format("{} has no RNAME, so it stands for a queue manager; give it one "
                                  "with {}",
                                  remote.name(), remote.alter_command("RNAME(name)")));
    }
    return find_named(core, name, {}, way)
        .and_then([&](QueueReference next) -> Outcome<QueueReference> {
            if (next->is(Kind::model_queue)) {
                return refuse(Reason::q_type_error,
                              fmt::format("{} leads to {}, which is a QMODEL and holds no messages",
                                          remote.name(), next->name()));
            }
            return next;
        });
}

}  // namespace

Outcome<QueueReference> find_named(const Core& core, const QueueName& queue,
                                   const QueueManagerName& queue_manager, Way& way) {
    if (!leads_here(core, queue_manager.view(), way)) {
        return refuse(Reason::unknown_remote_q_mgr,
                      fmt::format("this is queue manager {}, and it has no route to {}",
                                  core.name.view(), queue_manager.view()));
    }
    if (QueueReference found = core.directory.find_queue(queue.view())) {
        return found;
    }
    if (!is_valid_name(queue.view())) {
        return refuse(Reason::unknown_object_name,
                      fmt::format("'{}' is not a valid name for a queue", queue.view()));
    }
    return refuse(Reason::unknown_object_name,
                  fmt::format("there is no queue {0}, and names are case-sensitive; make it with "
                              "DEFINE QLOCAL('{0}')",
                              queue.view()));
}

Outcome<QueueReference> find_target(const Core& core, const QueueReference& named, bool reads,
                                    Way& way) {
    Outcome<QueueReference> next = named;
    for (bool is_first = true; next && !(*next)->is(Kind::local_queue); is_first = false) {
        const QueueReference queue = *next;
        if (!is_first) {
            if (queue == named || std::ranges::count(way, queue) > 0) {
                return refuse(Reason::q_type_error,
                              fmt::format("{} leads round in a circle", named->name()));
            }
            way.push_back(queue);
        }
        if (reads && queue->is(Kind::remote_queue)) {
            return refuse(
                Reason::option_not_valid_for_type,
                fmt::format("{} is a remote queue, whose messages cannot be read from here",
                            queue->name()));
        }
        next = queue->is(Kind::alias_queue) ? follow_alias(core, *queue)
                                            : follow_remote(core, *queue, way);
    }
    return next;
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
