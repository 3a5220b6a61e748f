// Connections, queues and units of work over the MQI, for C++17 or later. Link with -lquoin.
//
// Connection, Queue and Requester are handles: copies share one thing, which is closed when the
// last of them goes. A connection and all that was made from it may be used by any thread, but by
// one at a time. A failed call throws Error.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <cmqc.h>

#define QUOIN_API __attribute__((visibility("default")))

namespace quoin::kit {

class QUOIN_API Error : public std::runtime_error {
public:
    /// `what()` is like "cannot open ORDERS: 2085 MQRC_UNKNOWN_OBJECT_NAME".
    Error(const std::string& action, MQLONG reason);

    /// An MQRC_ constant.
    [[nodiscard]] MQLONG reason() const noexcept { return reason_; }

private:
    MQLONG reason_;
};

using Wait = std::chrono::milliseconds;
inline constexpr Wait forever = Wait::max();

using MessageId = std::array<MQBYTE, MQ_MSG_ID_LENGTH>;
using MessageToken = std::array<MQBYTE, MQ_MSG_TOKEN_LENGTH>;

/// Version 2, for text in UTF-8, with the queue's default priority and persistence.
QUOIN_API MQMD text_descriptor() noexcept;

struct Message {
    std::string body;
    MQMD descriptor = text_descriptor();
    /// Set by a get. It tells this message from every other, even one with the same MsgId, and
    /// stays the same through backouts and restarts. A queue manager that is restored or copied
    /// from a backup gives out again those that came after the backup.
    MessageToken token = {};
};

namespace detail {
struct Link;
struct OpenQueue;
struct PendingCalls;
}  // namespace detail

class QUOIN_API Connection {
public:
    /// Connects as MQCONN would. An empty name means the default queue manager.
    explicit Connection(const std::string& queue_manager = {});

    // Declared so that a move is a copy, and leaves no empty handle.
    Connection(const Connection&) = default;
    Connection& operator=(const Connection&) = default;

    /// Puts `answer` to the request's reply queue, with the identifiers that the request asks for.
    /// Unless `answer` says otherwise, it is persistent if the request is and the queue can be.
    void reply(const Message& request, Message answer) const;

    /// For MQI calls of your own, which then need -lmqm.
    [[nodiscard]] MQHCONN handle() const noexcept;

private:
    friend class Chain;
    friend class Queue;
    friend class UnitOfWork;

    std::shared_ptr<detail::Link> link_;
};

/// From its construction until its commit, every put, get and reply on the connection belongs to
/// it. If it is destroyed first, they are backed out. Without one, each is complete at once.
class QUOIN_API UnitOfWork {
public:
    /// Throws std::logic_error if the connection has one already.
    explicit UnitOfWork(const Connection& connection);
    ~UnitOfWork();

    UnitOfWork(const UnitOfWork&) = delete;
    UnitOfWork& operator=(const UnitOfWork&) = delete;

    /// Ends it, also if this throws. A second call throws std::logic_error.
    void commit();

private:
    std::shared_ptr<detail::Link> link_;
};

class Queue;

struct Arrival {
    /// The queue's place in the list.
    std::size_t index;
    Message message;
};

/// Gets one message from whichever queue has one, preferring those early in the list. The queues
/// must belong to one connection, or it throws std::invalid_argument.
[[nodiscard]] QUOIN_API std::optional<Arrival> get_any(const std::vector<Queue>& queues,
                                                       Wait wait = {});

class QUOIN_API Queue {
public:
    /// `options` are MQOO_ constants, such as MQOO_INPUT_SHARED or MQOO_OUTPUT.
    Queue(const Connection& connection, const std::string& name, MQLONG options);

    Queue(const Queue&) = default;
    Queue& operator=(const Queue&) = default;

    /// Returns the MsgId, which is a new one unless the descriptor has one.
    MessageId put(const Message& message) const;

    /// The next message, whole and however long, or nothing if none comes in time. Text is
    /// converted to UTF-8 where that is possible, and the descriptor tells whether it was.
    [[nodiscard]] std::optional<Message> get(Wait wait = {}) const;

    /// If a model queue was opened, this is the name of the queue that it made.
    [[nodiscard]] const std::string& name() const noexcept;
    [[nodiscard]] MQHOBJ handle() const noexcept;

private:
    friend class Chain;
    friend class Requester;
    friend std::optional<Arrival> get_any(const std::vector<Queue>& queues, Wait wait);

    std::shared_ptr<detail::OpenQueue> open_;
};

/// Puts, commits and a last get, which go to the queue manager together and so take about the time
/// of one. Nothing happens until `run` or a get. Then they are made in order, up to the first that
/// fails and throws. A chain runs once, and its queues belong to its connection.
///
///     UnitOfWork work{connection};
///     Chain chain{connection};
///     chain.put(replies, answer);
///     chain.commit();
///     std::optional<Message> next = chain.get(requests, forever);
class QUOIN_API Chain {
public:
    explicit Chain(const Connection& connection);
    ~Chain();

    Chain(const Chain&) = delete;
    Chain& operator=(const Chain&) = delete;

    /// Returns the MsgId that the message will have.
    MessageId put(const Queue& queue, Message message);

    /// Commits what the connection's UnitOfWork has so far. That goes on, for the calls that
    /// follow.
    void commit();

    void run();
    /// Runs, and ends with Queue::get.
    [[nodiscard]] std::optional<Message> get(const Queue& queue, Wait wait = {});
    /// The same for the message whose CorrelId is `request`.
    [[nodiscard]] std::optional<Message> get_reply(const Queue& queue, const MessageId& request,
                                                   Wait wait);

    /// How many of its puts and commits succeeded. After 2009, more may have.
    [[nodiscard]] std::size_t done() const noexcept;

private:
    std::unique_ptr<detail::PendingCalls> calls_;
};

/// Sends any number of requests ahead, and collects their replies in any order.
class QUOIN_API Requester {
public:
    /// Several requesters may share a reply queue. A model queue gives this one its own.
    Requester(const Connection& connection, const std::string& request_queue,
              const std::string& reply_queue = "SYSTEM.DEFAULT.MODEL.QUEUE");

    /// Returns at once, with what `receive` needs. It is never part of a unit of work, in which the
    /// request would stay hidden while its reply was awaited.
    [[nodiscard]] MessageId send(Message request) const;

    /// The reply to that request, got as by Queue::get.
    [[nodiscard]] std::optional<Message> receive(const MessageId& request, Wait wait) const;

private:
    Queue requests_;
    Queue replies_;
};

}  // namespace quoin::kit
