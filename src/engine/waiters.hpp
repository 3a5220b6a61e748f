// The gets that are waiting on one queue. They are filed by the identifier that they ask for, so a
// reply wakes its own requester however many others share the queue.
#pragma once

#include <cstdint>
#include <utility>

#include <absl/container/btree_map.h>

#include "engine/message_index.hpp"

namespace quoin::engine {

class Waiter {
public:
    virtual ~Waiter() = default;

    /// Something has changed. It may complete, and so run an application's next call.
    virtual void look_again() = 0;
};

class Waiters {
public:
    /// The hash of the identifier that is wanted, or zero for any, and the order of arrival.
    using Ticket = std::pair<std::uint64_t, std::uint64_t>;

    /// A message that has become available, in terms that stay valid if it goes again.
    struct Arrival {
        Rank rank;
        std::uint64_t message_id_hash;
        std::uint64_t correlation_id_hash;
        /// Whether a waiter under any hash may want it, for its JMSCorrelationID.
        bool is_beyond_hints = false;

        static Arrival of(const store::Message& message);
    };

    [[nodiscard]] bool empty() const { return waiters_.empty(); }

    /// The waiter must leave before it is destroyed.
    Ticket join(Waiter& waiter, const Filter& filter);
    void leave(Ticket ticket) { waiters_.erase(ticket); }

    /// Wakes waiters until one takes the message: first those that ask for it by an identifier, and
    /// among equals the one that has waited longest.
    void offer(const Arrival& arrival, const MessageIndex& messages);

    /// For a change to the queue itself.
    void wake_all();

private:
    absl::btree_map<Ticket, Waiter*> waiters_;
    std::uint64_t arrivals_ = 0;
    /// Until one has waited under a hint, a message beyond hints concerns no more than any other.
    bool has_had_hints_ = false;
};

}  // namespace quoin::engine
