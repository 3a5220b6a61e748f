// A conversation's calls beyond the twelve verbs: IBM's private ones, and Quoin's own.

#include <fmt/core.h>

#include "channel/conversation.hpp"
#include "channel/translation.hpp"
#include "engine/authority/service.hpp"

namespace quoin::channel {
namespace {

/// What three bytes can count.
constexpr std::uint32_t most_reserved = 0xFF'FF'FF;

/// `AMQR`, the start of the queue manager's name, the eight bytes that set the connection apart
/// from all others, three bytes to count in, and the reservation's number. So no record need be
/// kept.
MessageId first_reserved(const ConnectionId& connection, std::uint8_t reservation) {
    const ByteView id = connection.bytes;
    wire::Writer writer;
    writer.tag("AMQR");
    writer.raw(id.subspan(4, 8));
    writer.raw(id.last(8));
    writer.unused(3);
    writer(reservation);
    return MessageId::from(writer.view());
}

/// A command is checked when it has been parsed.
Outcome<void> authorize(const engine::QueueManager& queue_manager, const security::Identity& user,
                        wire::AdministrationCall::Verb verb) {
    using Asked = wire::AdministrationCall::Verb;
    using security::Authority;
    if (verb == Asked::run_command) {
        return {};
    }
    const bool only_looks = verb == Asked::status || verb == Asked::list_transactions;
    const security::Need need = security::need_of_queue_manager(
        user, only_looks ? security::Authorities{Authority::display}
                         : security::Authorities{Authority::control, Authority::system});
    return security::authorize(queue_manager.authority().table(), {&need, 1});
}

}  // namespace

void Conversation::private_call(Call& call) {
    const auto envelope = call.fields.read<wire::PrivateEnvelope>();
    if (!call.fields.ok()) {
        return;
    }
    switch (envelope.verb) {
        case wire::PrivateVerb::query:
            answer(wire::PrivateVerbTable{envelope});
            return;
        case wire::PrivateVerb::reserve:
            private_reserve(call, envelope);
            return;
        case wire::PrivateVerb::open:
            private_open(call, envelope);
            return;
        case wire::PrivateVerb::subscribe:
            private_subscribe(call, envelope);
            return;
        case wire::PrivateVerb::notify:
            private_notify(call, envelope);
            return;
        case wire::PrivateVerb::put:
            private_put(call, envelope);
            return;
    }
    answer(wire::PrivateReply{envelope},
           {Reason::function_not_supported,
            fmt::format("verb {} is not supported", static_cast<std::int32_t>(envelope.verb))});
}

void Conversation::private_open(Call& call, const wire::PrivateEnvelope& envelope) {
    auto fields = call.fields.read<wire::PrivateOpen>();
    if (!call.fields.ok()) {
        return;
    }
    fields.envelope = envelope;
    // To the application, and so in the log, it is an ordinary open.
    verb_ = find_verb(wire::SegmentType::open);
    handle_ = MQHO_UNUSABLE_HOBJ;
    connection_->open(reference_to(fields.object), {fields.open_options()},
                      [this, reply = fields](const Outcome<engine::Opened>& opened) mutable {
                          const Outcome<Reason> verdict = finish_open(reply.object, opened);
                          if (verdict) {
                              reply.defaults = defaults_of(*opened);
                          }
                          answer_with(reply, verdict);
                      });
}

void Conversation::private_reserve(Call& call, const wire::PrivateEnvelope& envelope) {
    auto fields = call.fields.read<wire::PrivateReserve>();
    if (!call.fields.ok()) {
        return;
    }
    if (reservations_ == UINT8_MAX) {
        answer(wire::PrivateReply{envelope},
               {Reason::resource_problem,
                "the connection has used up its four billion message identifiers: connect again"});
        return;
    }
    fields.envelope = envelope;
    fields.count = std::min(fields.count, most_reserved);
    fields.first = first_reserved(connection_->id(), reservations_++);
    answer(fields);
}

void Conversation::private_notify(Call& call, const wire::PrivateEnvelope& envelope) {
    const auto fields = call.fields.read<wire::PrivateNotify>();
    if (!call.fields.ok()) {
        return;
    }
    // The other connection may be on another socket, but it must be the same client's.
    const auto& connected = outlet_.environment().connected;
    if (const auto found = connected.find(fields.connection); found != connected.end()) {
        if (Conversation& other = *found->second; is_same_client(other)) {
            other.stop_waiting(fields.reason);
        }
    }
    answer(wire::PrivateReply{envelope});
}

void Conversation::statistics(Call& call) {
    auto fields = call.fields.read<wire::StatisticsCall>();
    if (!call.fields.ok()) {
        return;
    }
    // The other types concern reconnection, which only the client knows about.
    if (fields.type == MQSTAT_TYPE_ASYNC_ERROR) {
        fields.tally = unanswered_.take_tally();
    } else if (outlet_.is_local()) {
        answer(fields, {Reason::environment_error, "only a client can ask about reconnection"});
        return;
    }
    answer(fields);
}

void Conversation::administer(Call& call) {
    using Asked = wire::AdministrationCall::Verb;
    const auto fields = call.fields.read<wire::AdministrationCall>();
    call.fields.require(fields.length <= wire::AdministrationCall::longest_command);
    const Outcome<ByteView> text = data_of(call, fields.length);
    if (!call.fields.ok()) {
        return;
    }
    Administration& administration = outlet_.environment().administration;
    const auto mode = static_cast<wire::StopMode>(fields.value);
    if (!text) {
        answer(fields, text.error());
    } else if (const auto allowed =
                   authorize(outlet_.environment().queue_manager, identity_, fields.verb);
               !allowed) {
        answer(fields, allowed.error());
    } else if (fields.verb == Asked::run_command) {
        self_ = std::make_shared<Conversation*>(this);
        administration.run_command(
            text_of(*text), printable(describe()), identity_,
            [self = std::weak_ptr{self_}](const wire::CommandResponse& response) {
                if (const auto alive = self.lock()) {
                    (*alive)->answer_with_text(
                        {Asked::run_command, static_cast<std::int32_t>(response.outcome)},
                        response.text);
                }
            });
    } else if (fields.verb == Asked::list_transactions ||
               fields.verb == Asked::resolve_transaction) {
        administer_transactions(fields, *text);
    } else if (fields.verb == Asked::status) {
        answer_with_text(fields, administration.status());
    } else if (fields.verb != Asked::stop || mode < wire::StopMode::quiesce ||
               mode > wire::StopMode::immediate_and_reconnect) {
        answer(fields, {Reason::function_not_supported, "the tool is newer than this server"});
    } else if (!outlet_.is_local()) {
        answer(fields,
               {Reason::not_authorized, "only a local connection may stop a queue manager"});
    } else {
        answer_with_text(fields, {});
        administration.stop(mode, printable(describe()));
    }
}

void Conversation::answer_with_text(wire::AdministrationCall fields, std::string_view text) {
    if (text.size() > wire::largest_message) {
        answer(fields, {Reason::data_length_error, "the response is over 100 MiB: ask for less"});
        return;
    }
    fields.length = static_cast<std::uint32_t>(text.size());
    answer(fields, Reason::none, bytes_of(text));
}

}  // namespace quoin::channel
