// The classes of quoin/messaging.hpp.
#include "quoin/messaging.hpp"

#include <algorithm>
#include <utility>

#include "base/names.hpp"
#include "kit/calls.hpp"

namespace quoin::kit {
namespace {

constexpr MQLONG identifier_options = MQRO_PASS_MSG_ID | MQRO_PASS_CORREL_ID;

void correlate(MQMD& answer, const MQMD& request) {
    const auto asks = [&](MQLONG option) { return (request.Report & option) != 0; };
    answer.MsgType = MQMT_REPLY;
    std::ranges::copy(asks(MQRO_PASS_CORREL_ID) ? request.CorrelId : request.MsgId,
                      answer.CorrelId);
    std::ranges::copy(asks(MQRO_PASS_MSG_ID) ? array_of(request.MsgId) : MessageId{}, answer.MsgId);
}

}  // namespace

Connection::Connection(const std::string& queue_manager)
    : link_(std::make_shared<detail::Link>(queue_manager)) {}

MQHCONN Connection::handle() const noexcept {
    return link_->handle;
}

void Connection::reply(const Message& request, Message answer) const {
    MQOD object = queue_object(text_in(request.descriptor.ReplyToQ));
    if (text_in(object.ObjectName).empty()) {
        throw Error{"reply", MQRC_MISSING_REPLY_TO_Q};
    }
    std::ranges::copy(request.descriptor.ReplyToQMgr, object.ObjectQMgrName);
    correlate(answer.descriptor, request.descriptor);
    const auto put = [&] {
        put_one(handle(), object, answer, put_options(link_->put_syncpoint()));
    };
    if (answer.descriptor.Persistence != MQPER_PERSISTENCE_AS_Q_DEF) {
        put();
        return;
    }
    try {
        answer.descriptor.Persistence = request.descriptor.Persistence;
        put();
    } catch (const Error& error) {
        if (error.reason() != MQRC_PERSISTENT_NOT_ALLOWED) {
            throw;
        }
        answer.descriptor.Persistence = MQPER_NOT_PERSISTENT;
        put();
    }
}

UnitOfWork::UnitOfWork(const Connection& connection) : link_(connection.link_) {
    if (std::exchange(link_->has_unit_of_work, true)) {
        throw std::logic_error{"a connection has only one unit of work at a time"};
    }
}

UnitOfWork::~UnitOfWork() {
    if (link_) {
        link_->has_unit_of_work = false;
        // If this fails the connection is lost, which backs out too.
        Status ignored;
        MQBACK(link_->handle, &ignored.completion, &ignored.reason);
    }
}

void UnitOfWork::commit() {
    const std::shared_ptr<detail::Link> link = std::exchange(link_, nullptr);
    if (!link) {
        throw std::logic_error{"the unit of work has ended already"};
    }
    link->has_unit_of_work = false;
    Status status;
    MQCMIT(link->handle, &status.completion, &status.reason);
    // A commit that was backed out instead may come as a mere warning.
    if (status.completion != MQCC_OK) {
        throw Error{"commit", status.reason};
    }
}

Queue::Queue(const Connection& connection, const std::string& name, MQLONG options)
    : open_(std::make_shared<detail::OpenQueue>(connection.link_, name, options)) {}

MessageId Queue::put(const Message& message) const {
    return open_->object.put(message, put_options(open_->link->put_syncpoint()));
}

std::optional<Message> Queue::get(Wait wait) const {
    return open_->object.get(get_options(open_->link->get_syncpoint(), wait));
}

const std::string& Queue::name() const noexcept {
    return open_->object.name();
}

MQHOBJ Queue::handle() const noexcept {
    return open_->object.handle();
}

Requester::Requester(const Connection& connection, const std::string& request_queue,
                     const std::string& reply_queue)
    : requests_(connection, request_queue, MQOO_OUTPUT),
      replies_(connection, reply_queue, MQOO_INPUT_SHARED) {}

MessageId Requester::send(Message request) const {
    request.descriptor.MsgType = MQMT_REQUEST;
    request.descriptor.Report &= ~identifier_options;
    pad_into(request.descriptor.ReplyToQ, replies_.name());
    pad_into(request.descriptor.ReplyToQMgr, "");
    return requests_.open_->object.put(request, put_options(MQPMO_NO_SYNCPOINT | MQPMO_NEW_MSG_ID));
}

std::optional<Message> Requester::receive(const MessageId& request, Wait wait) const {
    MQGMO options = get_options(replies_.open_->link->get_syncpoint(), wait);
    options.MatchOptions = MQMO_MATCH_CORREL_ID;
    MQMD pattern = text_descriptor();
    std::ranges::copy(request, pattern.CorrelId);
    return replies_.open_->object.get(options, pattern);
}

}  // namespace quoin::kit
