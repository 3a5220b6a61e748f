// The loop of a program that serves one queue, for C++17 or later. Link with -lquoin.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "config.hpp"
#include "messaging.hpp"

namespace quoin::kit {

/// For a handler to throw when the fault is not its message's, as when a database is down. The
/// message stays on its queue with its BackoutCount unchanged, and the run ends.
class QUOIN_API Outage : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One message, and the unit of work that got it. Valid until the handler returns.
class Job {
public:
    /// As Queue::get would give it, but never with properties in its body.
    [[nodiscard]] virtual const Message& message() const = 0;

    /// The same with any properties, in an MQRFH2. This is the one to pass on.
    [[nodiscard]] virtual const Message& original() const = 0;

    /// Puts to output_qname. Throws Outage if there is none, or it can take no message now.
    virtual void output(const Message& message) = 0;

    /// Answers a request on its reply queue, and any other message on reply_qname. Returns false
    /// if there is nowhere to answer. Throws Outage if reply_qname can take no message now.
    virtual bool reply(Message answer) = 0;

    /// For other puts and gets in the same unit of work.
    [[nodiscard]] virtual const Connection& connection() = 0;

protected:
    ~Job() = default;
};

struct Worker {
    /// If it returns, the job is committed. If it throws anything but Outage, the message has
    /// failed.
    std::function<void(Job&)> handle;

    /// Optional. Runs once, before the first get and after triggering is off, so that if it throws
    /// the queue is triggered again.
    std::function<void()> prepare = {};

    /// Optional. Asked about a message that would be set aside as poison. True means that its
    /// effect outside the queue manager has happened already, so `handle` gets it to finish.
    std::function<bool(const Message&)> was_handled = {};
};

/// Serves the input queue until it has been empty for sleep_time, or SIGTERM or SIGINT comes.
/// `trigger` is the argument that a trigger monitor passes, if one started the program. Returns an
/// exit code: 0, or 1 after an error, which it has reported.
QUOIN_API int run_worker(const Config& config, const Worker& worker,
                         const std::string& trigger = {});

}  // namespace quoin::kit
