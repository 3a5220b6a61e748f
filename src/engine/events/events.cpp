#include "engine/events/events.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/descriptor_rules.hpp"
#include "engine/events/event.hpp"
#include "engine/staging.hpp"

namespace quoin::engine {
namespace {

constexpr std::int32_t utf8_ccsid = 1208;

std::string_view queue_for(std::int32_t command) {
    switch (command) {
        case MQCMD_PERFM_EVENT:
            return "SYSTEM.ADMIN.PERFM.EVENT";
        case MQCMD_CHANNEL_EVENT:
            return "SYSTEM.ADMIN.CHANNEL.EVENT";
        default:
            return "SYSTEM.ADMIN.QMGR.EVENT";
    }
}

/// Its priority and persistence are the defaults of the definition that has the queue's name.
message::Descriptor descriptor_for(Core& core, const objects::Definition& queue) {
    return {.ccsid = utf8_ccsid,
            .format = message::Format{MQFMT_EVENT},
            .priority = queue.integer(MQIA_DEF_PRIORITY),
            .persistence = message::Persistence{queue.integer(MQIA_DEF_PERSISTENCE)},
            .message_id = core.identifiers->next_message_id(),
            .reply_queue_manager = core.name,
            .origin = own_origin(core, core.runtime.wall_time())};
}

}  // namespace

Event& Event::with(std::int32_t selector, std::int32_t number) {
    message::pcf::Parameter& parameter = message_.parameters.emplace_back();
    parameter.selector = selector;
    parameter.value = number;
    return *this;
}

Event& Event::with(std::int32_t selector, std::string_view text, std::size_t width) {
    message::pcf::Parameter& parameter = message_.parameters.emplace_back();
    parameter.selector = selector;
    std::string& field = parameter.value.emplace<message::pcf::Text>().characters;
    field = text;
    field.resize(std::max(field.size(), width), ' ');
    return *this;
}

Events::Events(Core& core) : core_(core) {
    for (const auto& [name, queue] : core.directory.queues()) {
        queue->interval.highest_depth = queue->depth;
    }
}

bool Events::is_enabled(std::int32_t attribute) const {
    return core_.attribute(attribute) != MQEVR_DISABLED;
}

Event Events::begin(std::int32_t command, std::int32_t reason) const {
    return Event{command, reason}.with(MQCA_Q_MGR_NAME, core_.name.view(), MQ_Q_MGR_NAME_LENGTH);
}

void Events::send(Event event) {
    core_.runtime.soon([this, event = std::move(event)] { put(event); });
}

void Events::put(const Event& event) {
    const std::string_view name = queue_for(event.message().header.command);
    const QueueReference queue = core_.directory.find_queue(name);
    if (!queue) {
        note_loss(name, {Reason::unknown_object_name, "it has been deleted"});
        return;
    }
    auto staging = std::make_unique<Staging>(core_);
    const Outcome<void> added =
        staging->add(QueueName{name}, core_.name, descriptor_for(core_, queue->definition),
                     SharedBytes{message::pcf::encode(event.message())});
    if (!added) {
        note_loss(name, added.error());
        return;
    }
    ++waiting_count_;
    Staging::stage(std::move(staging), [this, name](Outcome<UnitOfWork> staged) {
        if (staged) {
            failing_queues_.erase(name);
            staged->commit(core_, [] {});
        } else {
            note_loss(name, staged.error());
        }
        if (--waiting_count_ == 0 && after_waiting_) {
            std::exchange(after_waiting_, nullptr)();
        }
    });
}

void Events::when_put(Job done) {
    if (waiting_count_ == 0) {
        done();
    } else {
        after_waiting_ = std::move(done);
    }
}

/// As in IBM MQ, an event never goes to the dead-letter queue.
void Events::note_loss(std::string_view queue, const Refusal& refusal) {
    if (failing_queues_.insert(queue).second) {
        core_.diagnostics.warning(fmt::format("Events are being discarded, since {} gives {}: {}",
                                              queue, name_of(refusal.reason), refusal.explanation));
    }
}

}  // namespace quoin::engine
