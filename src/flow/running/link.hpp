// One connection of a flow, and the queues that it keeps open. Every get and put is under
// syncpoint. It serves one thread at a time, and a call that is refused throws Refused.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "flow/flow.hpp"
#include "kit/sequence.hpp"
#include "kit/stop_signals.hpp"

namespace quoin::flow {

using Token = kit::MessageToken;

struct QueueManagerChoice {
    /// Empty for the default one.
    std::string name;
    MQLONG binding = MQCNO_STANDARD_BINDING;
};

/// Unless somebody knows that the message is to blame, a refusal is an outage.
class Refused : public Outage {
public:
    Refused(const std::string& text, MQLONG code) : Outage(text), reason(code) {}

    MQLONG reason;
};

/// The connection broke during a commit, which may have taken effect.
class InDoubt : public Outage {
public:
    using Outage::Outage;
};

/// A message that has been browsed, without its data.
struct Sighting {
    MQMD descriptor;
    Token token;
};

struct Parcel {
    /// Only its address counts.
    const Put* address;
    kit::Message message;
};

class Link {
public:
    explicit Link(const QueueManagerChoice& choice);

    /// Opens it ahead of its use, and gives the local queue that the name leads to, if any.
    std::string open(const QueueUse& use);

    /// Makes the durable subscription, or brings it up to date.
    void subscribe(const Subscription& subscription, const std::string& queue);

    // These give whole messages, unconverted, with their properties in an MQRFH2. Only one whose
    // segments could not be joined is still marked as a segment.
    std::optional<kit::Message> get(const std::string& queue, kit::Wait wait);
    std::optional<kit::Message> get_by_message_id(const std::string& queue,
                                                  const kit::MessageId& identifier);
    std::optional<kit::Message> get_by_correlation_id(const std::string& queue,
                                                      const kit::MessageId& identifier);
    std::optional<kit::Message> get_by_token(const std::string& queue, const Token& token);

    /// The other segments of any such messages, which this unit of work has got too.
    std::vector<kit::Message> take_leftover_segments() { return std::exchange(leftovers_, {}); }

    /// The first message that this link has not seen yet. One that is backed out is new again.
    std::optional<Sighting> browse_new(const std::string& queue, kit::Wait wait);

    /// Puts `message` where `address` says.
    void put(const Put& address, const kit::Message& message);
    void publish(const Publication& publication);

    /// Puts them in one exchange, and says how many it put before any refusal. With `commits`, the
    /// commit goes with them, unless one is refused.
    std::size_t put_together(std::span<const Parcel> parcels, bool commits);

    /// Has the next commit of `put_together` take the next `get` with it, unless `stop` has been
    /// raised by then. The name and the signals outlive that.
    void expect_get(const std::string& queue, kit::Wait wait, const kit::StopSignals& stop) {
        expected_ = {&queue, wait, &stop};
    }
    /// Whether that has got a message, which `get` has yet to give.
    [[nodiscard]] bool has_got_ahead() const { return got_ahead_.has_value(); }

    void commit();
    void back_out();
    /// Leaves BackoutCounts as they were, since the messages are not to blame. It does not throw.
    void back_out_excused();

private:
    using Object = kit::detail::Object;

    Object& handle_for(const std::string& queue, const std::string& queue_manager, MQLONG options);
    std::optional<kit::Message> get(const std::string& queue, const MQGMO& options,
                                    const MQMD& pattern);
    void note_got(Object& queue, MQMD& descriptor);
    void add_put(kit::detail::Sequence& calls, const Put& address, const kit::Message& message);
    void get_leftover_segments(Object& queue, const MQMD& first);

    kit::detail::Link connection_;
    /// By queue, queue manager and options.
    std::map<std::tuple<std::string, std::string, MQLONG>, Object, std::less<>> handles_;
    bool has_work_ = false;
    std::vector<kit::Message> leftovers_;

    struct ExpectedGet {
        const std::string* queue = nullptr;
        kit::Wait wait = {};
        const kit::StopSignals* stop = nullptr;
    };
    ExpectedGet expected_;
    std::optional<kit::Message> got_ahead_;
};

}  // namespace quoin::flow
