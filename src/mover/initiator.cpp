#include "mover/initiator.hpp"

#include <cstring>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "channel/outlet.hpp"
#include "engine/queue_manager.hpp"
#include "mover/switchboard.hpp"
#include "security/accounts.hpp"

namespace quoin::mover {
namespace {

using objects::Definition;
using objects::Family;

/// The one that TRIGDATA names, or else the process's USERDATA, or else the queue's own.
Result<ChannelName> channel_for(const engine::QueueManager& queue_manager, const MQTM& trigger) {
    const std::string_view queue = text_in(trigger.QName);
    const std::string_view data = text_in(trigger.TriggerData);
    const std::string_view named = data.empty() ? text_in(trigger.UserData) : data;
    for (const Definition& channel : queue_manager.describe_all(Family::channel, named)) {
        if (sends(channel.kind()) && !is_clustered(channel.kind()) &&
            !channel.text(MQCACH_CONNECTION_NAME).empty() &&
            (named.empty() ? channel.text(MQCACH_XMIT_Q_NAME) == queue : channel.name() == named)) {
            return ChannelName{channel.name()};
        }
    }
    return fail(
        named.empty()
            ? fmt::format("no SDR, and no SVR with a CONNAME, has XMITQ('{}')", queue)
            : fmt::format("{} asks for '{}', which is neither a SDR nor a SVR with a CONNAME",
                          queue, named));
}

}  // namespace

Initiator::Initiator(Switchboard& switchboard, const QueueName& queue)
    : switchboard_(switchboard), surroundings_(switchboard.surroundings()), name_(queue) {
    open();
}

void Initiator::open() {
    auto connection = surroundings_.queue_manager.connect(
        {.user = UserName{security::administrator_name},
         .name = ApplicationName{"runmqchi"},
         .type = MQAT_CHANNEL_INITIATOR,
         .identity = {.user = std::string{security::administrator_name}, .is_administrator = true},
         .is_internal = true});
    if (!connection) {
        give_up(connection.error());
        return;
    }
    connection_ = std::move(*connection);
    connection_->open({.name = name_}, {MQOO_INPUT_AS_Q_DEF},
                      [this](const Outcome<engine::Opened>& opened) {
                          if (opened) {
                              queue_ = opened->handle;
                              get();
                          } else {
                              give_up(opened.error());
                          }
                      });
}

void Initiator::get() {
    connection_->get(queue_,
                     {.options = {MQGMO_WAIT | MQGMO_NO_SYNCPOINT | MQGMO_NO_PROPERTIES |
                                  MQGMO_ACCEPT_TRUNCATED_MSG},
                      .wait_interval = MQWI_UNLIMITED,
                      .buffer_length = sizeof(MQTM)},
                     [this](Outcome<engine::Delivery> delivery) {
                         // The get may have ended inside the put, or the close, that triggered.
                         surroundings_.runtime.soon(lifeline_.guard(
                             [this, delivery = std::move(delivery)] { serve(delivery); }));
                     });
}

void Initiator::serve(const Outcome<engine::Delivery>& delivery) {
    if (delivery) {
        obey(*delivery);
        get();
    } else if (delivery.error().reason == Reason::object_changed) {
        connection_.reset();
        open();
    } else {
        give_up(delivery.error());
    }
}

void Initiator::obey(const engine::Delivery& trigger) {
    Result<ChannelName> wanted = fail("it is not a trigger message");
    if (trigger.descriptor.format == message::Format{MQFMT_TRIGGER} &&
        trigger.data.size() == sizeof(MQTM)) {
        MQTM fields;
        std::memcpy(&fields, trigger.data.view().data(), sizeof fields);
        wanted = channel_for(surroundings_.queue_manager, fields);
    }
    if (wanted) {
        switchboard_.trigger(*wanted);
    } else {
        surroundings_.diagnostics.warning(channel::printable(
            fmt::format("The channel initiator has discarded a message on {}: {}", name_.view(),
                        wanted.error().message)));
    }
}

void Initiator::give_up(const Refusal& refusal) {
    failure_ = fmt::format("The channel initiator has ended, since {} gives {}", name_.view(),
                           describe(refusal));
    if (refusal.reason != Reason::q_mgr_stopping) {
        surroundings_.diagnostics.warning(*failure_ + ". Start it again with START CHINIT");
    }
    connection_.reset();
}

}  // namespace quoin::mover
