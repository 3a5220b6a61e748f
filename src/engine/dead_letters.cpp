#include "engine/dead_letters.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/descriptor_rules.hpp"
#include "engine/opening.hpp"
#include "engine/reports.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

MQDLH header_for(const Staging& staging, const Undelivered& undelivered,
                 const Descriptor& descriptor) {
    const Core& core = staging.core();
    const message::OriginContext origin = own_origin(core, staging.now());
    MQDLH header = {MQDLH_DEFAULT};
    header.Reason = static_cast<MQLONG>(undelivered.reason);
    pad_into(header.DestQName, undelivered.queue.view());
    pad_into(header.DestQMgrName,
             (undelivered.queue_manager.empty() ? core.name : undelivered.queue_manager).view());
    header.Encoding = descriptor.encoding;
    header.CodedCharSetId = descriptor.ccsid;
    pad_into(header.Format, descriptor.format.view());
    header.PutApplType = origin.application_type;
    pad_into(header.PutApplName, origin.application_name.view());
    pad_into(header.PutDate, origin.date.view());
    pad_into(header.PutTime, origin.time.view());
    return header;
}

Outcome<void> add_dead_letter(Staging& staging, const Undelivered& undelivered,
                              Descriptor descriptor, const Body& body) {
    Core& core = staging.core();
    const QueueName queue = dead_letter_queue_of(core);
    if (queue.empty()) {
        return refuse(Reason::unknown_object_name,
                      "there is no dead-letter queue; name one with ALTER QMGR DEADQ(name)");
    }
    // A channel that could not send the letter would make another of it, without end.
    if (const auto handle = open_for_own_put(core, queue, {});
        handle && (*handle)->target()->definition.integer(MQIA_USAGE) == MQUS_TRANSMISSION) {
        return refuse(Reason::q_type_error,
                      fmt::format("DEADQ({}) leads to a transmission queue, and dead letters must "
                                  "stay on this queue manager",
                                  queue.view()));
    }
    const MQDLH header = header_for(staging, undelivered, descriptor);
    Bytes front(sizeof header + body.front.size());
    copy_bytes(std::as_bytes(std::span{&header, 1}), front);
    copy_bytes(body.front, MutableByteView{front}.subspan(sizeof header));
    descriptor.format = message::Format{MQFMT_DEAD_LETTER_HEADER};
    descriptor.ccsid = core.attribute(MQIA_CODED_CHAR_SET_ID);
    descriptor.encoding = MQENC_NATIVE;
    return staging.add(queue, core.name, descriptor, Body{std::move(front), body.rest});
}

}  // namespace

QueueName dead_letter_queue_of(const Core& core) {
    return QueueName{core.directory.queue_manager().text(MQCA_DEAD_LETTER_Q_NAME)};
}

bool asks_for_discard(const Descriptor& descriptor) {
    return (descriptor.report & MQRO_DISCARD_MSG) != 0;
}

Outcome<void> add_undeliverable(Staging& staging, const Undelivered& undelivered,
                                const Descriptor& descriptor, const Body& body) {
    const Outcome<void> disposed = asks_for_discard(descriptor)
                                       ? Outcome<void>{}
                                       : add_dead_letter(staging, undelivered, descriptor, body);
    if (disposed && asks_for(Report::exception, descriptor)) {
        add_report(staging, Report::exception, descriptor, body.joined(), undelivered.reason);
    }
    return disposed;
}

void add_own_message(Staging& staging, std::string_view description, const QueueName& queue,
                     const QueueManagerName& queue_manager, const Descriptor& descriptor,
                     const SharedBytes& body) {
    const Outcome<void> added = staging.add(queue, queue_manager, descriptor, body);
    if (added) {
        return;
    }
    const Refusal& refusal = added.error();
    const Outcome<void> kept =
        add_undeliverable(staging, {queue, queue_manager, refusal.reason}, descriptor, body);
    Core& core = staging.core();
    std::string fate = "it is discarded, as MQRO_DISCARD_MSG asks";
    if (!kept) {
        fate = fmt::format("it is discarded, since DEADQ gives {}", name_of(kept.error().reason));
    } else if (!asks_for_discard(descriptor)) {
        fate = fmt::format("it goes to {}", dead_letter_queue_of(core).view());
    }
    core.diagnostics.warning(fmt::format("Queue {} refused {} with {}; {}", queue.view(),
                                         description, name_of(refusal.reason), fate));
}

}  // namespace quoin::engine
