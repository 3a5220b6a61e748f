#include "engine/trigger_message.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/descriptor_rules.hpp"
#include "engine/putting.hpp"
#include "engine/triggering.hpp"
#include "engine/unit_of_work.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

template <typename Structure>
ByteView bytes_in(const Structure& structure) {
    return std::as_bytes(std::span{&structure, 1});
}

Outcome<void> check_takes(const Queue* queue, std::size_t length) {
    if (queue == nullptr || queue->deleted || !queue->is(objects::Kind::local_queue)) {
        return refuse(Reason::unknown_object_name);
    }
    const objects::Definition& definition = queue->definition;
    if (definition.integer(MQIA_INHIBIT_PUT) != 0) {
        return refuse(Reason::put_inhibited);
    }
    if (std::cmp_greater(length, definition.integer(MQIA_MAX_MSG_LENGTH))) {
        return refuse(Reason::msg_too_big_for_q);
    }
    if (queue->depth >= definition.integer(MQIA_MAX_Q_DEPTH)) {
        return refuse(Reason::q_full);
    }
    return {};
}

Descriptor descriptor_for(Core& core, const Queue& initiation_queue) {
    const Application self{.name = ApplicationName{core.name.view()}, .type = MQAT_QMGR};
    return {.ccsid = core.attribute(MQIA_CODED_CHAR_SET_ID),
            .format = message::Format{MQFMT_TRIGGER},
            .priority = initiation_queue.definition.integer(MQIA_DEF_PRIORITY),
            .persistence = message::Persistence::not_persistent,
            .message_id = core.identifiers->next_message_id(),
            .reply_queue_manager = core.name,
            .origin = default_origin(self, core.runtime.wall_time())};
}

SharedBytes dead_letter(const Trigger& trigger, const Descriptor& descriptor, Reason reason) {
    MQDLH header = {MQDLH_DEFAULT};
    header.Reason = static_cast<MQLONG>(reason);
    pad_into(header.DestQName, trigger.initiation_queue->name());
    pad_into(header.DestQMgrName, descriptor.reply_queue_manager.view());
    header.Encoding = descriptor.encoding;
    header.CodedCharSetId = descriptor.ccsid;
    pad_into(header.Format, descriptor.format.view());
    header.PutApplType = descriptor.origin.application_type;
    pad_into(header.PutApplName, descriptor.origin.application_name.view());
    pad_into(header.PutDate, descriptor.origin.date.view());
    pad_into(header.PutTime, descriptor.origin.time.view());
    Bytes bytes(sizeof header + trigger.body.size());
    copy_bytes(bytes_in(header), bytes);
    copy_bytes(trigger.body.view(), MutableByteView{bytes}.subspan(sizeof header));
    return SharedBytes{std::move(bytes)};
}

void commit_alone(Core& core, const QueueReference& queue, const store::Message& message,
                  bool may_trigger) {
    UnitOfWork alone;
    alone.add_put(queue, message);
    if (auto next = may_trigger ? trigger_for_put(core, *queue, message) : std::nullopt) {
        next->may_cause_another = false;
        alone.add_trigger(std::move(*next));
    }
    alone.commit(core, [] {});
}

void put(Core& core, const QueueReference& queue, const Descriptor& descriptor, SharedBytes body,
         bool may_trigger) {
    ++queue->depth;
    ++queue->uncommitted;
    core.store.stage(
        summarise(descriptor, *queue, core.runtime.wall_time()), store::Durability::transient,
        {stored_form(descriptor), std::move(body)},
        [&core, queue, may_trigger](const Outcome<const store::Message*>& staged) {
            if (staged) {
                commit_alone(core, queue, **staged, may_trigger);
                return;
            }
            --queue->depth;
            --queue->uncommitted;
            core.diagnostics.warning(fmt::format("A trigger message for {} was discarded: {}",
                                                 queue->name(), staged.error().explanation));
        });
}

void deliver(Core& core, const Trigger& trigger) {
    const QueueReference& queue = trigger.initiation_queue;
    Descriptor descriptor = descriptor_for(core, *queue);
    const Outcome<void> taken = check_takes(queue.get(), trigger.body.size());
    if (taken) {
        put(core, queue, descriptor, trigger.body, trigger.may_cause_another);
        return;
    }
    SharedBytes letter = dead_letter(trigger, descriptor, taken.error().reason);
    const QueueReference dead_letters =
        core.directory.find_queue(core.directory.queue_manager().text(MQCA_DEAD_LETTER_Q_NAME));
    const Outcome<void> kept = check_takes(dead_letters.get(), letter.size());
    core.diagnostics.warning(fmt::format(
        "Initiation queue {} refused a trigger message with {}; {}", queue->name(),
        name_of(taken.error().reason),
        kept ? fmt::format("it goes to {}", dead_letters->name())
             : fmt::format("it is discarded, since DEADQ gives {}", name_of(kept.error().reason))));
    if (kept) {
        descriptor.format = message::Format{MQFMT_DEAD_LETTER_HEADER};
        put(core, dead_letters, descriptor, std::move(letter), trigger.may_cause_another);
    }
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
    return SharedBytes::copy_of(bytes_in(body));
}

void send_trigger(Core& core, Trigger trigger) {
    core.wakeups.note_job([&core, trigger = std::move(trigger)] { deliver(core, trigger); });
}

}  // namespace quoin::engine
