#include "server/command_run.hpp"

#include <utility>

#include <fmt/core.h>

#include "admin/authorization.hpp"
#include "admin/host.hpp"
#include "channel/outlet.hpp"
#include "engine/events/events.hpp"
#include "engine/queue_manager.hpp"
#include "security/accounts.hpp"
#include "server/parts.hpp"
#include "server/scripts.hpp"

namespace quoin::server {
namespace {

using admin::Attempt;
using admin::Shown;
using message::Descriptor;

/// How long a client has to get the reply to a refresh of the keys, which may itself need TLS.
constexpr std::chrono::seconds time_to_get_reply{1};

bool refreshes_tls(const admin::Command& command) {
    const auto* refresh = std::get_if<admin::RefreshSecurity>(&command);
    return refresh != nullptr && refresh->type == admin::RefreshSecurity::Type::tls;
}

Descriptor descriptor_of_reply(const Descriptor& request) {
    const auto asks_for = [&](std::int32_t option) { return (request.report & option) != 0; };
    Descriptor reply{.type = MQMT_REPLY,
                     .priority = request.priority,
                     .persistence = request.persistence,
                     .message_id = asks_for(MQRO_PASS_MSG_ID) ? request.message_id : MessageId{},
                     .correlation_id = asks_for(MQRO_PASS_CORREL_ID)
                                           ? request.correlation_id
                                           : CorrelationId{request.message_id.bytes}};
    if (asks_for(MQRO_PASS_DISCARD_AND_EXPIRY)) {
        reply.report = request.report & MQRO_DISCARD_MSG;
        reply.expiry = request.expiry;
    }
    return reply;
}

}  // namespace

engine::Application command_server_acting_as(security::Identity identity) {
    // The name is that of IBM's program, by which tools know its replies.
    return {.user = UserName{identity.user},
            .name = ApplicationName{"amqpcsea"},
            .type = MQAT_QMGR,
            .identity = std::move(identity),
            .is_internal = true};
}

CommandRun::CommandRun(Parts& parts, admin::Host& host, engine::Delivery delivery, Job done)
    : parts_(parts), host_(host), delivery_(std::move(delivery)), done_(std::move(done)) {}

void CommandRun::begin() {
    if (descriptor().type != MQMT_REQUEST && descriptor().type != MQMT_DATAGRAM) {
        reject(Reason::msg_type_error, "it is neither a request nor a datagram");
        return;
    }
    auto sender = parts_.queue_manager().vouchers().read(descriptor().identity.accounting_token);
    if (!sender) {
        reject(Reason::not_authorized,
               "nobody vouches for it: an application must put a command straight to the queue, "
               "and if its user's name is longer than 30 bytes, again after a restart");
        return;
    }
    sender_ = std::move(*sender);
    order_ = admin::pcf::read_order(message::Representation::of(descriptor()), delivery_.data);
    if (sender_.is_channel) {
        user_.user = sender_.user;
        run_for_named_user();
    } else {
        look_up(sender_.user, sender_.is_administrator, &CommandRun::choose_user);
    }
}

/// Groups are looked up afresh, so that whoever has left `mqm` since the put is no administrator.
void CommandRun::look_up(std::string user, bool may_be_owner, Step next) {
    const engine::QueueManager& queue_manager = parts_.queue_manager();
    auto go_on = [this, next](security::Identity found) {
        user_ = std::move(found);
        user_.is_administrator =
            user_.is_administrator && (sender_.is_administrator || sender_.is_channel);
        parts_.loop.soon([this, next] { (this->*next)(); });
    };
    look_up_ = may_be_owner
                   ? queue_manager.identify(std::move(user), go_on)
                   : security::identify(queue_manager.accounts(), queue_manager.login_rules(),
                                        std::move(user), go_on);
}

/// An administrator that sets or passes context may be forwarding what a client has sent, so the
/// name is then taken as a client's, even if it is the administrator's own.
void CommandRun::choose_user() {
    const UserName named = descriptor().identity.user;
    if (named == UserName{user_.user} && (sender_.has_own_context || !user_.is_administrator)) {
        run();
    } else if (!user_.is_administrator) {
        refuse(MQRC_NOT_AUTHORIZED,
               fmt::format("AMQ8077W: its UserIdentifier is '{}', and only an administrator may "
                           "send a command for another user; put it with the default context",
                           named.view()));
    } else {
        run_for_named_user();
    }
}

void CommandRun::run_for_named_user() {
    const UserName named = descriptor().identity.user;
    if (named.empty() || named.view().size() == UserName::capacity) {
        refuse(MQRC_NOT_AUTHORIZED,
               fmt::format("AMQ8077W: its UserIdentifier '{}' is blank, or may be part of a longer "
                           "name; put it with the default context",
                           named.view()));
    } else {
        look_up(std::string{named.view()}, false, &CommandRun::run);
    }
}

void CommandRun::run() {
    if (delivery_.length > delivery_.data.size() ||
        (descriptor().group.flags & MQMF_SEGMENT) != 0) {
        refuse(MQRCCF_MSG_TRUNCATED, "a command must be one physical message, of at most 1 MiB");
    } else if (!order_) {
        answer(std::move(order_.error()));
    } else if (refreshes_tls(order_->request.command)) {
        refresh_tls();
    } else {
        admin::pcf::carry_out({parts_.queue_manager(), &host_, &user_}, *order_,
                              [this](const Attempt<Shown>& outcome) { report(outcome); });
    }
}

void CommandRun::refresh_tls() {
    const Attempt<void> allowed =
        admin::authorize({parts_.queue_manager(), &host_, &user_}, order_->request.command);
    if (!allowed) {
        report(failure_of(allowed));
        return;
    }
    parts_.tls->refresh([this](const Outcome<void>& refreshed) {
        if (!refreshed) {
            report(admin::failure(admin::Cause::queue_manager, {},
                                  "Nothing has changed, because " + refreshed.error().explanation));
            return;
        }
        parts_.loop.at(parts_.loop.steady_time() + time_to_get_reply, [&parts = parts_] {
            if (parts.sockets) {
                parts.sockets->end_encrypted();
            }
        });
        report(Shown{});
    });
}

/// An inquiry or a failure waits too: either may reveal a change that is not yet durable.
void CommandRun::report(const Attempt<Shown>& outcome) {
    parts_.queue_manager().when_durable(
        [this, made = admin::pcf::answer_to(*order_, outcome, parts_.name())]() mutable {
            answer(std::move(made));
        });
}

void CommandRun::refuse(std::int32_t reason, std::string_view explanation) {
    const std::int32_t number =
        order_ ? order_->number : order_.error().replies.front().header.command;
    if (reason == MQRC_NOT_AUTHORIZED) {
        parts_.queue_manager().events().note_refused_command(user_.user, number);
    }
    answer(admin::pcf::refusal_of(number, {reason}, explanation));
}

void CommandRun::answer(admin::pcf::Answer answer) {
    if (!answer.account.empty()) {
        const std::string on_behalf =
            user_.user == sender_.user ? "" : fmt::format(", sent by '{}'", sender_.user);
        parts_.throttled_log.information(
            channel::printable(fmt::format("application '{}' (user '{}', by PCF{}) ran {}",
                                           descriptor().origin.application_name.view(), user_.user,
                                           on_behalf, in_one_line(answer.account))));
    }
    if (!descriptor().reply_queue.empty()) {
        replies_ = std::move(answer.replies);
        connection_ = parts_.queue_manager().connect(command_server_acting_as(user_));
    }
    put_next_reply();
}

/// With the user's own authority, so that a command cannot write to a queue that its sender cannot.
void CommandRun::put_next_reply() {
    if (put_count_ == replies_.size()) {
        done_();
        return;
    }
    auto [form, data] =
        admin::pcf::encode_reply(replies_[put_count_++], message::Representation::of(descriptor()));
    engine::PutRequest reply{.descriptor = descriptor_of_reply(descriptor()),
                             .options = {MQPMO_NO_SYNCPOINT},
                             .body = std::move(data)};
    form.apply_to(reply.descriptor);
    if (!connection_) {
        set_aside(reply, connection_.error());
        return;
    }
    (*connection_)
        ->put_one(
            {.name = descriptor().reply_queue, .queue_manager = descriptor().reply_queue_manager},
            reply, [this, reply](const Outcome<engine::Accepted>& accepted) {
                if (accepted) {
                    parts_.loop.soon([this] { put_next_reply(); });
                } else {
                    set_aside(reply, accepted.error());
                }
            });
}

void CommandRun::set_aside(const engine::PutRequest& reply, const Refusal& refusal) {
    Descriptor letter = reply.descriptor;
    letter.identity.user = UserName{user_.user};
    parts_.queue_manager().give_up_on(
        letter, reply.body, {descriptor().reply_queue, descriptor().reply_queue_manager},
        refusal.reason, [this, refusal](const Outcome<void>& kept) {
            if (!std::exchange(has_lost_a_reply_, true)) {
                parts_.throttled_log.warning(channel::printable(fmt::format(
                    "Queue {} refused a reply to a command with {}: {}. {}",
                    descriptor().reply_queue.view(), name_of(refusal.reason), refusal.explanation,
                    kept ? "It goes to the dead-letter queue, unless it asks to be discarded"
                         : "It is discarded: " + kept.error().explanation)));
            }
            parts_.loop.soon([this] { put_next_reply(); });
        });
}

/// The dead letter names no user, or a handler that retried it would vouch for that name.
void CommandRun::reject(Reason reason, std::string_view explanation) {
    parts_.throttled_log.warning(channel::printable(
        fmt::format("A message on {} with UserIdentifier '{}' was not run, since {}",
                    engine::command_queue_name, descriptor().identity.user.view(), explanation)));
    Descriptor letter = descriptor();
    letter.identity = {};
    parts_.queue_manager().give_up_on(
        letter, delivery_.data, {QueueName{engine::command_queue_name}, {}}, reason,
        [this](const Outcome<void>& kept) {
            if (!kept) {
                parts_.throttled_log.warning("That message is discarded: " +
                                             kept.error().explanation);
            }
            done_();
        });
}

}  // namespace quoin::server
