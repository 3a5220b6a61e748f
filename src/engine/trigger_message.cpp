#include "engine/trigger_message.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

Descriptor descriptor_for(Core& core, const Queue& initiation_queue) {
    return {.ccsid = core.attribute(MQIA_CODED_CHAR_SET_ID),
            .format = message::Format{MQFMT_TRIGGER},
            .priority = initiation_queue.definition.integer(MQIA_DEF_PRIORITY),
            .persistence = message::Persistence::not_persistent,
            .message_id = core.identifiers->next_message_id(),
            .reply_queue_manager = core.name,
            .origin = own_origin(core, core.runtime.wall_time())};
}

void deliver(Core& core, const Trigger& trigger) {
    const Queue& queue = *trigger.initiation_queue;
    const QueueName name{queue.name()};
    if (core.is_isolated) {
        core.diagnostics.information(fmt::format(
            "Held back a trigger message for {}: the queue manager is isolated", name.view()));
        return;
    }
    auto staging = std::make_unique<Staging>(
        core, trigger.may_cause_another ? Triggers::once : Triggers::never);
    add_own_message(*staging, "a trigger message", name, core.name, descriptor_for(core, queue),
                    trigger.body);
    Staging::stage(std::move(staging), [&core, name](Outcome<UnitOfWork> staged) {
        if (staged) {
            staged->commit(core, [] {});
        } else {
            core.diagnostics.warning(fmt::format("A trigger message for {} was discarded: {}",
                                                 name.view(), staged.error().explanation));
        }
    });
}

}  // namespace

SharedBytes trigger_body(const objects::Definition& queue, const objects::Definition* process) {
    const auto from_process = [&](objects::Selector selector) {
        return process != nullptr ? process->text(selector) : std::string_view{};
    };
    MQTM body = {MQTM_DEFAULT};
    pad_into(body.QName, queue.name());
    pad_into(body.ProcessName, from_process(MQCA_PROCESS_NAME));
    pad_into(body.TriggerData, queue.text(MQCA_TRIGGER_DATA));
    body.ApplType = process != nullptr ? process->integer(MQIA_APPL_TYPE) : MQAT_UNKNOWN;
    pad_into(body.ApplId, from_process(MQCA_APPL_ID));
    pad_into(body.EnvData, from_process(MQCA_ENV_DATA));
    pad_into(body.UserData, from_process(MQCA_USER_DATA));
    return SharedBytes::copy_of(std::as_bytes(std::span{&body, 1}));
}

void send_trigger(Core& core, Trigger trigger) {
    core.wakeups.note_job([&core, trigger = std::move(trigger)] { deliver(core, trigger); });
}

}  // namespace quoin::engine
